"""Cuts rows at column gutters and between the cells of tables."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from statistics import median

from ocr.geometry import Box
from ocr.maths.atoms import base_of
from ocr.maths.displays import is_tag
from ocr.maths.rows import LEFT, Row
from ocr.maths.zones import in_zone

WIDEST_SPACE = 2.6
"""In ems, as all below: no line is stretched further."""
_NARROWEST_GUTTER = 0.62
_NARROWEST_IN_CODE = 1.3
_WIDE_SPACE = 1.25
"""A wider gap is a space only in a line whose other spaces are stretched too."""
_REACH = 5
"""How far up and down a gutter is followed."""
_BAND = 24
_MARKER = re.compile(r"[^\w\s]|\(?\w{1,3}[.)]|\[\d+\]|\d{1,2}(?:\.\d{1,2}){1,3}\.")


def cut_at_gaps(rows: list[Row], rules: list[Box], tables: list[Box]) -> list[Row]:
    page = _Surroundings(rows, rules, tables)
    return [part for row in rows for part in _cut(row, page)]


class _Surroundings:
    def __init__(self, rows: list[Row], rules: list[Box], tables: list[Box]) -> None:
        self.tables = tables
        self._rows = sorted(rows, key=lambda row: row.base.y)
        self._ys = [row.base.y for row in self._rows]
        self._uprights: dict[int, list[float]] = defaultdict(list)
        for rule in rules:
            if rule.height > max(4, rule.width):
                for y in range(round(rule.top / 2), round(rule.bottom / 2) + 1):
                    self._uprights[y].append(rule.centre_x)
        for places in self._uprights.values():
            places.sort()

    def uprights(self, row: Row) -> list[float]:
        """Where vertical rules cross the row."""
        return self._uprights.get(round((row.base.y - 0.3 * row.base.size) / 2), [])

    def witnesses(self, row: Row, start: float, end: float) -> int:
        """How many lines above and below leave the same gap."""
        y, em = row.base.y, row.base.size
        above = self._rows[bisect_left(self._ys, y - _REACH * em) : bisect_left(self._ys, y - em / 2)][::-1]
        below = self._rows[bisect_right(self._ys, y + em / 2) : bisect_right(self._ys, y + _REACH * em)]
        width = 0.5 * em
        lanes = (end - width - 0.05 * em, start + 0.05 * em, (start + end - width) / 2)
        return max(sum(_follow(side, left, left + width, start, end, em) for side in (above, below)) for left in lanes)


def _follow(rows: list[Row], left: float, right: float, start: float, end: float, em: float) -> int:
    baselines = set()
    for row in rows:
        if row.right < start - em or row.left > end + em:
            continue
        index = bisect_left(row.glyphs, right, key=LEFT)
        before = row.glyphs[index - 1].right if index else None
        after = row.glyphs[index].left if index < len(row.glyphs) else None
        if before is not None and before > left:
            break
        flush = (before is not None and abs(before - start) < 0.15 * em) or (after and abs(after - end) < 0.15 * em)
        if flush or (before is not None and after is not None):
            baselines.add(round(row.base.y))
    return len(baselines)


def _cut(row: Row, page: _Surroundings) -> list[Row]:
    glyphs, em = row.glyphs, row.base.size
    gaps = []
    right = glyphs[0].right
    for index, glyph in enumerate(glyphs):
        if glyph.left - right > 0.15 * em:
            gaps.append((index, right, glyph.left))
        if glyph.right > right:
            right = glyph.right
    uprights = page.uprights(row)
    cuts = [0]
    for index, start, end in gaps:
        ruled = uprights and bisect_left(uprights, start) < bisect_right(uprights, end)
        if ruled or (
            end - start > _NARROWEST_GUTTER * em and _parts_columns(row, gaps, cuts[-1], index, start, end, page)
        ):
            cuts.append(index)
    if len(cuts) == 1:
        return [row]
    parts = [glyphs[start:end] for start, end in pairwise([*cuts, len(glyphs)])]
    return [
        Row(part, base_of(part), max(g.right for g in part), part[-1], row.scripts.intersection(part)) for part in parts
    ]


def _parts_columns(
    row: Row,
    gaps: list[tuple[int, float, float]],
    first: int,
    index: int,
    start: float,
    end: float,
    page: _Surroundings,
) -> bool:
    glyphs, em = row.glyphs, row.base.size
    width = (end - start) / em
    if glyphs[index].face.mono and glyphs[index - 1].face.mono and width < _NARROWEST_IN_CODE:
        return False
    if index - first < 9 and width < 1.6 and _MARKER.fullmatch("".join(glyph.text for glyph in glyphs[first:index])):
        return False
    if len(glyphs) - index < 9 and is_tag("".join(glyph.text for glyph in glyphs[index:])):
        return any(glyph.face.maths for glyph in glyphs[first:index]) or width > _WIDE_SPACE
    others = [(right - left) / em for place, left, right in gaps if place != index and abs(place - index) < 60]
    stretch = width / median(others) if len(others) > 2 else 9
    in_words = glyphs[index].text.isalpha() or glyphs[index].face.maths or glyphs[index - 1].text[-1] in ".,"
    if in_zone(row, page.tables) and (stretch > 1.7 or len(others) < 8 or not in_words):
        return width > 0.8 or page.witnesses(row, start, end) > 0
    if width > _WIDE_SPACE and (stretch > 3.6 or not in_words):
        return True
    needed = 3 if stretch < 1.7 and in_words and len(others) > 3 else 2 if width < _WIDE_SPACE else 1
    return page.witnesses(row, start, end) >= needed
