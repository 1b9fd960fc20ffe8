"""Keeps one stray line, such as a formula too wide for its column, from closing a gutter for the whole page."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ocr.layout.gutters import MOST_COLUMNS
from ocr.layout.rows import Row, row_of
from ocr.sheet import Line

_FEWEST_LINES = 5
_MOST_OVERRUN = 0.25


class _Gutter(NamedTuple):
    left: float
    right: float
    before: list[float]
    """The heights of the lines that end at it."""
    after: list[float]


def within_columns(rows: Sequence[Row], size: float) -> list[Row]:
    result = list(rows)
    for gutter in _gutters(rows, size):
        result = [part for row in result for part in _kept_out(row, gutter)]
    return result


def _gutters(rows: Sequence[Row], size: float) -> list[_Gutter]:
    """Where many long lines start, with many ending just before."""
    long = sorted((row for row in rows if row.box.width > 8 * row.size), key=lambda row: row.middle)
    starts = Counter(round(row.box.left / size * 2) for row in long)
    gutters = []
    for step, count in starts.most_common(MOST_COLUMNS):
        if count < _FEWEST_LINES:
            break
        after = [row for row in long if round(row.box.left / size * 2) == step]
        right = min(row.box.left for row in after)
        before = [row for row in long if right - 4 * size < row.box.right < right - size / 3]
        level = [row for row in before if after[0].middle - size < row.middle < after[-1].middle + size]
        if len(level) >= _FEWEST_LINES:
            left = sorted(row.box.right for row in level)[-2]
            gutters.append(_Gutter(left, right, [row.middle for row in before], [row.middle for row in after]))
    return gutters


def _kept_out(row: Row, gutter: _Gutter) -> list[Row]:
    box, reach = row.box, 5 * row.size + row.box.height / 2
    if box.right < gutter.right - row.size / 3 or box.left > gutter.left + row.size / 3:
        return [row]
    if not (_has_near(gutter.before, row.middle, reach) and _has_near(gutter.after, row.middle, reach)):
        return [row]
    for index, (first, second) in enumerate(pairwise(row.words), 1):
        end, start = min(first.box.right, second.box.right), max(first.box.left, second.box.left)
        if end < gutter.left + row.size / 4 and gutter.right - row.size / 4 < start and start - end > 0.6 * row.size:
            return [_part(row.lines[0], part) for part in (slice(index), slice(index, None))]
    if box.right - gutter.left < _MOST_OVERRUN * box.width:
        return [replace(row, box=box._replace(right=gutter.left))]
    if gutter.right - box.left < _MOST_OVERRUN * box.width / 2:
        return [replace(row, box=box._replace(left=gutter.right))]
    return [row]


def _has_near(heights: Sequence[float], middle: float, reach: float) -> bool:
    return bisect_left(heights, middle - reach) < bisect_right(heights, middle + reach)


def _part(line: Line, part: slice) -> Row:
    return row_of(line.cut_to(line.words[part]))
