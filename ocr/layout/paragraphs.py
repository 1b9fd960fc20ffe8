"""Parts the rows of a column into paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ocr.blocks import BlockKind
from ocr.geometry import Box
from ocr.layout import markers
from ocr.layout.page_numbers import number_alone
from ocr.layout.rows import Row, mostly_rtl
from ocr.layout.stacks import Leading

# In type sizes.
_INDENT = 0.6
_PARAGRAPH_GAP = 0.28
_FIGURE = re.compile(r"\S*\d[a-z)]?")
_WIDE_LETTER = re.compile("[\u2e80-\ud7ff\uff00-\uffef]")


@dataclass(slots=True, eq=False)
class Paragraph:
    rows: list[Row]
    column: Box
    ends_full: bool
    """Its last line reaches the margin, so it may go on in the next column."""
    kind: BlockKind = "paragraph"
    level: int = 0
    """A heading's rank from 1, or a list item's depth from 0."""

    @property
    def text(self) -> str:
        return " ".join(row.text for row in self.rows)

    @property
    def size(self) -> float:
        return sorted(row.size for row in self.rows)[len(self.rows) // 2]


def paragraphs_of(rows: Sequence[Row], column: Box, leading: Leading, body: float) -> Iterator[Paragraph]:
    if mostly_rtl(rows):
        rows, column = [replace(row, box=_mirrored(row.box)) for row in rows], _mirrored(column)
    for run in _runs(rows, leading):
        rights = sorted(row.box.right for row in run)
        edge = rights[-2 if len(run) > 4 and rights[-2] - rights[-3] < 1 else -1]  # one line may overrun the margin
        if len(run) < 3 or edge - column.left < 0.6 * column.width:
            edge = max(edge, column.right - (min(row.box.left for row in run) - column.left))
        current = [run[0]]
        for index, row in enumerate(run[1:], 2):
            if _starts_paragraph(current, row, run[index] if index < len(run) else None, edge, body):
                yield Paragraph(current, column, False)
                current = []
            current.append(row)
        last = current[-1]
        margin = edge if len(current) > 2 else column.right
        yield Paragraph(current, column, last.box.right > margin - max(2 * last.size, 0.15 * column.width))


def is_contents_entry(row: Row) -> bool:
    """A title that leads to a page number, by dots or across a wide gap."""
    if len(row.words) < 2 or row.mono:
        return False
    *_, title, last = row.words
    number = last.text.rpartition(".")[2]
    if last.kind != "text" or not (number.isalnum() and number_alone(number)):
        return False
    tabbed = len(row.lines) < 4 and -last.box.overlap_x(title.box) > 4 * row.size
    return bool(markers.LEADERS.search(row.text)) or (tabbed and len(number) < 4 and not title.text[-1:].isdigit())


def _ends_in_figure(row: Row) -> bool:
    """An amount or a line's number, set flush right or led to by dots."""
    last = row.words[-1]
    if not _FIGURE.fullmatch(last.text) or len(row.words) < 2:
        return False
    repeats = row.words[0].text == last.text  # as the lines of a form do
    return repeats or bool(markers.LEADERS.search(row.text)) or (len(row.lines[-1].words) == 1 and _is_tabbed(row))


def _is_tabbed(row: Row) -> bool:
    """Whether a gap far wider than any space parts it into cells."""
    gaps = [-a.box.overlap_x(b.box) / row.size for a, b in pairwise(row.lines)]
    return any(gap > 5 for gap in gaps) and not is_contents_entry(row)


def _mirrored(box: Box) -> Box:
    return Box(-box.right, box.top, -box.left, box.bottom)


def _runs(rows: Sequence[Row], leading: Leading) -> Iterator[list[Row]]:
    """Rows of one size with no extra space between them."""
    pitches = [_pitch(over, row) for over, row in pairwise(rows)]
    run = [rows[0]]
    for index, (over, row) in enumerate(pairwise(rows)):
        if over.display or row.display or not _alike(over, row) or _is_spaced(over, row, pitches, index, leading):
            yield run
            run = []
        run.append(row)
    yield run


def _alike(over: Row, row: Row) -> bool:
    if row.sized_like(over):
        return True
    # A line that is mostly code, a formula or small capitals has another size than its paragraph.
    close = max(row.size, over.size) < (1.8 if row.scanned else 1.3) * min(row.size, over.size)
    mixed = any(word.mono or word.kind != "text" for word in (*over.words, *row.words))
    return close and not over.bold and (_runs_on(over, row) or (mixed and over.box.width > 15 * over.size))


def _pitch(over: Row, row: Row) -> float:
    """In points, without the room that a tall formula takes."""
    pitch = row.middle - over.middle
    if "$" in over.text or "$" in row.text:
        return min(pitch, max(row.box.top - over.box.bottom, 0) + row.size)
    return pitch


def _is_spaced(over: Row, row: Row, pitches: Sequence[float], index: int, leading: Leading) -> bool:
    size, pitch = max(over.size, row.size), pitches[index]
    if pitch <= (leading.of(row) + _PARAGRAPH_GAP * (1.5 if row.scanned else 1)) * size:
        around = [other for other in pitches[max(index - 1, 0) : index + 2 : 2] if index and other > 0.9 * size]
        return len(around) == 2 and pitch > max(around) + 1.5 * _PARAGRAPH_GAP * size and not _runs_on(over, row)
    # One passage may be set more openly than the page.
    even = any(abs(pitch - pitches[near]) < 0.1 * size for near in (index - 1, index + 1) if 0 <= near < len(pitches))
    return over.mono != row.mono or not (
        pitch < (2.6 if even else 1.9) * size and _runs_on(over, row) and over.box.width > 12 * size
    )


def _runs_on(over: Row, row: Row) -> bool:
    if not row.text[0].islower() or markers.COUNTER.match(row.text):
        return False
    return not markers.ends_sentence(over.text) and not over.text.isupper()


def _starts_paragraph(current: Sequence[Row], row: Row, following: Row | None, edge: float, body: float) -> bool:
    over = current[-1]
    if over.mono and row.mono:
        return False
    if is_contents_entry(over) or _ends_in_figure(over) or _is_tabbed(row) or markers.SURE_BULLET.match(row.text):
        return True
    short = _stops_short(current, row, edge)
    if row.mono and not over.mono and _opens_listing(over, row, short):
        return True
    if _opens_item(current, row, short):
        return True
    if _runs_on(over, row) and not (short and (row.mono or over.mono or over.bold > row.bold)):
        reach = max(row.box.right, current[0].box.right) - over.box.left
        return short and over.box.width < max(reach / 2, 8 * over.size) and not _is_centred(over, row)
    if over.bold != row.bold and all(each.bold == over.bold for each in current):
        return (
            short
            or markers.ends_sentence(over.text)
            or (over.bold and len(current) < 3 and not over.text.endswith("-"))
        )
    if (over.bold or over.size > 1.15 * body) and len(current) < 4 and not markers.ends_sentence(over.text):
        hangs = row.box.left > over.box.left and bool(markers.SECTION_NUMBER.match(current[0].text))
        if hangs or _is_centred(over, row) or over.size > 1.3 * body:
            return bool(markers.SECTION_NUMBER.match(row.text))
    return short or _is_shifted(current, row, following)


def _opens_listing(over: Row, row: Row, short: bool) -> bool:
    """Else it is the end of an address or a name that the line before could not hold."""
    indented = row.box.left > over.box.left + 2 * row.size
    return over.text.endswith(":") or short + indented + (not over.words[-1].mono) >= 2


def _opens_item(current: Sequence[Row], row: Row, short: bool) -> bool:
    if not (markers.COUNTER.match(row.text) or markers.BULLET.match(row.text) or _opens_note(row)):
        return False
    first, over = current[0], current[-1]
    in_list = markers.COUNTER.match(first.text) or markers.BULLET.match(first.text) or _opens_note(first)
    if in_list and len(current) > 1 and over.box.left > first.box.left + _INDENT * row.size:
        return short or row.box.left < over.box.left - _INDENT * row.size or over.text.endswith(":")
    level = in_list and abs(row.box.left - first.box.left) < 0.8 * row.size
    return bool(short or level or over.text.endswith((":", ";", "：", "；", "。")))


def _opens_note(row: Row) -> bool:
    return row.words[0].raised or bool(markers.FOOTNOTE_SIGN.match(row.text))


def _stops_short(current: Sequence[Row], row: Row, edge: float) -> bool:
    """Whether the row's first word would have fitted on the line before."""
    over = current[-1]
    beside_inset = len(current) > 1 and abs(current[-2].box.right - over.box.right) < 0.2 * over.size
    if beside_inset and over.box.width > 8 * over.size:
        return False
    first = row.words[0].box
    word = 2 * row.size if _WIDE_LETTER.match(row.text) else max(first.width, row.size)
    for other in row.words[1:]:
        if not other.joined:
            break
        word += other.box.width
    slack = (1 if markers.ends_sentence(over.text) else 3) * over.size
    return edge - over.box.right > min(word, 0.6 * row.box.width + 4 * row.size) + slack


def _is_centred(over: Row, row: Row) -> bool:
    return abs(over.box.centre_x - row.box.centre_x) < 0.5 * row.size < abs(over.box.left - row.box.left)


def _is_shifted(current: Sequence[Row], row: Row, following: Row | None) -> bool:
    """Whether an indent, or the end of a hanging one, opens a paragraph."""
    over = current[-1]
    shift = (row.box.left - over.box.left) / row.size
    if abs(shift) < _INDENT or (_is_centred(over, row) and not markers.ends_sentence(over.text)):
        return False
    if len(current) > 1:
        return abs(shift) < 6 or markers.ends_sentence(over.text)
    marked = markers.COUNTER.match(over.text) or markers.BULLET.match(over.text)
    returns = following is not None and abs(following.box.left - over.box.left) < _INDENT * row.size
    runs_full = row.box.right > over.box.right - row.size and not markers.ends_sentence(row.text)
    return shift > 0 and not marked and returns and runs_full and markers.ends_sentence(over.text)
