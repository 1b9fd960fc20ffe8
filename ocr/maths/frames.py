"""Tells free rules, which may be fraction bars, from frames and the grids of tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from ocr.geometry import Box
from ocr.maths.items import Field, compound, ink_of
from ocr.maths.latex import write
from ocr.maths.rows import rows_of

_CORNER = 2
"""In points: the size of the cells in which the ends of rules are looked up."""
_PADDING = 0.55
"""In ems: the most room between a formula and its box."""


class Joints:
    def __init__(self, rules: Iterable[Box]) -> None:
        self._ends: dict[tuple[int, int], list[Box]] = defaultdict(list)
        bars = []
        for rule in rules:
            for cell in _end_cells(rule):
                self._ends[cell].append(rule)
            if rule.width > max(2 * rule.height, 1.5):
                bars.append(rule)
        self._met = {bar: self._meeting(bar) for bar in sorted(bars)}

    def loose_bars(self) -> list[Box]:
        """Horizontal rules that meet no other rule at their ends, unless as two overlines side by side."""
        return [bar for bar, met in self._met.items() if all(met == {o} and self._met.get(o) == {bar} for o in met)]

    def frames(self) -> Iterator[list[Box]]:
        """The top, bottom and sides of each rectangle that stands alone."""
        tops: dict[frozenset[Box], Box] = {}
        for bar, met in self._met.items():
            if len(met) == 2 and all(side.height > side.width for side in met):
                top = tops.setdefault(frozenset(met), bar)
                if top != bar:
                    yield [top, bar, *met]

    def _meeting(self, bar: Box) -> set[Box]:
        cells = ((x + dx, y + dy) for x, y in _end_cells(bar) for dx in (0, -1, 1) for dy in (0, -1, 1))
        near = islice((rule for cell in cells for rule in self._ends.get(cell, ()) if rule != bar), 12)
        return {rule for rule in near if bar.overlap_x(rule) > -0.6 and bar.overlap_y(rule) > -0.3}


def _end_cells(rule: Box) -> list[tuple[int, int]]:
    if rule.width > rule.height:
        return [(round(x / _CORNER), round(rule.centre_y / _CORNER)) for x in (rule.left, rule.right)]
    return [(round(rule.centre_x / _CORNER), round(y / _CORNER)) for y in (rule.top, rule.bottom)]


def take_frame(field: Field, sides: list[Box]) -> bool:
    box = Box.around(sides)
    inside = field.within(*box)
    letters = [glyph for glyph in inside if glyph.text.isalpha() or glyph.face.maths]
    if 2 * sum(glyph.face.maths or glyph.face.italic for glyph in letters) <= len(letters):
        return False
    rows = rows_of(inside)
    base, ink = rows[0].base, ink_of(inside)
    if len(rows) > 1 or max(abs(a - b) for a, b in zip(ink, box, strict=True)) > _PADDING * base.size:
        return False
    field.replace(inside, compound(rf"\boxed{{{write(inside)}}}", inside, base, rule=box))
    return True
