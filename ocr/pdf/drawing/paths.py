"""Sorts the parts of a path into rules, shades and curves."""

from dataclasses import dataclass, field
from itertools import pairwise

from ocr.geometry import Box
from ocr.pdf.drawing.marks import Drawing, Outline, Point, bounds

THICKEST_RULE = 2.5
_LEVEL = 0.3
"""In points: the ends of a level or upright edge differ by less."""
_MOST_SYMBOL_POINTS = 400
_TALLEST_SYMBOL = 200


@dataclass(slots=True)
class Contour:
    points: list[Point] = field(default_factory=list)
    curved: bool = False

    def is_square(self) -> bool:
        """Whether every edge is level or upright."""
        edges = pairwise(self.points)
        return not self.curved and all(abs(a[0] - b[0]) < _LEVEL or abs(a[1] - b[1]) < _LEVEL for a, b in edges)


def clipped(box: Box, clip: Box) -> Box | None:
    left, top = max(box.left, clip.left), max(box.top, clip.top)
    right, bottom = min(box.right, clip.right), min(box.bottom, clip.bottom)
    return Box(left, top, right, bottom) if left <= right and top <= bottom else None


def add_rectangle(drawing: Drawing, box: Box) -> None:
    thin = min(box.width, box.height) < THICKEST_RULE
    (drawing.rules if thin else drawing.shades).append(box)


def add_fill(drawing: Drawing, contours: list[Contour], clip: Box) -> None:
    boxes = [bounds(contour.points) for contour in contours]
    if not boxes or not (whole := clipped(Box.around(boxes), clip)):
        return
    if not all(contour.is_square() and len(contour.points) <= 6 for contour in contours):
        thin = min(whole.width, whole.height) < THICKEST_RULE and not any(contour.curved for contour in contours)
        (drawing.rules if thin else drawing.curves).append(whole)
        if not thin and whole.height < _TALLEST_SYMBOL and sum(len(c.points) for c in contours) < _MOST_SYMBOL_POINTS:
            drawing.outlines.append(Outline(whole, [contour.points for contour in contours]))
    elif len(boxes) == 2 and _is_frame(*boxes):
        add_stroke(drawing, contours[:1], 0, clip)
    else:
        for box in boxes:
            if shown := clipped(box, clip):
                add_rectangle(drawing, shown)


def add_stroke(drawing: Drawing, contours: list[Contour], width: float, clip: Box) -> None:
    for contour in contours:
        if not contour.is_square():
            if shown := clipped(bounds(contour.points), clip):
                drawing.curves.append(shown)
            continue
        for ends in pairwise(contour.points):
            edge = bounds(ends)
            across, down = (0, width / 2) if edge.width > edge.height else (width / 2, 0)
            shown = clipped(Box(edge.left - across, edge.top - down, edge.right + across, edge.bottom + down), clip)
            if shown and ends[0] != ends[1]:
                (drawing.rules if width < 2 * THICKEST_RULE else drawing.shades).append(shown)


def _is_frame(outer: Box, inner: Box) -> bool:
    """A border drawn as a rectangle with a hole in it."""
    return all(abs(a - b) < THICKEST_RULE for a, b in zip(outer, inner, strict=True)) and outer.height > THICKEST_RULE
