"""The pictures that the model sees. Its time goes on their tiles: one pass for each, and one for an overview."""

import asyncio
import io
import math
from dataclasses import dataclass

from PIL import Image, ImageOps, ImageStat

from ocr.blocks import Page
from ocr.geometry import Box
from ocr.vision.viewer import Render

_TILE = 512
_MOST_TILES_A_SIDE = 4
# On one tile a formula is often written twice, as the overview shows the very same picture again.
_FEWEST_COLUMNS = 2
_USUAL_PAGE_LENGTH = 842
# The lengths below are points on a page of the usual length.
_POINTS_A_TILE = 230
_MARGIN = 1.5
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

    async def crop(self, box: Box, *, closer: bool = False) -> bytes:
        """On the fewest tiles that read well or, if closer, on as many across as the model was trained with."""
        scale = min(_PIXELS_A_POINT / self._point, _MOST_TILES_A_SIDE * _TILE / max(box.width, box.height, 1))
        png = await self.render(self.page.turn, scale, box.grown(self._point))
        columns = _MOST_TILES_A_SIDE if closer else max(self._tiles(box.width), _FEWEST_COLUMNS)
        margin = round(_MARGIN * self._point * scale)
        return await asyncio.to_thread(lambda: self._encoded(_cut_out(png, margin), columns, self._tiles(box.height)))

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


def _cut_out(png: bytes, margin: int) -> Image.Image:
    """Black on white, with a blank margin: a wider crop would take in the words around it."""
    crop = ImageOps.autocontrast(Image.open(io.BytesIO(png)).convert("L"))
    return ImageOps.expand(ImageOps.invert(crop) if ImageStat.Stat(crop).median[0] < 128 else crop, margin, 255)
