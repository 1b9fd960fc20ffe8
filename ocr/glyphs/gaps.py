"""Cuts rows at column gutters and between the cells of tables."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from ocr.geometry import Box
from ocr.maths.rows import LEFT, Row, rows_of
from ocr.maths.strips import is_tag
from ocr.maths.zones import in_zone
from ocr.pdf.drawing.marks import Glyph

WIDEST_SPACE = 2.6
"""In ems, as all below: no line is stretched further."""
_NARROWEST_GUTTER = 0.62
_NARROWEST_IN_CODE = 1.3
_WIDE_SPACE = 1.25
"""A wider gap is a space only in a line whose other spaces are stretched too."""
_REACH = 5
"""How far up and down a gutter is followed."""
_UNUSUAL, _MOST_STRETCH = 1.7, 3.6
"""Against the line's other spaces. TeX stretches the space after a sentence three times as much as the rest."""
_FLUSH, _EXACT = 0.15, 0.002
_COMPARED = 12
_LONGEST_MARK = 8
_MARKER = re.compile(r"[^\w\s]|\(?\w{1,3}[.)]|\[\d+\]|\d{1,2}(?:\.\d{1,2}){1,3}\.")


class _Gap(NamedTuple):
    place: int
    """Of the glyph after it."""
    start: float
    end: float


class _Edges(NamedTuple):
    """How far another line's gap is from lining up with this one's."""

    start: float
    end: float
    glyphs_before: int


def cut_at_gaps(rows: list[Row], rules: list[Box], tables: list[Box]) -> list[Row]:
    page = _Surroundings(rows, rules, tables)
    return [piece for row in rows for part in _cut(row, page) for piece in _part_number(part)]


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

    def witnesses(self, row: Row, gap: _Gap) -> list[_Edges]:
        """The lines above and below that leave the same gap."""
        y, em = row.base.y, row.base.size
        above = self._rows[bisect_left(self._ys, y - _REACH * em) : bisect_left(self._ys, y - em / 2)][::-1]
        below = self._rows[bisect_right(self._ys, y + em / 2) : bisect_right(self._ys, y + _REACH * em)]
        lanes = (gap.end - 0.55 * em, gap.start + 0.05 * em, (gap.start + gap.end - 0.5 * em) / 2)
        return max((_follow(above, lane, gap, em) + _follow(below, lane, gap, em) for lane in lanes), key=len)


def _follow(rows: list[Row], lane: float, gap: _Gap, em: float) -> list[_Edges]:
    """Follows a lane half an em wide until a line crosses it."""
    found = {}
    for row in rows:
        if row.right < gap.start - em or row.left > gap.end + em:
            continue
        index = bisect_left(row.glyphs, lane + em / 2, key=LEFT)
        before = row.glyphs[index - 1].right if index else -inf
        after = row.glyphs[index].left if index < len(row.glyphs) else inf
        if before > lane:
            break
        edges = _Edges(abs(before - gap.start) / em, abs(after - gap.end) / em, index)
        if min(edges.start, edges.end) < _FLUSH or max(edges.start, edges.end) < inf:
            found[round(row.base.y)] = edges
    return list(found.values())


def _cut(row: Row, page: _Surroundings) -> list[Row]:
    glyphs, em = row.glyphs, row.base.size
    gaps = []
    right = glyphs[0].right
    for index, glyph in enumerate(glyphs):
        if glyph.left - right > 0.15 * em:
            gaps.append(_Gap(index, right, glyph.left))
        if glyph.right > right:
            right = glyph.right
    uprights = page.uprights(row)
    cuts = [0]
    for number, gap in enumerate(gaps):
        if uprights and bisect_left(uprights, gap.start) < bisect_right(uprights, gap.end):
            cuts.append(gap.place)
        elif gap.end - gap.start > _NARROWEST_GUTTER * em and not _follows_marker(row, cuts[-1], gap, page):
            others = gaps[max(number - _COMPARED, 0) : number] + gaps[number + 1 : number + _COMPARED]
            cuts += [gap.place] if _parts_columns(row, gap, others, page) else []
    return _split(row, cuts) if len(cuts) > 1 else [row]


def _part_number(row: Row) -> list[Row]:
    """A long formula leaves little room before its number."""
    glyphs, cuts = row.glyphs, []
    if glyphs[0].text == "(":
        end = next((i for i in range(1, len(glyphs))[:_LONGEST_MARK] if glyphs[i - 1].text == ")"), 0)
        cuts += [end] if end and _is_numbered(glyphs[:end], glyphs[end:], 0.9 * row.base.size) else []
    if glyphs[-1].text == ")" and not cuts:
        start = next((i for i in range(len(glyphs) - 1, 0, -1)[:_LONGEST_MARK] if glyphs[i].text == "("), 0)
        cuts += [start] if start and _is_numbered(glyphs[start:], glyphs[:start], 0.42 * row.base.size) else []
    return _split(row, [0, *cuts]) if cuts else [row]


def _is_numbered(number: list[Glyph], rest: list[Glyph], room: float) -> bool:
    apart = max(number[0].left - rest[-1].right, rest[0].left - number[-1].right) > room
    mathematical = 4 * sum(glyph.face.maths or glyph.face.italic for glyph in rest) > len(rest)
    return apart and mathematical and is_tag("".join(glyph.text for glyph in number))


def _split(row: Row, cuts: list[int]) -> list[Row]:
    """Each part is gathered afresh: small type may have passed for a script of the column beside it."""
    parts = (row.glyphs[start:end] for start, end in pairwise([*cuts, len(row.glyphs)]))
    return [gathered for part in parts for gathered in rows_of(part)]


def _follows_marker(row: Row, first: int, gap: _Gap, page: _Surroundings) -> bool:
    """A list item's bullet or number stays with its text, unlike an equation's number at the edge of a column."""
    if gap.place - first > _LONGEST_MARK or gap.end - gap.start > 1.6 * row.base.size:
        return False
    mark = "".join(glyph.text for glyph in row.glyphs[first : gap.place])
    if not _MARKER.fullmatch(mark) or (is_tag(mark) and gap.end - gap.start > row.base.size):
        return False
    ends = (edges for edges in page.witnesses(row, gap) if edges.start < _FLUSH)
    return not any(edges.glyphs_before - first > 2 * _LONGEST_MARK for edges in ends)


def _parts_columns(row: Row, gap: _Gap, others: list[_Gap], page: _Surroundings) -> bool:
    glyphs, (index, start, end) = row.glyphs, gap
    before, after = glyphs[index - 1], glyphs[index]
    width = (end - start) / row.base.size
    if before.face.mono and after.face.mono and width < _NARROWEST_IN_CODE:
        return False
    stretch = (end - start) / median(other.end - other.start for other in others) if len(others) > 2 else inf
    in_words = after.text.isalpha() or after.face.maths or before.text[-1] in ".,"
    if in_zone(row, page.tables) and (stretch > _UNUSUAL or len(others) < 8 or not in_words):
        return width > 0.8 or bool(page.witnesses(row, gap))
    if width > _WIDE_SPACE and (stretch > _MOST_STRETCH or not in_words):
        return True
    # In a loose paragraph, the spaces of two lines often fall under each other by chance.
    needed = 3 if stretch < _UNUSUAL and in_words and len(others) > 3 else 2 if width < _WIDE_SPACE else 1
    witnesses = page.witnesses(row, gap)
    exact = any(edges.end < _EXACT for edges in witnesses) and not (before.face.maths or after.face.maths)
    return exact or len(witnesses) >= needed
