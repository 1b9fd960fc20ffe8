"""Places the glyphs of a span of text on the page."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ocr.geometry import Box
from ocr.pdf.drawing.faces import styled
from ocr.pdf.drawing.fonts import Font, is_readable, plain_forms
from ocr.pdf.drawing.marks import UNKNOWN, Drawing, Glyph, Matrix, merged, turned
from ocr.pdf.drawing.paths import clipped

Item = tuple[float, float, float, int, int, int]

_SLIGHT_ANGLE = 3
"""In degrees: the text laid over a crooked scan still counts as level."""
_SLANT = 0.12
_SMALLEST_SIZE = 0.5
_STRETCHED = 25
"""MathJax draws the straight part of a delimiter hundreds of times too long, and clips it."""
_DASHES = ("–", "¯", "‾")
_LONGEST_CLUSTER = 6


class Frame(NamedTuple):
    """From a span's own coordinates to the frame in which it runs from left to right."""

    matrix: Matrix
    width: float
    """Of an em, in points."""
    height: float
    """Negative where the font is drawn upside down, as Type 3 fonts may be."""
    slanted: bool
    angle: int
    vertical: bool

    @classmethod
    def of(cls, text: Matrix, page: Matrix, *, vertical: bool) -> "Frame":
        a, b, c, d, e, f = page
        along = complex(text[0] * a + text[1] * c, text[0] * b + text[1] * d)
        up = complex(text[2] * a + text[3] * c, text[2] * b + text[3] * d)
        angle = round(math.degrees(math.atan2(along.imag, along.real))) % 360
        if min(angle, 360 - angle) <= _SLIGHT_ANGLE:
            angle = 0
        else:
            back = complex(math.cos(math.radians(angle)), -math.sin(math.radians(angle)))
            up *= back
            x, y, origin = complex(a, b) * back, complex(c, d) * back, complex(e, f) * back
            page = x.real, x.imag, y.real, y.imag, origin.real, origin.imag
        return cls(page, abs(along), -up.imag, up.real > _SLANT * abs(up.imag), angle, vertical)


class SpanWriter:
    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._spaced = False
        self._last: Glyph | None = None

    def add(self, items: Iterable[Item], font: Font, frame: Frame, clip: Box) -> None:
        (a, b, c, d, e, f), width, height, slanted, angle, vertical = frame
        stretched = max(width, abs(height)) > _STRETCHED * min(width, abs(height))
        size = (min(width, abs(height)) if stretched else abs(height)) * font.em
        if not _SMALLEST_SIZE < size < 1e4:
            return
        clip_left, clip_top, clip_right, clip_bottom = turned(clip, -angle)
        glyphs, shapes = self._drawing.glyphs, font.shapes
        for u, v, advance, index, unicode, code in items:
            if index < 0:
                self._continue(unicode)
                continue
            text, face, left, low, right, high = shapes.get((index, unicode)) or font.learn(index, unicode, code)
            x, y = u * a + v * c + e, u * b + v * d + f
            left, right, top, bottom = x + left * width, x + right * width, y - high * height, y - low * height
            if height < 0:
                top, bottom = bottom, top
            self._last = None
            if text == " ":
                self._spaced = True
            elif not (text and clip_left < right and left < clip_right and clip_top < bottom and top < clip_bottom):
                continue
            elif width > 2 * size and face.maths and text in _DASHES and not angle:
                self._drawing.rules.append(Box(max(left, clip_left), top, min(right, clip_right), bottom))
            elif font.draws_pictures:
                self._drawing.curves.append(turned(Box(left, top, right, bottom), angle))
            else:
                face = face._replace(italic=True) if slanted else face
                end = x + (width if vertical else advance * width)
                self._last = Glyph(text, face, size, x, end, y, left, top, right, bottom, self._spaced, angle, vertical)
                glyphs.append(_cut_to(self._last, turned(clip, -angle)) if stretched else self._last)
                self._spaced = False

    def replace(self, start: int, actual: str) -> None:
        """Gives the glyphs from `start` on the text that the page declares for them."""
        glyphs = self._drawing.glyphs[start:]
        text = plain_forms("".join(c for c in actual.replace("\xad", "-") if is_readable(c) and c != "\u200b")).strip()
        drawn = "".join(glyph.text for glyph in glyphs)
        # Over a longer passage it is a description or the source of a formula, and the glyphs say more.
        is_cluster = len(glyphs) <= _LONGEST_CLUSTER and len(text) <= 3 * _LONGEST_CLUSTER and "\\" not in text
        if glyphs and text and text != drawn and (is_cluster or UNKNOWN in drawn or len(text) == 1):
            whole = glyphs[0] if len(glyphs) == 1 else merged(glyphs, text)
            whole.text, whole.face = styled(text, whole.face) if len(text) == 1 else (text, whole.face)
            self._drawing.glyphs[start:] = [whole]

    def _continue(self, unicode: int) -> None:
        """A further character of a ligature. Word lists each mathematical letter twice."""
        if self._last and 0 < unicode <= 0x10FFFF and is_readable(character := chr(unicode)):
            is_variation = "\ufe00" <= character <= "\ufe0f"
            if not is_variation and not (self._last.face.maths and unicode > 0x2000) and not character.isspace():
                self._last.text += plain_forms(character)


def _cut_to(glyph: Glyph, clip: Box) -> Glyph:
    glyph.ink_left, glyph.top, glyph.ink_right, glyph.bottom = clipped(glyph.ink, clip) or glyph.ink
    glyph.left, glyph.right = max(glyph.left, clip.left), min(glyph.right, clip.right)
    glyph.y = min(max(glyph.y, clip.top), clip.bottom)
    return glyph
