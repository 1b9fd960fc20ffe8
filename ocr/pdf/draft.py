"""Reads a PDF's own text. The only module that knows PyMuPDF."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pymupdf

from ocr.blocks import Page
from ocr.errors import PageRangeError, PasswordError, PdfError
from ocr.draft_layout import Line, page_blocks
from ocr.text import one_line

_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_WHITESPACE
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled", re.IGNORECASE)
_STAMP_CHARACTERS = 200
_SUPERSCRIPT_DIGITS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


class TextLayer:
    def __init__(self, data: bytes, password: str | None = None) -> None:
        try:
            self._pdf: Any = pymupdf.open(stream=data, filetype="pdf")
        except pymupdf.FileDataError as error:
            raise PdfError("The PDF is damaged or cut off. Download it again.") from error
        if self._pdf.needs_pass and not self._pdf.authenticate(password or ""):
            raise PasswordError("The PDF's password is wrong." if password else "The PDF is locked with a password.")
        if not self._pdf.page_count:
            raise PdfError("The PDF has no pages: it is damaged or cut off. Download it again.")

    @property
    def title(self) -> str:
        """The declared title, unless it is only the name of the file that the PDF was made from."""
        title = one_line(self._pdf.metadata.get("title") or "")
        return "" if _FILE_NAME.search(title) else title

    @property
    def repaired(self) -> bool:
        return bool(self._pdf.is_repaired)

    def numbers(self, ranges: Sequence[tuple[int, int]] = ()) -> list[int]:
        count = self._pdf.page_count
        if any(first > count for first, _ in ranges):
            raise PageRangeError(f"The page range goes past the end: the PDF's last page is {count}.")
        return [n for n in range(1, count + 1) if not ranges or any(first <= n <= last for first, last in ranges)]

    def pages(self, numbers: Sequence[int]) -> Iterator[Page]:
        for number in numbers:
            page = self._pdf[number - 1]
            groups = [_lines(block) for block in page.get_text("dict", flags=_FLAGS)["blocks"]]
            if _needs_ocr(page, "".join(line.text for group in groups for line in group)):
                yield Page(number, "unread")
            else:
                yield Page(number, "text", page_blocks(groups, number, page.cropbox.height))


def _lines(block: dict[str, Any]) -> list[Line]:
    lines = []
    for line in block["lines"]:
        spans = line["spans"]
        if text := one_line(_line_text(spans)):
            sizes: Counter[float] = Counter()
            for span in spans:
                sizes[round(span["size"], 1)] += len(span["text"])
            bold = all(span["flags"] & pymupdf.TEXT_FONT_BOLD for span in spans if span["text"].strip())
            lines.append(Line(text, line["bbox"], sizes.most_common(1)[0][0], bold))
    return lines


def _line_text(spans: list[dict[str, Any]]) -> str:
    # Flattened, 10⁶ would read as 106.
    text = "".join(
        span["text"].translate(_SUPERSCRIPT_DIGITS) if span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT else span["text"]
        for span in spans
    )
    return re.sub(r"\xad\s*$", "-", text)


def _needs_ocr(page: Any, text: str) -> bool:
    """Whether the page shows words that its text layer lacks: a scan, outlines, or a font with no Unicode map."""
    if text.count("\ufffd") > len(text) / 3:
        return True
    if len(text) >= _STAMP_CHARACTERS:
        return False
    drawn = page.get_bboxlog()
    pictured = sum(pymupdf.Rect(box).get_area() for kind, box in drawn if kind.startswith("fill-im"))
    return bool(pictured > page.rect.get_area() / 2 or (not text and len(drawn) > 1))
