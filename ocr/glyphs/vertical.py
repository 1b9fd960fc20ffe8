"""Lines that do not run across the page: East Asian columns, and text at an angle."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from ocr.glyphs.gaps import WIDEST_SPACE
from ocr.glyphs.words import UNSPACED, line_of
from ocr.maths.accents import join_accents
from ocr.maths.items import Field
from ocr.maths.rows import rows_of
from ocr.pdf.drawing.marks import Glyph, turned
from ocr.sheet import Line

_SHORTEST_COLUMN = 3
_SOLID = 1.15
"""In ems: one character a cell, down a table, leaves more room."""
_COLUMN_GAP = 1.2
_TO_BASELINE = 0.3
"""In ems, from the middle of a column to where the baseline of its Latin words lies."""


def take_turned_lines(glyphs: list[Glyph]) -> tuple[list[Glyph], list[Line]]:
    """The level glyphs, and the lines that the others make."""
    _mark_columns(glyphs)
    level = [glyph for glyph in glyphs if not (glyph.angle or glyph.vertical)]
    if len(level) == len(glyphs):
        return glyphs, []
    by_angle: dict[int, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        if glyph.vertical:
            by_angle[(glyph.angle + 90) % 360].append(_laid_down(glyph))
        elif glyph.angle:
            by_angle[glyph.angle].append(glyph)
    return level, [line for angle, group in by_angle.items() for line in _lines(group, angle)]


def _mark_columns(glyphs: list[Glyph]) -> None:
    """Word processors and browsers set a column as level characters, one under the other."""
    stacks: list[list[Glyph]] = []
    across: set[Glyph] = set()
    for glyph in (
        glyph for glyph in glyphs if glyph.text > "\u2e7f" and not glyph.angle and UNSPACED.match(glyph.text)
    ):
        last = stacks[-1][-1] if stacks else glyph
        right, down = (glyph.left - last.left) / glyph.size, (glyph.y - last.y) / glyph.size
        if abs(right) < 0.7 and 0.3 < down < 1.7:
            stacks[-1].append(glyph)
        else:
            stacks.append([glyph])
            if abs(down) < 0.1 and 0.4 < right < 2:
                across.update((last, glyph))
    for stack in stacks:
        if len(stack) >= _SHORTEST_COLUMN and (stack[-1].y - stack[0].y) / (len(stack) - 1) < _SOLID * stack[0].size:
            _set_vertical(stack)
    for before, stack in [*pairwise(stacks), *pairwise(stacks[::-1])]:
        beside = abs(stack[0].left - before[0].left) < 2.5 * stack[0].size and stack[0].size == before[0].size
        if before[0].vertical and beside and across.isdisjoint(stack):
            _set_vertical(stack)


def _set_vertical(glyphs: list[Glyph]) -> None:
    for glyph in glyphs:
        glyph.vertical = True


def _laid_down(glyph: Glyph) -> Glyph:
    """The glyph in the frame in which its column runs from left to right."""
    em = glyph.size
    top, y = glyph.y - 0.88 * em, _TO_BASELINE * em - glyph.left - em / 2
    return Glyph(glyph.text, glyph.face, em, top, top + em, y, top, y - 0.8 * em, top + em, y + 0.2 * em, vertical=True)


def _lines(glyphs: list[Glyph], angle: int) -> list[Line]:
    field = Field(glyphs)
    join_accents(field)
    has_columns = any(glyph.vertical for glyph in glyphs)
    lines = []
    for row in rows_of(field.glyphs(), _COLUMN_GAP if has_columns else WIDEST_SPACE / 2):
        line = line_of(row)
        direction: Literal["vertical", "sideways"] = "vertical" if any(g.vertical for g in row.glyphs) else "sideways"
        words = tuple(replace(word, box=turned(word.box, angle)) for word in line.words)
        lines.append(Line(words, turned(line.box, angle), line.size, direction))
    return lines
