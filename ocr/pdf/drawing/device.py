"""Records what a page draws, through a MuPDF device.

These bindings are unsafe. A callback's arguments die when it returns, and `.internal()` points into its owner, which
must have a name for as long as the pointer is in use.
"""

import ctypes
import struct
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from ocr.errors import OversizeError
from ocr.geometry import Box
from ocr.pdf.drawing.fonts import Font
from ocr.pdf.drawing.marks import Drawing, Glyph
from ocr.pdf.drawing.outlines import Walker, box_of, listen, matrix_of
from ocr.pdf.drawing.paths import THICKEST_RULE, add_fill, add_rectangle, add_stroke, clipped
from ocr.pdf.drawing.spans import Frame, SpanWriter
from ocr.pdf.file import upright, upright_size

_TEXT_ITEM = struct.Struct("fffiii")
"""`fz_text_item`: x, y, advance, glyph, Unicode, character code."""
_WHITE = 0.97
_FONTS_KEPT = 96
_MOST_GLYPHS = 300_000
_NOWHERE = Box(-1e6, -1e6, -1e6, -1e6)

_fonts: dict[int, Font] = {}
"""By address, which cannot be reused while the entry holds its font."""


class _Clip(NamedTuple):
    box: Box
    exact: bool = True
    """The box is the clip itself, not only its bounds."""


def read_drawing(page: pymupdf.Page, turn: float = 0) -> Drawing:
    """The page's contents and annotations, without its form fields."""
    matrix = upright(page, turn)
    device = _Recorder(page.parent, Box(0, 0, *upright_size(page, turn)))
    for run in (mupdf.fz_run_page_contents, mupdf.fz_run_page_annots):
        run(page.this, device, mupdf.FzMatrix(*matrix_of(matrix)), device.cookie)
    mupdf.fz_close_device(device)
    if device.glyphs_met > _MOST_GLYPHS:
        raise OversizeError(f"It has over {_MOST_GLYPHS:,} characters, the most that is read from one page.")
    return device.drawing


def _unit_square(ctm: Any) -> Box:
    a, b, c, d, e, f = matrix_of(ctm)
    return Box(
        e + min(a, 0) + min(c, 0), f + min(b, 0) + min(d, 0), e + max(a, 0) + max(c, 0), f + max(b, 0) + max(d, 0)
    )


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self, document: Any, bounds: Box) -> None:
        super().__init__()
        listen(self)
        self.drawing = Drawing()
        self.cookie, self.glyphs_met = mupdf.FzCookie(), 0
        self._white = Drawing(rules=self.drawing.white_rules)
        self._document = document
        self._spans = SpanWriter(self.drawing)
        self._walker = Walker()
        self._clips = [_Clip(bounds)]
        self._opaque = [True]
        self._marked: list[tuple[int, str | None]] = []
        self._unseen = 0
        """The depth in masks and pattern cells, whose contents are not marks on the page."""
        self._rgb, self._rendering = mupdf.FzColorspace(mupdf.FzColorspace.Fixed_RGB), mupdf.FzColorParams()

    def fill_text(self, _: Any, text: Any, ctm: Any, space: Any, colour: Any, alpha: float, *__: Any) -> None:
        glyphs = self._add_text(text, ctm)
        if not alpha:
            self.drawing.invisible += glyphs
        elif self._is_white(space, colour):
            self.drawing.white += glyphs

    def stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, *paint: Any) -> None:
        self.fill_text(_, text, ctm, *paint)

    def ignore_text(self, _: Any, text: Any, ctm: Any) -> None:
        self.drawing.invisible += self._add_text(text, ctm)

    def clip_text(self, _: Any, text: Any, ctm: Any, *__: Any) -> None:
        self.ignore_text(_, text, ctm)
        self._push_clip(None)

    def clip_stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, *__: Any) -> None:
        self.clip_text(_, text, ctm)

    def begin_metatext(self, _: Any, kind: int, text: str | None) -> None:
        self._marked.append((len(self.drawing.glyphs), text if kind == mupdf.FZ_METATEXT_ACTUALTEXT else None))

    def end_metatext(self, _: Any) -> None:
        start, text = self._marked.pop() if self._marked else (0, None)
        if text:
            self._spans.replace(start, text)

    def fill_path(self, _: Any, path: Any, odd: int, ctm: Any, space: Any, colour: Any, alpha: float, *__: Any) -> None:
        if self._unseen or not alpha:
            return
        clip, white = self._clips[-1], self._is_white(space, colour)
        if not mupdf.ll_fz_path_is_rect(path, ctm):
            if not white:
                add_fill(self.drawing, self._walker.walk(path, ctm), clip.box)
        elif box := clipped(box_of(mupdf.ll_fz_bound_path(path, None, ctm)), clip.box):
            if alpha == 1 and clip.exact and self._opaque[-1] and self.drawing.glyphs:
                self.drawing.covers.append((len(self.drawing.glyphs), box))
            add_rectangle(self._white if white else self.drawing, box)

    def stroke_path(
        self, _: Any, path: Any, stroke: Any, ctm: Any, space: Any, colour: Any, alpha: float, *__: Any
    ) -> None:
        if alpha and not self._unseen:
            drawing = self._white if self._is_white(space, colour) else self.drawing
            width = stroke.linewidth * mupdf.ll_fz_matrix_expansion(ctm)
            add_stroke(drawing, self._walker.walk(path, ctm), width, self._clips[-1].box)

    def fill_image(self, _: Any, image: Any, ctm: Any, *__: Any) -> None:
        if not self._unseen and (box := clipped(_unit_square(ctm), self._clips[-1].box)):
            # dvips draws its rules as images of one pixel.
            is_rule = min(box.width, box.height) < THICKEST_RULE and min(image.w, image.h) == 1
            (self.drawing.rules if is_rule else self.drawing.pictures).append(box)

    def fill_image_mask(self, _: Any, image: Any, ctm: Any, *__: Any) -> None:
        self.fill_image(_, image, ctm)

    def fill_shade(self, _: Any, shade: Any, ctm: Any, *__: Any) -> None:
        self._add_pattern(box_of(mupdf.ll_fz_bound_shade(shade, ctm)))

    def clip_path(self, _: Any, path: Any, odd: int, ctm: Any, *__: Any) -> None:
        self._push_clip(
            box_of(mupdf.ll_fz_bound_path(path, None, ctm)), exact=bool(mupdf.ll_fz_path_is_rect(path, ctm))
        )

    def clip_stroke_path(self, _: Any, path: Any, stroke: Any, ctm: Any, *__: Any) -> None:
        self._push_clip(box_of(mupdf.ll_fz_bound_path(path, stroke, ctm)))

    def clip_image_mask(self, _: Any, image: Any, ctm: Any, *__: Any) -> None:
        self._push_clip(_unit_square(ctm))

    def pop_clip(self, _: Any) -> None:
        if len(self._clips) > 1:
            self._clips.pop()

    def begin_mask(self, *_: Any) -> None:
        self._unseen += 1

    def end_mask(self, *_: Any) -> None:
        self._unseen -= 1
        self._push_clip(None)

    def begin_tile(self, *_: Any) -> int:
        self._add_pattern(self._clips[-1].box)
        self._unseen += 1
        return 0

    def end_tile(self, _: Any) -> None:
        self._unseen -= 1

    def begin_group(self, _: Any, area: Any, space: Any, alone: int, knockout: int, blend: int, alpha: float) -> None:
        self._opaque.append(self._opaque[-1] and alpha == 1 and blend == mupdf.FZ_BLEND_NORMAL)

    def end_group(self, _: Any) -> None:
        self._opaque.pop()

    def _add_pattern(self, box: Box) -> None:
        if not self._unseen and (shown := clipped(box, self._clips[-1].box)):
            (self.drawing.shades if self._clips[-1].exact else self.drawing.curves).append(shown)

    def _push_clip(self, box: Box | None, *, exact: bool = False) -> None:
        outer = self._clips[-1]
        self._clips.append(_Clip(clipped(box or outer.box, outer.box) or _NOWHERE, exact and outer.exact))

    def _is_white(self, space: Any, colour: Any) -> bool:
        if not space:
            return False
        rgb = mupdf.ll_fz_convert_color(space, colour, self._rgb.m_internal, None, self._rendering.internal())
        return bool(min(rgb[:3]) > _WHITE)

    def _add_text(self, text: Any, ctm: Any) -> list[Glyph]:
        start, span, page_matrix = len(self.drawing.glyphs), text.head, matrix_of(ctm)
        while span and not self._unseen:
            self.glyphs_met += span.len
            if self.glyphs_met > _MOST_GLYPHS:
                self.cookie.set_abort()
            elif span.len:
                items = _TEXT_ITEM.iter_unpack(ctypes.string_at(int(span.items.this), span.len * _TEXT_ITEM.size))
                frame = Frame.of(matrix_of(span.trm), page_matrix, vertical=bool(span.wmode))
                self._spans.add(items, self._font(span.font, frame.width), frame, self._clips[-1].box)
            span = span.next
        return self.drawing.glyphs[start:]

    def _font(self, font: Any, points: float) -> Font:
        address = int(font.this)
        if address not in _fonts:
            if len(_fonts) >= _FONTS_KEPT:
                del _fonts[next(iter(_fonts))]
            _fonts[address] = Font(mupdf.FzFont(mupdf.ll_fz_keep_font(font)), font.name, self._document, points)
        return _fonts[address]
