"""The pictures that the model sees. Its time goes on their tiles: one pass for each, and one for an overview."""

import asyncio
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PIL import Image, ImageOps, ImageStat

from ocr.blocks import Page
from ocr.geometry import Box
from ocr.vision.viewer import Render

_TILE = 512
_MOST_TILES_A_SIDE = 4
_USUAL_PAGE_LENGTH = 842
# The lengths below are points on a page of the usual length.
_POINTS_A_TILE = 230
_MARGIN = 3
_TALLEST_IN_STACK = 34
_STACK_HEIGHT = 170
_MOST_IN_STACK = 6
# Drawn larger than the tiles need, as they stretch a formula upwards.
_PIXELS_A_POINT = 5


@dataclass(frozen=True, slots=True)
class Camera:
    page: Page
    render: Render
    fits_tiles: bool

    async def whole_page(self) -> bytes:
        scale = _MOST_TILES_A_SIDE * _TILE / max(self.page.size)
        png = await self.render(self.page.turn, scale, None)
        columns, rows = (max(round(side * scale / _TILE), 1) for side in self.page.size)
        return await asyncio.to_thread(lambda: self._encoded(Image.open(io.BytesIO(png)), columns, rows))

    async def crops(self, boxes: Sequence[Box], *, closer: bool = False) -> bytes:
        """The boxes one under another, on the fewest tiles that read well or, if closer, on more."""
        width, height = max(box.width for box in boxes), sum(box.height for box in boxes)
        scale = min(_PIXELS_A_POINT / self._point, _MOST_TILES_A_SIDE * _TILE / max(width, height, 1))
        pngs = [await self.render(self.page.turn, scale, box.grown(self._point)) for box in boxes]
        # A lone line on one tile is often written twice, since the overview shows the same picture again.
        fewest_columns = _MOST_TILES_A_SIDE if closer else 1 if len(boxes) > 1 else 2
        columns, rows = max(self._tiles(width), fewest_columns), self._tiles(height)
        margin = round(_MARGIN * self._point * scale)
        return await asyncio.to_thread(lambda: self._encoded(_stacked(pngs, margin), columns, rows))

    def stacks(self, boxes: Sequence[Box]) -> Iterator[list[Box]]:
        """Formulas of one line can share a picture, which then costs hardly more than one of them alone."""
        stack: list[Box] = []
        for box in sorted(boxes, key=lambda box: box.width):
            if not self.fits_tiles or box.height > _TALLEST_IN_STACK * self._point:
                yield [box]
                continue
            if len(stack) == _MOST_IN_STACK or sum(b.height for b in [*stack, box]) > _STACK_HEIGHT * self._point:
                yield stack
                stack = []
            stack.append(box)
        if stack:
            yield stack

    @property
    def _point(self) -> float:
        """A scan may declare one point for each of its pixels."""
        return max(max(self.page.size) / _USUAL_PAGE_LENGTH, 1)

    def _tiles(self, length: float) -> int:
        return min(max(math.ceil(length / self._point / _POINTS_A_TILE), 1), _MOST_TILES_A_SIDE)

    def _encoded(self, picture: Image.Image, columns: int, rows: int) -> bytes:
        if self.fits_tiles:  # stretched, not padded, as in the model's training
            picture = picture.resize((columns * _TILE, rows * _TILE), Image.Resampling.LANCZOS)
        png = io.BytesIO()
        picture.save(png, "PNG", compress_level=1)
        return png.getvalue()


def _stacked(pngs: Sequence[bytes], margin: int) -> Image.Image:
    crops = [ImageOps.expand(_black_on_white(png), margin, 255) for png in pngs]
    stack = Image.new("L", (max(crop.width for crop in crops), sum(crop.height for crop in crops)), 255)
    top = 0
    for crop in crops:
        stack.paste(crop, (0, top))
        top += crop.height
    return stack


def _black_on_white(png: bytes) -> Image.Image:
    crop = ImageOps.autocontrast(Image.open(io.BytesIO(png)).convert("L"))
    return ImageOps.invert(crop) if ImageStat.Stat(crop).median[0] < 128 else crop
