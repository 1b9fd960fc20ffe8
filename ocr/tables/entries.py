"""A table while it is being worked out: entries that gather lines, and the columns and rows that they take."""

from collections.abc import Iterator
from dataclasses import dataclass

from ocr.geometry import Box
from ocr.sheet import Word
from ocr.tables.columns import Column
from ocr.tables.pieces import Piece, Row
from ocr.tables.ruling import Ruling


@dataclass(slots=True, eq=False)
class Entry:
    lines: list[Piece]
    first: int
    last: int
    top: int
    bottom: int
    """Indexes of printed lines at first, and of the table's rows once those are known."""

    @property
    def columns(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def box(self) -> Box:
        return Box.around(line.box for line in self.lines) if len(self.lines) > 1 else self.lines[0].box

    @property
    def y(self) -> float:
        return (self.lines[0].y + self.lines[-1].y) / 2

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def is_value(self) -> bool:
        return self.lines[0].is_value

    @property
    def words(self) -> Iterator[Word]:
        return (word for line in self.lines for word in line.words)


@dataclass(frozen=True, slots=True)
class Layout:
    """What is known of a table before its lines are put into rows."""

    rows: list[Row]
    """Printed lines."""
    box: Box
    columns: list[Column]
    ruling: Ruling
    head: int
    """How many of the printed lines are headings."""

    def is_ruled(self, top: float, bottom: float, first: int, last: int) -> bool:
        """Whether a rule runs along these columns, between two heights."""
        return self.ruling.floor_share(top, bottom, self.columns[first].left, self.columns[last].right) > 0.6


@dataclass(frozen=True, slots=True)
class Grid:
    layout: Layout
    entries: list[Entry]
    height: int
    head: int
    """How many rows are headings."""
    row_ruled: bool
    """Whether rules part its rows, not only its sections."""

    @property
    def width(self) -> int:
        return len(self.layout.columns)
