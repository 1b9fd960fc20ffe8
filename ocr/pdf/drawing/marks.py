"""What a page draws: glyphs, and the boxes of everything else."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ocr.geometry import Box

UNKNOWN = "\ufffd"

Alphabet = Literal["", "cal", "scr", "bb", "frak", "sf"]
Point = tuple[float, float]
Matrix = tuple[float, float, float, float, float, float]


class Face(NamedTuple):
    """The look of one glyph. A mathematical italic letter is the plain letter in an italic `maths` face."""

    font: str = ""
    bold: bool = False
    italic: bool = False
    mono: bool = False
    maths: bool = False
    alphabet: Alphabet = ""


@dataclass(slots=True, eq=False)
class Glyph:
    """Positions are in the frame turned by `angle`, in which the glyph's line runs from left to right."""

    text: str
    face: Face
    size: float
    left: float
    right: float
    """With `left`, the room that the glyph takes on its line."""
    y: float
    """The baseline."""
    ink_left: float
    top: float
    ink_right: float
    bottom: float
    spaced: bool = False
    """A space character was drawn before it."""
    angle: int = 0
    """Degrees clockwise."""
    vertical: bool = False
    centred: bool = False
    """It is set about the axis of a formula, so its baseline is only an estimate."""

    @property
    def ink(self) -> Box:
        return Box(self.ink_left, self.top, self.ink_right, self.bottom)

    @property
    def centre_x(self) -> float:
        return (self.ink_left + self.ink_right) / 2

    @property
    def centre_y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Outline(NamedTuple):
    """A small filled path, which may be a symbol."""

    box: Box
    contours: list[list[Point]]


@dataclass(slots=True)
class Drawing:
    glyphs: list[Glyph] = field(default_factory=list)
    """In the order drawn, without spaces and without what is clipped away."""
    white: list[Glyph] = field(default_factory=list)
    invisible: list[Glyph] = field(default_factory=list)
    covers: list[tuple[int, Box]] = field(default_factory=list)
    """Opaque rectangles, each with the number of glyphs drawn before it."""
    rules: list[Box] = field(default_factory=list)
    white_rules: list[Box] = field(default_factory=list)
    shades: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    curves: list[Box] = field(default_factory=list)
    outlines: list[Outline] = field(default_factory=list)


def merged(glyphs: Iterable[Glyph], text: str) -> Glyph:
    """One glyph in the place of several, with the face and baseline of the first."""
    first, *others = glyphs
    whole = Glyph(text, first.face, first.size, first.left, first.right, first.y, *first.ink, first.spaced)
    whole.angle, whole.vertical, whole.centred = first.angle, first.vertical, first.centred
    for glyph in others:
        whole.left, whole.right = min(whole.left, glyph.left), max(whole.right, glyph.right)
        whole.ink_left, whole.ink_right = min(whole.ink_left, glyph.ink_left), max(whole.ink_right, glyph.ink_right)
        whole.top, whole.bottom = min(whole.top, glyph.top), max(whole.bottom, glyph.bottom)
    return whole


def turned(box: Box, angle: float) -> Box:
    """The bounds of a box after a clockwise turn about the origin."""
    if not angle:
        return box
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(x * cos - y * sin, x * sin + y * cos) for x in (box.left, box.right) for y in (box.top, box.bottom)]
    return bounds(corners)


def bounds(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
