"""Lines as layout works on them: in a frame where text runs along x and lines follow each other down y."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from ocr.blocks import UNREAD_FORMULA
from ocr.geometry import Box
from ocr.sheet import Line, Word

# Sizes on a scan are estimates from the height of a line's ink.
_SAME_SIZE, _SAME_SCANNED_SIZE = 1.07, 1.3
_CORE_HEIGHT = 0.6
USUAL_SIZE = 10.0
"""Type up to this size is not large, even on a page of small print."""


@dataclass(slots=True, eq=False)
class Row:
    """One line, or several fragments of one."""

    lines: tuple[Line, ...]
    words: tuple[Word, ...]
    text: str
    box: Box
    middle: float
    """Of its ordinary letters, however far a formula reaches above or below them."""
    size: float
    bold: bool
    mono: bool
    display: bool
    scanned: bool

    @property
    def core(self) -> Box:
        """The box cut down to a band that never touches the next line's."""
        reach = self.size * _CORE_HEIGHT / 2
        if self.display:
            reach = max(reach, self.box.height / 2 - self.size / 2)
        return Box(self.box.left, self.middle - reach, self.box.right, self.middle + reach)

    @property
    def rtl(self) -> bool:
        return any(line.direction == "rtl" for line in self.lines)

    def sized_like(self, other: "Row") -> bool:
        limit = _SAME_SCANNED_SIZE if self.scanned else _SAME_SIZE
        return self.size <= other.size * limit and other.size <= self.size * limit

    def level_with(self, other: "Row") -> bool:
        return abs(self.middle - other.middle) < 0.45 * max(self.size, other.size)


def row_of(line: Line) -> Row:
    if line.direction == "vertical":
        box = turned(line.box)
        return _row((line,), box, box.centre_y, line.size)
    centres = sorted(word.box.centre_y for word in line.words if word.kind == "text" and not word.raised)
    return _row((line,), line.box, centres[len(centres) // 2] if centres else line.box.centre_y, line.size)


def turned(box: Box) -> Box:
    """Into the frame of vertical writing, whose lines run down the page and follow each other leftwards."""
    return Box(box.top, -box.right, box.bottom, -box.left)


def merged(rows: Sequence[Row]) -> Row:
    if len(rows) == 1:
        return rows[0]
    longest = max(rows, key=lambda row: len(row.text))
    ordered = sorted(rows, key=lambda row: row.box.left, reverse=longest.rtl)
    lines = tuple(line for row in ordered for line in row.lines)
    return _row(lines, Box.around(row.box for row in rows), longest.middle, longest.size)


def baselines(rows: Iterable[Row]) -> list[list[Row]]:
    """The rows that are level with each other, from the top."""
    levels: list[list[Row]] = []
    for row in sorted(rows, key=attrgetter("middle")):
        if levels and row.level_with(levels[-1][0]):
            levels[-1].append(row)
        else:
            levels.append([row])
    return levels


def body_size(rows: Sequence[Row]) -> float:
    """The size of the running text. Where notes or references fill most of a page, that is not the commonest size."""
    letters: Counter[float] = Counter()
    for row in rows:
        letters[round(row.size, 1)] += 0 if row.display else len(row.text)
    if rows and rows[0].scanned:
        sizes = sorted(letters.elements())
        return sizes[len(sizes) // 2] if sizes else rows[0].size
    enough = max(letters.total() * 0.2, 300)
    return max((size for size, count in letters.items() if count > enough), default=0) or max(
        letters, key=letters.__getitem__, default=USUAL_SIZE
    )


def mostly_rtl(rows: Iterable[Row]) -> bool:
    return sum(len(row.text) * (1 if row.rtl else -1) for row in rows) > 0


def page_box(rows: Iterable[Row]) -> Box:
    return Box.around(line.box for row in rows for line in row.lines)


def spelling(word: Word) -> str:
    return word.text if word.kind == "text" else f"${word.text}$" if word.kind == "formula" else UNREAD_FORMULA


def _row(lines: tuple[Line, ...], box: Box, middle: float, size: float) -> Row:
    words = tuple(word for line in lines for word in line.words)
    text = "".join(spelling(word) if word.joined else f" {spelling(word)}" for word in words).strip()
    letters = bold = mono = 0
    for word in words:
        if word.kind == "text" and not word.raised:
            letters += len(word.text)
            bold += len(word.text) * word.bold
            mono += len(word.text) * word.mono
    display = len(lines) == 1 and lines[0].display
    return Row(
        lines,
        words,
        text,
        box,
        middle,
        max(size, 1),
        bold > 0.9 * letters,
        mono > 0.9 * letters,
        display,
        lines[0].scanned,
    )
