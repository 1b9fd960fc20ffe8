"""Puts entries into rows, and finds those that span several."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import groupby, pairwise
from statistics import median

from ocr.tables.columns import find_columns
from ocr.tables.entries import Entry, Grid, Layout
from ocr.tables.headings import heading_lines
from ocr.tables.pieces import Row, box_of, with_signs_attached
from ocr.tables.placing import place
from ocr.tables.ruling import Ruling
from ocr.tables.wrapping import Wrapping

# Labels of groups of rows stand in the first few columns.
_LABEL_COLUMNS = 2


def grid_of(rows: list[Row], ruling: Ruling) -> Grid | None:
    """None unless the lines fall into two or more columns."""
    box = box_of(rows)
    ruling = ruling.within(box)
    rows = [with_signs_attached(row, ruling) for row in rows]
    columns = find_columns(rows, ruling)
    if len(columns) < 2 or len(rows) < 2:
        return None
    layout = Layout(rows, box, columns, ruling, heading_lines(rows, box, columns, ruling))
    wrapping = Wrapping(layout, place(layout))
    entries = wrapping.entries()
    groups = _row_lines(entries, layout, wrapping)
    starts, ends = [group[0] for group in groups], [group[-1] for group in groups]
    for entry in entries:
        entry.top, entry.bottom = bisect_left(ends, entry.top), bisect_right(starts, entry.bottom) - 1
    grid = Grid(layout, entries, len(groups), bisect_left(starts, layout.head), wrapping.row_ruled)
    _Lengthener(grid).run()
    _widen_section_titles(grid)
    return grid


def _widen_section_titles(grid: Grid) -> None:
    """If one label that has its row to itself runs over several columns, they all stand across the table."""
    counts = grid.entries_by_row()
    titles = [
        e for e in grid.entries if e.top >= grid.head and not e.first and e.top == e.bottom and counts[e.top] == 1
    ]
    if any(title.last for title in titles):
        for title in titles:
            title.last = grid.width - 1


def _row_lines(entries: list[Entry], layout: Layout, wrapping: Wrapping) -> list[list[int]]:
    """For each row, printed lines such that every entry of the row has one of them."""
    marks: list[int] = []
    for entry in sorted(entries, key=lambda entry: entry.bottom):
        if not marks or entry.top > marks[-1]:
            marks.append(entry.bottom)
    holders: dict[int, dict[int, Entry]] = defaultdict(dict)
    for entry in entries:
        for mark in marks[bisect_left(marks, entry.top) : bisect_right(marks, entry.bottom)]:
            holders[mark].update(dict.fromkeys(entry.columns, entry))
    pitch = _pitch(entries)
    groups: list[list[int]] = []
    held: dict[int, Entry] = {}
    for mark in marks:
        fits = groups and all(held.get(column, entry) is entry for column, entry in holders[mark].items())
        if not (fits and _are_one_row(groups[-1][-1], mark, layout, wrapping, pitch)):
            groups.append([])
            held = {}
        groups[-1].append(mark)
        held |= holders[mark]
    return groups


def _pitch(entries: list[Entry]) -> float:
    """From one row to the next, in the fullest column."""
    heights: dict[int, list[float]] = defaultdict(list)
    for entry in entries:
        heights[entry.first].append(entry.y)
    fullest = max(heights.values(), key=len)
    return median([b - a for a, b in pairwise(fullest)] or [0])


def _are_one_row(upper: int, lower: int, layout: Layout, wrapping: Wrapping, pitch: float) -> bool:
    if upper < layout.head:
        return lower < layout.head
    if wrapping.is_ruled_row(upper):
        return wrapping.bands[upper] == wrapping.bands[lower]
    above, below = layout.rows[upper][0], layout.rows[lower][0]
    return below.y - above.y < min(0.8 * pitch, 1.1 * below.size)


class _Lengthener:
    """Lets entries take the empty cells above and below them that are theirs."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._cells = grid.holders()
        heights: dict[int, list[float]] = defaultdict(list)
        for entry in sorted(grid.entries, key=lambda entry: entry.bottom - entry.top):
            for row in entry.rows:
                if entry.top == entry.bottom or not heights[row]:
                    heights[row].append(entry.y)
        self._y = [median(heights[row]) for row in range(grid.height)]

    def run(self) -> None:
        grid = self._grid
        for entry in grid.entries:
            if entry.top < grid.head:
                self._spread(entry, range(grid.head))
            elif grid.row_ruled and self._has_own_rules(entry):
                self._spread(entry, range(grid.head, grid.height))
        for column in range(grid.width):
            for band in self._bands(column):
                self._span_groups(column, band)

    def _has_own_rules(self, entry: Entry) -> bool:
        """A column with no rule anywhere between its rows has no ruled cells to fill."""
        grid = self._grid
        walled = grid.layout.columns[min(entry.last + 1, grid.width - 1)].wall is not None
        return walled or grid.layout.is_ruled(self._y[grid.head], self._y[-1], entry.first, entry.last)

    def _spread(self, entry: Entry, rows: range) -> None:
        top, bottom = entry.top, entry.bottom
        while bottom + 1 in rows and self._is_open(entry, bottom + 1, bottom):
            bottom += 1
        while top - 1 in rows and self._is_open(entry, top - 1, top - 1):
            top -= 1
        self._take(entry, top, bottom)

    def _is_open(self, entry: Entry, row: int, upper: int) -> bool:
        if any((row, column) in self._cells for column in entry.columns):
            return False
        layout, above, below = self._grid.layout, self._y[upper], self._y[upper + 1]
        ruled_beside = row < self._grid.head or layout.ruling.floor_share(
            above, below, layout.box.left, layout.box.right
        )
        return bool(ruled_beside) and not layout.is_ruled(above, below, entry.first, entry.last)

    def _take(self, entry: Entry, top: int, bottom: int) -> None:
        entry.top, entry.bottom = top, bottom
        self._cells.update({(row, column): entry for row in range(top, bottom + 1) for column in entry.columns})

    def _bands(self, column: int) -> list[range]:
        """The runs of body rows between the rules across a column."""
        grid = self._grid
        cuts = [
            row
            for row in range(grid.head + 1, grid.height)
            if grid.layout.is_ruled(self._y[row - 1], self._y[row], column, column)
        ]
        return [range(a, b) for a, b in pairwise([grid.head, *cuts, grid.height]) if b - a > 1]

    def _span_groups(self, column: int, band: range) -> None:
        """Labels that are each centred on a group of rows, where those groups make up the band."""
        held = [self._cells.get((row, column)) for row in band]
        labels = [entry for entry, _ in groupby(filter(None, held))]
        if all(held) or not labels or any(len(label.columns) > 1 for label in labels):
            return
        between_rows = [e for e in labels if e.top == e.bottom and e.y - self._y[e.top] > 0.4 * e.lines[0].size]
        if (column < _LABEL_COLUMNS or between_rows) and (groups := self._centred_groups(labels, band)):
            for label, group in zip(labels, groups, strict=True):
                self._take(label, group[0], group[-1])
        elif column == 0 and len(labels) == 1 and self._labels_its_band(labels[0], band):
            self._take(labels[0], min(band[0], labels[0].top), max(band[-1], labels[0].bottom))
        else:
            for label in between_rows:
                if label.bottom + 1 in band and (label.bottom + 1, column) not in self._cells:
                    self._take(label, label.top, label.bottom + 1)

    def _labels_its_band(self, label: Entry, band: range) -> bool:
        """At the top of a section, or about the middle of any band."""
        is_section = len(band) < self._grid.height - self._grid.head
        placed = is_section if label.top == band[0] else label.bottom < band[-1]
        return placed and all((row, 1) in self._cells for row in band)

    def _centred_groups(self, labels: list[Entry], band: range) -> list[range]:
        groups, start = [], band.start
        for label, stop in zip(labels, [*(label.top for label in labels[1:]), band.stop], strict=True):
            mirrored = 2 * label.y - self._y[start]
            end = min(range(label.bottom, stop), key=lambda row: abs(self._y[row] - mirrored), default=-1)
            if end < 0 or label.top < start or abs(self._y[end] - mirrored) > 1.3 * label.lines[0].size:
                return []
            groups.append(range(start, end + 1))
            start = end + 1
        return groups if start == band.stop else []
