"""Links and filled form fields."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pymupdf

from ocr.geometry import Box
from ocr.pdf.file import upright
from ocr.sheet import TICKED, UNTICKED, Line, Sheet, Word
from ocr.text import one_line

_SCHEMES = ("http://", "https://", "mailto:")
_BOXES = (pymupdf.mupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_WRITTEN = (
    pymupdf.mupdf.PDF_WIDGET_TYPE_TEXT,
    pymupdf.mupdf.PDF_WIDGET_TYPE_COMBOBOX,
    pymupdf.mupdf.PDF_WIDGET_TYPE_LISTBOX,
)
_FIELD_SIZE = 9.0
_BAND = 16


def annotated(sheet: Sheet, page: pymupdf.Page) -> Sheet:
    matrix = upright(page, sheet.turn)
    lines = _linked(sheet.lines, list(_links(page, matrix)))
    fields = [field for field in _fields(page, matrix) if sheet.bounds.holds_centre_of(field[0])]
    if fields:
        printed = _Bands([(word.box, word.text) for line in lines for word in line.words])
        for box, value in fields:
            if not printed.spell(box, value):
                lines += _field_lines(box, value)
    return replace(sheet, lines=tuple(lines))


class _Bands:
    """Boxes with a text each, filed by height so that a look-up meets only those nearby."""

    def __init__(self, entries: Sequence[tuple[Box, str]]) -> None:
        self._bands: dict[int, list[tuple[Box, str]]] = {}
        for entry in entries:
            for band in _bands_of(entry[0]):
                self._bands.setdefault(band, []).append(entry)

    def near(self, box: Box) -> list[tuple[Box, str]]:
        entries = dict.fromkeys(entry for band in _bands_of(box) for entry in self._bands.get(band, ()))
        return [entry for entry in entries if box.shared_area(entry[0])]

    def spell(self, box: Box, value: str) -> bool:
        """Whether the page already shows the value there, as one that was flattened or scanned does."""
        shown = "".join(text for place, text in self.near(box) if box.holds_centre_of(place))
        return "".join(value.split())[:20] in shown


def _bands_of(box: Box) -> range:
    first = int(box.top // _BAND)
    return range(first, min(int(box.bottom // _BAND), first + 100) + 1)


def _links(page: pymupdf.Page, matrix: pymupdf.Matrix) -> Iterator[tuple[Box, str]]:
    link = pymupdf.mupdf.fz_load_links(page.this)
    while link.m_internal:
        if (address := link.uri() or "").lower().startswith(_SCHEMES):
            yield Box(*(pymupdf.Rect(link.rect()) * matrix)), one_line(address)
        link = link.next()


def _linked(lines: Sequence[Line], links: Sequence[tuple[Box, str]]) -> list[Line]:
    if not links:
        return list(lines)
    bands = _Bands(links)
    return [
        replace(line, words=tuple(part for word in line.words for part in _linked_word(word, near)))
        if (near := bands.near(line.box))
        else line
        for line in lines
    ]


def _linked_word(word: Word, links: Sequence[tuple[Box, str]]) -> list[Word]:
    """Brackets and stops that touch a link stay outside it."""
    address = next((address for box, address in links if box.holds_centre_of(word.box)), "")
    if not address:
        return [word]
    start = len(word.text) - len(word.text.lstrip("(<“"))
    end = len(word.text.rstrip(".,;:>”" if "(" in word.text[start:] else ".,;:>”)"))
    if word.kind != "text" or start >= end or word.text[start:] in address:
        return [replace(word, link=address)]
    step = word.box.width / len(word.text)
    return [
        replace(
            word,
            text=word.text[left:right],
            box=word.box._replace(left=word.box.left + left * step, right=word.box.left + right * step),
            joined=word.joined or left > 0,
            link=link,
        )
        for left, right, link in ((0, start, ""), (start, end, address), (end, len(word.text), ""))
        if left < right
    ]


def _fields(page: pymupdf.Page, matrix: pymupdf.Matrix) -> Iterator[tuple[Box, str]]:
    """Through MuPDF's own calls: PyMuPDF's Widget costs a millisecond each, and a form has hundreds."""
    mupdf = pymupdf.mupdf
    widget = mupdf.pdf_first_widget(mupdf.pdf_page_from_fz_page(page.this))
    while widget.m_internal:
        hidden = mupdf.pdf_annot_flags(widget) & (mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW)
        if not hidden and (value := _value(widget)).strip():
            yield Box(*(pymupdf.Rect(mupdf.pdf_bound_widget(widget)) * matrix)), value
        widget = mupdf.pdf_next_widget(widget)


def _value(widget: Any) -> str:
    mupdf = pymupdf.mupdf
    kind, field = mupdf.pdf_widget_type(widget), mupdf.pdf_annot_obj(widget)
    if kind in _BOXES:
        # The buttons of a group share one value; each has its own state.
        state = mupdf.pdf_to_name(mupdf.pdf_dict_gets(field, "AS")) or mupdf.pdf_field_value(field)
        return UNTICKED if state in ("", "Off") else TICKED
    secret = kind == mupdf.PDF_WIDGET_TYPE_TEXT and mupdf.pdf_field_flags(field) & mupdf.PDF_TX_FIELD_IS_PASSWORD
    return str(mupdf.pdf_field_value(field) or "") if kind in _WRITTEN and not secret else ""


def _field_lines(box: Box, value: str) -> Iterator[Line]:
    texts = [text for line in value.splitlines() if (text := one_line(line))]
    height = box.height / max(len(texts), 1)
    size = max(min(_FIELD_SIZE, height), 1)
    pitch = height if height < 2.5 * size else 1.2 * size
    for index, text in enumerate(texts):
        top = box.top + index * pitch + (pitch - size) / 2
        step = min(size / 2, box.width / len(text))
        words, left = [], box.left
        for word in text.split():
            words.append(Word(word, Box(left, top, left + step * len(word), top + size), size))
            left += step * (len(word) + 1)
        yield Line(tuple(words), Box.around(word.box for word in words), size)
