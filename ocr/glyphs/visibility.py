"""Leaves out the text that a reader cannot see."""

from ocr.geometry import Box
from ocr.maths.items import Field
from ocr.pdf.drawing.marks import Drawing, Glyph

_GRID_LINE = 1
_MOST_COVERS = 400
"""Only the largest are tried: a page with more rectangles than this is a chart."""


def visible_glyphs(drawing: Drawing) -> list[Glyph]:
    """Invisible text stays unless it repeats what is printed, since it is the text of a scan or of outlines."""
    hidden = _white_on_white(drawing) | _painted_over(drawing)
    invisible = set(drawing.invisible)
    if invisible and len(invisible) < len(drawing.glyphs):
        printed = Field(glyph for glyph in drawing.glyphs if glyph not in invisible and glyph not in hidden)
        hidden.update(glyph for glyph in invisible if printed.within(*glyph.ink.grown(glyph.size / 4)))
    return [glyph for glyph in drawing.glyphs if glyph not in hidden] if hidden else drawing.glyphs


def visible_white_rules(drawing: Drawing) -> list[Box]:
    shades = sorted(drawing.shades, key=lambda box: -box.area)[:_MOST_COVERS] if drawing.white_rules else []
    shades = [shade.grown(_GRID_LINE) for shade in shades]
    return [rule for rule in drawing.white_rules[: 5 * _MOST_COVERS] if rule.is_centred_in_any(shades)]


def _white_on_white(drawing: Drawing) -> set[Glyph]:
    if not drawing.white:
        return set()
    white = Field(glyph for glyph in drawing.white if not glyph.angle)
    backgrounds = sorted(drawing.pictures + drawing.shades + drawing.curves, key=lambda box: -box.area)
    for box in backgrounds[: 10 * _MOST_COVERS]:
        white.remove(white.within(*box))
    return set(white.glyphs())


def _painted_over(drawing: Drawing) -> set[Glyph]:
    covers = [(count, box) for count, box in drawing.covers if min(box.width, box.height) > 3]
    if not covers:
        return set()
    order = {glyph: index for index, glyph in enumerate(drawing.glyphs) if not glyph.angle}
    field = Field(order)
    hidden: set[Glyph] = set()
    for count, box in sorted(covers, key=lambda cover: -cover[1].area)[:_MOST_COVERS]:
        under = (glyph for glyph in field.within(*box) if order[glyph] < count)
        hidden.update(glyph for glyph in under if box.shared_area(glyph.ink) > 0.9 * glyph.ink.area)
    return hidden.difference(drawing.invisible)
