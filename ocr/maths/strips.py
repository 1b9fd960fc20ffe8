"""A page's lines and the rows of its displays, with what lies around them."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise

from ocr.geometry import Box
from ocr.maths import symbols
from ocr.maths.inline import Reading
from ocr.maths.items import Compound
from ocr.maths.rows import Row
from ocr.pdf.drawing.marks import Glyph

_TAG = re.compile(r"\(((?:[A-Z]{1,3}[.\-–]?)?\d+(?:[.\-–]\d+)*[a-z]?[′'’]?|[∗*†⋆]{1,3}|[ivx]{1,4}|[A-Z]{2,4})\)")
_NEIGHBOURS = 40
"""How many lines to each side are searched for the edges of a column."""
_SHORTEST_RULE = 8
_QUAD = 0.95


@dataclass(slots=True, eq=False)
class Strip:
    """A line of the page, as far as it runs without a wide gap."""

    row: Row
    reading: Reading

    @property
    def is_prose(self) -> bool:
        return self.reading.words >= 4 and self.row.right - self.row.left > 10 * self.row.base.size


@dataclass(slots=True, eq=False)
class DisplayRow:
    strips: list[Strip]
    glyphs: list[Glyph]
    box: Box
    size: float
    column: tuple[float, float]
    number: Strip | None = None
    sure: bool = False
    """It would be a display even if it stood alone."""

    @property
    def y(self) -> float:
        return self.strips[0].row.base.y

    @property
    def words(self) -> int:
        return sum(strip.reading.words for strip in self.strips)

    @property
    def tag(self) -> str:
        return self.number.row.text[1:-1].replace("∗", "*") if self.number else ""

    @property
    def has_quad(self) -> bool:
        """Whether a formula is set a quad apart from what is beside it, which prose never does."""
        inside = {glyph for strip in self.strips for formula in strip.reading.formulas for glyph in formula}
        return any(
            b.left - a.right > _QUAD * self.size and before in inside
            for before, a, b in zip(self.glyphs, self.glyphs[1:], self.glyphs[2:], strict=False)
        )

    @property
    def indent(self) -> float:
        """In ems."""
        return (self.box.left - self.column[0]) / self.size

    @property
    def off_centre(self) -> float:
        """In ems."""
        return abs(self.box.centre_x - sum(self.column) / 2) / self.size


def is_tag(text: str) -> bool:
    return bool(_TAG.fullmatch(text))


def is_relation(glyph: Glyph) -> bool:
    return glyph.role == "relation" if isinstance(glyph, Compound) else glyph.text[0] in symbols.RELATIONS


def share(strips: list[Strip]) -> float:
    """How much of the text is formula. A line that has one, and no space at all, is one."""
    inside = sum(3 if isinstance(g, Compound) else 1 for strip in strips for f in strip.reading.formulas for g in f)
    glyphs = [glyph for strip in strips for glyph in strip.row.glyphs]
    if inside and all(b.left - a.right < 0.18 * strips[0].row.base.size for a, b in pairwise(glyphs)):
        return 1
    return inside / len(glyphs)


class Surroundings:
    def __init__(self, strips: list[Strip], rules: list[Box], pitch: float) -> None:
        self.pitch = pitch
        self.strips = sorted(strips, key=lambda strip: strip.row.base.y)
        self._ys = [strip.row.base.y for strip in self.strips]
        long_rules = (rule for rule in rules if max(rule.width, rule.height) > _SHORTEST_RULE)
        self._rules = sorted(long_rules, key=lambda rule: rule.top)
        self._tops = [rule.top for rule in self._rules]
        self._extent = min(strip.row.left for strip in strips), max(strip.row.right for strip in strips)

    def between(self, top: float, bottom: float) -> list[Strip]:
        return self.strips[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]

    def around(self, row: DisplayRow, ems: float) -> list[Strip]:
        """The other lines of its column whose baselines are that near."""
        near = self.between(row.y - ems * row.size, row.y + ems * row.size)
        return [s for s in near if s not in row.strips and s.row.left < row.column[1] and s.row.right > row.column[0]]

    def adjoining(self, row: DisplayRow) -> list[Strip]:
        """Those that are no further off than the next line of a paragraph."""
        return self.around(row, max(1.35, 1.12 * self.pitch / row.size))

    def rules_between(self, top: float, bottom: float) -> list[Box]:
        return self._rules[bisect_left(self._tops, top) : bisect_right(self._tops, bottom)]

    def column(self, index: int) -> tuple[float, float]:
        """The edges of the prose above and below a strip."""
        row = self.strips[index].row
        near = self.strips[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
        prose = [strip.row for strip in near if strip.is_prose and strip.row is not row]
        own = sorted((line for line in prose if _overlap(line, row)), key=lambda line: abs(line.base.y - row.base.y))
        if not own:
            return self._extent
        # A title or an abstract may span this column and the next.
        level = (line for line in prose if abs(line.base.y - own[0].base.y) < 2 * line.base.size)
        beside = [line for line in level if not (_overlap(line, own[0]) or _overlap(line, row))]
        own = [line for line in own[:4] if not any(_overlap(line, other) for other in beside)]
        left, right = min(line.left for line in own), max(line.right for line in own)
        # Short lines say little about the right edge, unless there is text beyond them.
        if not any(line.left > right for line in prose):
            right = max(strip.row.right for strip in near if strip.row.left < right or is_tag(strip.row.text))
        return left, right


def _overlap(a: Row, b: Row) -> bool:
    return a.left < b.right and b.left < a.right
