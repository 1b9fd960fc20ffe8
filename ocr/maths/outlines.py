"""Turns the symbols that a formula draws as paths into glyphs."""

from ocr.geometry import Box
from ocr.maths.items import Field
from ocr.pdf.drawing.marks import Glyph, Outline
from ocr.pdf.drawing.shapes import crossings, symbol_of

_MOST_OUTLINES = 1000
"""A page with more is a drawing, or has its text in outlines."""
_ARROW_ACCENT = 0.3
"""In ems: the tallest arrow that is an accent."""


def take_outlines(field: Field, outlines: list[Outline]) -> tuple[list[Box], set[Box]]:
    """The bars of the roots found, and the boxes of the paths used."""
    bars: list[Box] = []
    used: set[Box] = set()
    for parts in _touching(outlines if len(outlines) < _MOST_OUTLINES else []):
        box = Box.around(part.box for part in parts)
        near = [glyph for glyph in field.within(*box.grown(1.2 * field.body_size)) if glyph.face.maths]
        if not near:
            continue
        like = max(near, key=lambda glyph: glyph.size)
        outline = Outline(box, [_held(contour, part.box) for part in parts for contour in part.contours])
        text = symbol_of(outline, like.size)
        if text == "√":
            thickness = max(0.04 * like.size, 0.3)
            corner = box.left + box.width * crossings(outline, 2.5 * thickness / box.height, upright=False)[-1]
            bars.append(Box(corner, box.top, box.right, box.top + thickness))
            box = box._replace(right=corner)
        elif text == "→" and box.height < _ARROW_ACCENT * like.size:
            text = "\u20d7"
        if text:
            y = box.centre_y + like.size / 4
            field.replace([], Glyph(text, like.face._replace(bold=False), like.size, box.left, box.right, y, *box))
            used.update(part.box for part in parts)
    return bars, used


def _touching(outlines: list[Outline]) -> list[list[Outline]]:
    """A long brace is drawn in three parts, side by side."""
    groups: list[list[Outline]] = []
    for outline in outlines:
        last = groups[-1][-1].box if groups else None
        if (
            last
            and abs(last.overlap_x(outline.box)) < 0.8
            and last.overlap_y(outline.box) > 0
            and last.width > last.height
        ):
            groups[-1].append(outline)
        else:
            groups.append([outline])
    return groups


def _held(contour: list[tuple[float, float]], box: Box) -> list[tuple[float, float]]:
    """A stretchy path is far longer than the clip that it shows through."""
    return [(min(max(x, box.left), box.right), y) for x, y in contour]
