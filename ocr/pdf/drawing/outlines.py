"""Reads the outlines of paths and glyphs. The warning about the bindings in device.py holds here too."""

from typing import Any

from pymupdf import mupdf

from ocr.geometry import Box
from ocr.pdf.drawing.marks import Matrix
from ocr.pdf.drawing.paths import Contour

_BEZIER = [((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in (1 / 3, 2 / 3, 1)]
"""The weights of a curve's control points at each point kept."""


def listen(target: Any) -> None:
    for name in vars(type(target)):
        if switch := getattr(target, f"use_virtual_{name}", None):
            switch()


def matrix_of(matrix: Any) -> Matrix:
    return matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f


def box_of(rect: Any) -> Box:
    return Box(rect.x0, rect.y0, rect.x1, rect.y1)


class Walker(mupdf.FzPathWalker2):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        listen(self)

    def walk(self, path: Any, ctm: Any) -> list[Contour]:
        self._contours: list[Contour] = []
        self._ctm = matrix_of(ctm)
        mupdf.fz_walk_path(mupdf.FzPath(mupdf.ll_fz_keep_path(path)), self, self.m_internal)
        return [contour for contour in self._contours if len(contour.points) > 1]

    def moveto(self, _: Any, x: float, y: float) -> None:
        self._contours.append(Contour())
        self.lineto(_, x, y)

    def lineto(self, _: Any, x: float, y: float) -> None:
        a, b, c, d, e, f = self._ctm
        self._contours[-1].points.append((x * a + y * c + e, x * b + y * d + f))

    def curveto(self, _: Any, x1: float, y1: float, x2: float, y2: float, x: float, y: float) -> None:
        self._contours[-1].curved = True
        a, b, c, d, e, f = self._ctm
        points = self._contours[-1].points
        (x0, y0), *rest = points[-1], *((u * a + v * c + e, u * b + v * d + f) for u, v in ((x1, y1), (x2, y2), (x, y)))
        (x1, y1), (x2, y2), (x3, y3) = rest
        points += [(p * x0 + q * x1 + r * x2 + s * x3, p * y0 + q * y1 + r * y2 + s * y3) for p, q, r, s in _BEZIER]

    def closepath(self, _: Any) -> None:
        self._contours[-1].points.append(self._contours[-1].points[0])


def glyph_ink(font: Any, glyph: int) -> Box | None:
    """In ems, with y upwards. MuPDF's own bounds are often those of the whole font, except for Type 3."""
    identity = mupdf.FzMatrix()
    try:
        path = mupdf.fz_outline_glyph(font, glyph, identity)
        if path.m_internal:
            ink = box_of(mupdf.ll_fz_bound_path(path.m_internal, None, identity.internal()))
        else:
            ink = box_of(mupdf.fz_bound_glyph(font, glyph, identity))
    except mupdf.FzErrorBase:
        return None
    return ink if ink.width > 1e-3 else None


def glyph_contours(font: Any, glyph: int, size: float) -> list[Contour]:
    """With y downwards, as on the page."""
    try:
        path = mupdf.fz_outline_glyph(font, glyph, mupdf.FzMatrix())
    except mupdf.FzErrorBase:
        return []
    return Walker().walk(path.m_internal, mupdf.FzMatrix(size, 0, 0, -size, 0, 0)) if path.m_internal else []
