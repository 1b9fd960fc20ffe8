"""A page's own text as a sheet."""

from collections import Counter

import pymupdf

from ocr.geometry import Box
from ocr.glyphs.gaps import WIDEST_SPACE, cut_at_gaps
from ocr.glyphs.vertical import take_turned_lines
from ocr.glyphs.visibility import visible_glyphs, visible_white_rules
from ocr.glyphs.words import formula_word, line_of
from ocr.maths.alignment import write_display
from ocr.maths.chunks import Habits
from ocr.maths.displays import find_displays
from ocr.maths.doubts import account_for_rules
from ocr.maths.inline import find_formulas
from ocr.maths.items import Field
from ocr.maths.letters import ignore_sans_text, shrink_boxed_scripts
from ocr.maths.outlines import take_outlines
from ocr.maths.rows import rows_of
from ocr.maths.strips import DisplayRow, Strip
from ocr.maths.structures import build_structures
from ocr.maths.zones import in_zone, table_zones
from ocr.pdf.drawing.device import read_drawing
from ocr.pdf.drawing.marks import Drawing, Glyph
from ocr.pdf.file import upright_size
from ocr.sheet import Line, Sheet

_FEWEST_TO_TURN = 12
"""Glyphs: fewer are a stamp on a picture."""


def read_sheet(page: pymupdf.Page) -> Sheet:
    drawing = read_drawing(page)
    if turn := _turn(drawing.glyphs):
        drawing = read_drawing(page, turn)
    return sheet_of(drawing, Box(0, 0, *upright_size(page, turn)), turn)


def sheet_of(drawing: Drawing, bounds: Box, turn: float = 0) -> Sheet:
    level, turned_lines = take_turned_lines(visible_glyphs(drawing))
    if 2 * len(drawing.invisible) > len(level):
        # The fonts and places that OCR gives its text say nothing about formulas.
        rows = cut_at_gaps(rows_of(level, WIDEST_SPACE), drawing.rules, [])
        lines, rules, curves = [line_of(row) for row in rows], drawing.rules, drawing.curves
    else:
        lines, rules, curves = _typeset_lines(level, drawing)
    lines = sorted(lines + turned_lines, key=lambda line: (line.box.top, line.box.left))
    rules = rules + visible_white_rules(drawing)
    return Sheet(
        bounds, tuple(lines), tuple(rules), tuple(drawing.shades), tuple(drawing.pictures), tuple(curves), turn
    )


def _typeset_lines(glyphs: list[Glyph], drawing: Drawing) -> tuple[list[Line], list[Box], list[Box]]:
    """The lines, and the rules and curves that are no part of a formula."""
    ignore_sans_text(glyphs)
    habits = Habits.of(glyphs)
    if habits.maths_fonts:
        shrink_boxed_scripts(glyphs)
    field = Field(glyphs)
    bars, symbols = take_outlines(field, drawing.outlines if habits.maths_fonts else [])
    rules = build_structures(field, drawing.rules + bars)
    rows = rows_of(field.glyphs(), WIDEST_SPACE)
    zones = table_zones(rules, rows)
    strips = [Strip(row, find_formulas(row, habits)) for row in cut_at_gaps(rows, rules, zones)]
    displays = find_displays([strip for strip in strips if not in_zone(strip.row, zones)], rules, field.pitch)
    displayed = {strip for display in displays for row in display for strip in (*row.strips, row.number)}
    lines = [line_of(strip.row, strip.reading.formulas) for strip in strips if strip not in displayed]
    lines, rules = account_for_rules([*lines, *map(_display_line, displays)], rules)
    return lines, rules, [box for box in drawing.curves if box not in symbols]


def _turn(glyphs: list[Glyph]) -> int:
    """The quarter turns, in degrees, that make most of the text level."""
    for angle, count in Counter([glyph.angle for glyph in glyphs]).most_common(1):
        if angle % 90 == 0 and count > max(len(glyphs) / 2, _FEWEST_TO_TURN):
            return -angle % 360
    return 0


def _display_line(rows: list[DisplayRow]) -> Line:
    latex, tag = write_display(rows)
    box, size = Box.around(row.box for row in rows), max(row.size for row in rows)
    return Line((formula_word(latex, box, size),), box, size, display=True, tag=tag)
