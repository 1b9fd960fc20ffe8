"""Finds a table's columns from its vertical rules and from the white space that runs down it."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ocr.tables.pieces import LIST_MARKER, Piece, Row, box_of
from ocr.tables.ruling import Ruling, between

# In points: how far text may stick out over a vertical rule and still be in its column.
_OVERHANG = 2.5


@dataclass(frozen=True, slots=True)
class Column:
    left: float
    right: float
    """As far as the text goes that lies in this column alone."""
    wall: float | None = None
    """The vertical rule on its left."""


class _Item(NamedTuple):
    left: float
    right: float
    row: int
    piece: Piece


_Group = list[_Item]


def find_columns(rows: list[Row], ruling: Ruling) -> list[Column]:
    walls = _walls(rows, ruling)
    bays: list[_Group] = [[] for _ in range(len(walls) + 1)]
    for index, row in enumerate(rows):
        for piece in row:
            left, _, right, _ = piece.box
            slack = min(_OVERHANG, (right - left) / 2)
            if (side := bisect_left(walls, left + slack)) >= bisect_left(walls, right - slack):
                bays[side].append(_Item(left, right, index, piece))
    columns = []
    for wall, bay in zip([None, *walls], bays, strict=True):
        groups = _without_strays(_split(sorted(bay, key=lambda item: item.left), bool(walls))) if bay else []
        for index, group in enumerate(groups):
            columns.append(Column(group[0].left, max(item.right for item in group), None if index else wall))
    return columns


def _walls(rows: list[Row], ruling: Ruling) -> list[float]:
    box = box_of(rows)
    heights = [row[0].y for row in rows]
    walls: list[float] = []
    for wall in between(ruling.walls, box.left + 1, box.right - 1):
        beside_text = bisect_left(heights, wall.start) < bisect_left(heights, wall.end)
        if beside_text and (not walls or wall.at - walls[-1] > 2 * _OVERHANG):
            walls.append(wall.at)
    return walls


def _split(group: _Group, walled: bool) -> list[_Group]:
    """Cuts where the fewest pieces cross, and again on each side. A piece that is cut spans columns."""
    done, waiting = [], [group]
    while waiting:
        group = waiting.pop()
        for _, _, x in sorted(_valleys(group))[:6]:
            left, right = [item for item in group if item.right <= x], [item for item in group if item.left >= x]
            if _are_apart(left, right, [item for item in group if item.left < x < item.right], walled):
                waiting += [right, left]
                break
        else:
            done.append(group)
    return done


def _valleys(group: _Group) -> Iterator[tuple[int, float, float]]:
    """For each place where one piece ends and another starts: how many cross it, its width negated, and its middle."""
    edges = sorted([(item.left, 1) for item in group] + [(item.right, -1) for item in group])
    depth = 0
    for (x, step), (following, next_step) in pairwise(edges):
        depth += step
        if step < 0 < next_step and following - x > 0.5:
            yield depth, x - following, (x + following) / 2


def _are_apart(left: _Group, right: _Group, crossing: _Group, walled: bool) -> bool:
    if not left or not right:
        return False
    left_rows, right_rows = _rows(left), _rows(right)
    both = left_rows & right_rows
    headings = max((item.row for item in crossing), default=-1) < min(both, default=0)
    if walled and not _are_apart_within_walls(left, right, bool(crossing), headings):
        return False
    if not crossing:
        return True
    return len(both) > len(crossing) or (headings and 2 * len(both) >= len(crossing))


def _are_apart_within_walls(left: _Group, right: _Group, crossed: bool, by_headings: bool) -> bool:
    """Where rules part columns, white space has to make a better case."""
    left_rows, right_rows = _rows(left), _rows(right)
    both = len(left_rows & right_rows)
    if both < max(2, min(len(left_rows), len(right_rows)) / 2):
        return False
    if not crossed:
        return True
    if sum(bool(LIST_MARKER.fullmatch(item.piece.text)) for item in left) > 0.7 * len(left):
        return False
    asides = sum(item.piece.text.startswith(("(", "[")) for item in right)
    if sum(item.piece.is_value for item in right) - asides >= len(right) / 3:
        return True
    return by_headings and not asides and both >= 0.7 * len(left_rows | right_rows)


def _without_strays(groups: list[_Group]) -> list[_Group]:
    """A heading that stands clear of the text under it is not a column by itself."""
    rows = [_rows(group) for group in groups]
    kept = []
    for index, group in enumerate(groups):
        own = rows[index]
        beside = [rows[other] for other in (index - 1, index + 1) if 0 <= other < len(groups)]
        apart = [other for other in beside if not own & other and len(other) > len(own)]
        if not (len(apart) == 2 or any(max(own) < min(other) for other in apart)):
            kept.append(group)
    return kept


def _rows(group: _Group) -> set[int]:
    return {item.row for item in group}
