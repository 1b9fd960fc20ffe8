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
_FORMULA_A_TILE = 230
_TABLE_A_TILE = 130  # any more, and the model skips columns
_MARGIN = 1.5
# Drawn any larger, a coarse scan comes out in square blocks, which the model misreads.
_PIXELS_A_POINT = 2.75
# Greys this near the paper's, as a share of the way to the darkest ink, are its grain.
_GRAIN = 0.12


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

    async def formula(self, box: Box, *, closer: bool) -> bytes:
        """On the fewest tiles that read well or, if closer, on as many across as the model was trained with."""
        columns, rows = self._tiles(box, _FORMULA_A_TILE)
        return await self._crop(box, _MOST_TILES_A_SIDE if closer else columns, rows)

    async def table(self, box: Box) -> bytes:
        return await self._crop(box, *self._tiles(box, _TABLE_A_TILE))

    async def _crop(self, box: Box, columns: int, rows: int) -> bytes:
        scale = min(_PIXELS_A_POINT / self._point, _MOST_TILES_A_SIDE * _TILE / max(box.width, box.height, 1))
        png = await self.render(self.page.turn, scale, box.grown(self._point))
        margin = round(_MARGIN * self._point * scale)
        return await asyncio.to_thread(lambda: self._encoded(_cut_out(png, margin), columns, rows))

    @property
    def _point(self) -> float:
        """A scan may declare one point for each of its pixels."""
        return max(max(self.page.size) / _USUAL_PAGE_LENGTH, 1)

    def _tiles(self, box: Box, points_a_tile: int) -> tuple[int, int]:
        columns, rows = (
            min(math.ceil(side / self._point / points_a_tile), _MOST_TILES_A_SIDE) for side in (box.width, box.height)
        )
        return max(columns, _FEWEST_COLUMNS), max(rows, 1)

    def _encoded(self, picture: Image.Image, columns: int, rows: int) -> bytes:
        if self.fits_tiles:  # stretched, not padded, as in the model's training
            picture = picture.resize((columns * _TILE, rows * _TILE), Image.Resampling.BICUBIC)
        png = io.BytesIO()
        picture.save(png, "PNG", compress_level=1)
        return png.getvalue()


def _cut_out(png: bytes, margin: int) -> Image.Image:
    """Black on white, with a blank margin: a wider crop would take in the words around it."""
    crop = Image.open(io.BytesIO(png)).convert("L")
    shades = ImageStat.Stat(crop)
    if shades.median[0] < sum(shades.extrema[0]) / 2:
        crop = ImageOps.invert(crop)
        shades = ImageStat.Stat(crop)
    ink = shades.extrema[0][0]
    contrast = max((shades.median[0] - ink) * (1 - _GRAIN), 1)
    whitened = crop.point([min(max(round(255 * (grey - ink) / contrast), 0), 255) for grey in range(256)])
    return ImageOps.expand(whitened, margin, 255)
