"""A table while it is being worked out: entries that gather lines, and the columns and rows that they take."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ocr.geometry import Box
from ocr.sheet import Line, Word
from ocr.tables.columns import Column
from ocr.tables.pieces import Piece, Row
from ocr.tables.ruling import Ruling

_ITEM_NUMBER = re.compile(r"\[\d+\]|\d+[.)]")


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
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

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
    def is_quantity(self) -> bool:
        return self.is_value and not _ITEM_NUMBER.fullmatch(self.text)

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

    @property
    def is_walled(self) -> bool:
        """Whether a rule parts every column from the next."""
        return all(column.wall is not None for column in self.columns[1:])

    def is_ruled(self, top: float, bottom: float, first: int, last: int) -> bool:
        """Whether a rule runs along these columns, between two heights."""
        return self.ruling.floor_share(top, bottom, self.columns[first].left, self.columns[last].right) > 0.6


@dataclass(frozen=True)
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

    @cached_property
    def by_column(self) -> list[list[Entry]]:
        columns: list[list[Entry]] = [[] for _ in range(self.width)]
        for entry in self.entries:
            columns[entry.first].append(entry)
        return columns

    @cached_property
    def has_ruled_head(self) -> bool:
        layout = self.layout
        above, below = layout.rows[layout.head - 1][0].y, layout.rows[layout.head][0].y
        return layout.ruling.floor_share(above, below, layout.box.left, layout.box.right) > 0.75

    def printed_lines(self) -> list[Line]:
        """The line of each piece."""
        return [piece.line for entry in self.entries for piece in entry.lines]

    def entries_by_row(self) -> Counter[int]:
        return Counter(row for entry in self.entries for row in entry.rows)

    def holders(self) -> dict[tuple[int, int], Entry]:
        """The entry in each cell, by row and column."""
        return {(row, column): entry for entry in self.entries for row in entry.rows for column in entry.columns}


def share(facts: Iterable[bool]) -> float:
    listed = list(facts)
    return sum(listed) / len(listed) if listed else 0
