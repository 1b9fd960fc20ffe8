"""Finds the formulas that stand apart from the text, with their rows and numbers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ocr.geometry import Box
from ocr.maths import symbols
from ocr.maths.inline import Reading
from ocr.maths.items import Compound, ink_of
from ocr.maths.rows import LEFT, Row, is_level
from ocr.pdf.drawing_marks import Glyph

_TAG = re.compile(r"\(((?:[A-Z]{1,3}[.\-–]?)?\d+(?:[.\-–]\d+)*[a-z]?[′'’]?|[∗*†⋆]{1,3}|[ivx]{1,4})\)")
_CAPTION = re.compile(r"(?i)(?:fig|tab|abb|algorithm|theorem|lemma|proof|step)|[•◦]|\(?[a-z\d]{1,2}\)|\d+\.\D")
_NEIGHBOURS = 40
"""How many lines to each side are searched for the edges of a column."""
_ROW_GAP = 0.72
"""In ems: the most white space between the rows of one display, beyond that between lines of text."""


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
    tags: list[Strip] = field(default_factory=list)
    sure: bool = False

    @property
    def y(self) -> float:
        return self.strips[0].row.base.y

    @property
    def words(self) -> int:
        return sum(strip.reading.words for strip in self.strips)

    @property
    def tag(self) -> str:
        return self.tags[0].row.text[1:-1].replace("∗", "*") if self.tags else ""


def is_tag(text: str) -> bool:
    return bool(_TAG.fullmatch(text))


def find_displays(strips: list[Strip], rules: list[Box], pitch: float) -> list[list[DisplayRow]]:
    if not any(strip.reading.formulas for strip in strips):
        return []
    page = _Page(strips, rules)
    rows = list(page.candidates())
    page.attach_tags(rows)
    for row in rows:
        row.sure = page.stands_apart(row)
    return [group for group in _grouped(rows, pitch) if any(row.sure for row in group)]


class _Page:
    def __init__(self, strips: list[Strip], rules: list[Box]) -> None:
        self._strips = sorted(strips, key=lambda strip: strip.row.base.y)
        self._ys = [strip.row.base.y for strip in self._strips]
        self._rules = sorted((rule for rule in rules if max(rule.width, rule.height) > 8), key=lambda rule: rule.top)
        self._tops = [rule.top for rule in self._rules]
        self._extent = min(strip.row.left for strip in strips), max(strip.row.right for strip in strips)

    def candidates(self) -> Iterator[DisplayRow]:
        seen: set[Strip] = set()
        for index, strip in enumerate(self._strips):
            if strip in seen or not (_share([strip]) >= 0.2 or _may_be_formula(strip)):
                continue
            em = strip.row.base.size
            left, right = column = self._column(index)
            level = [
                other
                for other in self._between(strip.row.base.y - em / 2, strip.row.base.y + em / 2)
                if other is strip
                or (other not in seen and is_level(other.row.base, strip.row.base) and not is_tag(other.row.text))
                and left - em < other.row.left < right - em / 2
            ]
            level.sort(key=lambda other: other.row.left)
            seen.update(level)
            glyphs = sorted((glyph for other in level for glyph in other.row.glyphs), key=LEFT)
            row = DisplayRow(level, glyphs, ink_of(glyphs), max(other.row.base.size for other in level), column)
            if not self._is_tabular(row) and not self._continues_text(row):
                yield row

    def _between(self, top: float, bottom: float) -> list[Strip]:
        return self._strips[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]

    def _column(self, index: int) -> tuple[float, float]:
        row = self._strips[index].row
        near = self._strips[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
        prose = [
            s.row for s in near if s.is_prose and s.row is not row and s.row.left < row.right and row.left < s.row.right
        ]
        prose.sort(key=lambda other: abs(other.base.y - row.base.y))
        if not prose:
            return self._extent
        left, right = min(other.left for other in prose[:4]), max(other.right for other in prose[:4])
        # Short lines say little about the right edge, unless there is text beyond them.
        if not any(s.is_prose and s.row.left > right for s in near):
            right = max(s.row.right for s in near if s.row.left < right or is_tag(s.row.text))
        return left, right

    def _is_tabular(self, row: DisplayRow) -> bool:
        if len(row.strips) < 2:
            return False
        em, box = row.size, row.box
        near = self._rules[bisect_left(self._tops, box.top - 4 * em) : bisect_right(self._tops, box.bottom + 4 * em)]
        ruled = any(
            rule.overlap_x(box) > 0.9 * box.width
            or (rule.height > rule.width and rule.overlap_y(box) > 0 and box.left < rule.left < box.right)
            for rule in near
        )
        cells = sum(not strip.reading.formulas and not strip.row.text[0] in symbols.RELATIONS for strip in row.strips)
        far = any(b.row.left - a.row.right > 6 * em for a, b in pairwise(row.strips))
        unrelated = not any(map(is_relation, row.glyphs))
        return ruled or unrelated or cells > 2 or (far and not row.strips[0].reading.formulas)

    def _continues_text(self, row: DisplayRow) -> bool:
        """Whether it is a line of a paragraph or of a list item."""
        em, (left, right) = row.size, row.column
        fills = _share(row.strips) > 0.7 and _is_centred(row, 0.3) and not self._is_crowded(row)
        if row.words and ((row.box.left - left < 1.2 * em and not fills) or _CAPTION.match(row.strips[0].row.text)):
            return True
        y = row.y
        return (
            not _is_centred(row, 0.5)
            and any(
                strip.is_prose
                and abs(strip.row.left - row.glyphs[0].left) < (0.2 * em if row.box.left - left > 2 * em else 2 * em)
                and row.box.top - strip.row.base.y < 0.9 * em
                for strip in self._between(y - 2 * em, y - em / 2)
            )
            and row.box.width < right - left + em
        )

    def attach_tags(self, rows: list[DisplayRow]) -> None:
        """A number goes to the row beside it, or to the nearest one where it stands between rows."""
        owners: dict[Strip, tuple[float, DisplayRow]] = {}
        for row in rows:
            em, (left, right) = row.size, row.column
            for strip in self._between(row.box.top - em / 2, row.box.bottom + 2 * em):
                tag = strip.row
                at_right = row.box.right - 3 * em < tag.left and right - 2.5 * em < tag.right < right + 2 * em
                at_left = tag.right < row.box.left - 2 * em and abs(tag.left - left) < em
                if (at_right or at_left) and is_tag(tag.text):
                    distance = abs(tag.base.y - row.y)
                    if strip not in owners or distance < owners[strip][0]:
                        owners[strip] = distance, row
        for strip, (_, row) in owners.items():
            if not row.tags:
                row.tags.append(strip)

    def stands_apart(self, row: DisplayRow) -> bool:
        em, (left, right) = row.size, row.column
        related = any(map(is_relation, row.glyphs))
        if not _share(row.strips):
            return (bool(row.tags) and related) or (
                _is_centred(row, 0.15) and len(row.glyphs) > 2 and self._is_alone(row)
            )
        if row.tags:
            return row.words < 4 or _share(row.strips) > 0.3
        if row.words:
            return _is_centred(row, 1.5) and related and _share(row.strips) > 0.35 and not self._is_crowded(row)
        if _is_centred(row, 0.8):
            return row.box.left - left > 0.3 * em or not self._is_crowded(row)
        substantial = related and len(row.glyphs) > 3 or any(isinstance(glyph, Compound) for glyph in row.glyphs)
        return substantial and (row.box.left - left > 1.7 * em or row.box.width > 0.7 * (right - left))

    def _is_alone(self, row: DisplayRow) -> bool:
        return not any(
            strip not in row.strips and strip.row.left < row.column[1] and strip.row.right > row.column[0]
            for strip in self._between(row.y - 1.45 * row.size, row.y + 1.45 * row.size)
        )

    def _is_crowded(self, row: DisplayRow) -> bool:
        """Whether prose stands right above it and right below, at the distance of an ordinary line."""
        y, em = row.y, row.size
        near = [s for s in self._between(y - 1.35 * em, y + 1.35 * em) if s.is_prose and s not in row.strips]
        return any(abs(s.row.left - row.box.left) < em or abs(s.row.right - row.box.right) < em for s in near)


def _share(strips: list[Strip]) -> float:
    """How much of the text is formula."""
    inside = sum(3 if isinstance(g, Compound) else 1 for strip in strips for f in strip.reading.formulas for g in f)
    return inside / sum(len(strip.row.glyphs) for strip in strips)


def is_relation(glyph: Glyph) -> bool:
    return glyph.role == "relation" if isinstance(glyph, Compound) else glyph.text[0] in symbols.RELATIONS


def _is_centred(row: DisplayRow, tolerance: float) -> bool:
    left, right = row.column
    return abs(row.box.centre_x - (left + right) / 2) < tolerance * row.size


def _grouped(rows: list[DisplayRow], pitch: float) -> list[list[DisplayRow]]:
    groups: list[list[DisplayRow]] = []
    for row in rows:
        group = next((group for group in groups[:-4:-1] if _follows(group, row, pitch)), None)
        if group:
            group.append(row)
        else:
            groups.append([row])
    return groups


def _follows(group: list[DisplayRow], row: DisplayRow, pitch: float) -> bool:
    above = group[-1]
    em = max(above.size, row.size)
    same_column = above.column[0] < row.box.centre_x < above.column[1] and above.box.overlap_x(row.box) > -4 * em
    if any(not part.sure and _share(part.strips) < 0.5 and part.words for part in (above, row)):
        return False
    # A number set between rows stands for all of them, so the next number starts a new formula.
    if row.tags and any(abs(tag.row.base.y - part.y) > em / 4 for part in group for tag in part.tags):
        return False
    gap = min(row.box.top, row.y - 0.75 * em) - max(above.box.bottom, above.y + 0.25 * em)
    return same_column and gap < max(pitch - em, 0.2 * em) + _ROW_GAP * em


def _may_be_formula(strip: Strip) -> bool:
    """A line without a variable, which is a formula only if it is set like one."""
    row, words = strip.row, strip.reading.words
    if words > 6 or len(row.glyphs) > 60 or row.base.face.mono:
        return False
    signs = any(glyph.face.maths for glyph in row.glyphs) or any(g.face.italic and g.text.isalpha() for g in row.glyphs)
    return "=" in row.text or (not words and signs)
