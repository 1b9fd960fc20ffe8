"""A page as grey levels, at the resolution that suits OCR."""

import math
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from ocr.geometry import Box
from ocr.pdf.file import render, upright, upright_size

_USUAL_PIXELS = 2_200_000
_USUAL_SCALE = 150 / 72
_MOST_PIXELS = 20_000_000
_LONGEST_SIDE = 30_000
"""OpenCV warps nothing longer than 32,767 pixels."""
_MOST_ENLARGEMENT = 1.9
"""Beyond twice its size, MuPDF draws a picture's pixels as squares."""


def page_box(page: pymupdf.Page, turn: float = 0) -> Box:
    return Box(0, 0, *upright_size(page, turn))


def turned_boxes(page: pymupdf.Page, boxes: list[Box], turn: float, new_turn: float) -> list[Box]:
    matrix = ~upright(page, turn) * upright(page, new_turn)
    return [Box(*(pymupdf.Rect(box) * matrix)) for box in boxes]


def grey_pixels(page: pymupdf.Page, turn: float, scale: float, box: Box | None = None) -> NDArray[Any]:
    pixmap = render(page, turn, scale, box, grey=True)
    return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)


def is_ink_drawing(page: pymupdf.Page, turn: float, box: Box) -> bool:
    """A few dark marks on white, with no colour: unlike a logo or a photograph."""
    pixmap = render(page, turn, 2, box)
    if not pixmap.width * pixmap.height:
        return False
    red, green, blue = np.frombuffer(pixmap.samples, np.uint8).reshape(-1, 3).T.astype(np.int16)
    coloured = np.maximum(abs(red - green), abs(green - blue)) > 50
    return bool(coloured.mean() <= 0.01 < (green < 170).mean() < 0.25 and (green > 225).mean() > 0.6)


def forget_pictures() -> None:
    """MuPDF keeps up to 256 MB of decoded pictures, and a scan's is never drawn again."""
    pymupdf.TOOLS.store_shrink(100)


def scale_range(page: pymupdf.Page, box: Box) -> tuple[float, float]:
    """Pixels a point for reading this part of the page: the usual number, and the most that small print can use."""
    most = min(math.sqrt(_MOST_PIXELS / box.area), _LONGEST_SIDE / max(box.width, box.height))
    most = min(most, _MOST_ENLARGEMENT * _picture_scale(page, box))
    return min(max(math.sqrt(_USUAL_PIXELS / page_box(page).area), _USUAL_SCALE), most), most


def _picture_scale(page: pymupdf.Page, box: Box) -> float:
    """Of the finest pictures, where pictures fill the box."""
    covered, finest = 0.0, 0.0
    for picture in page.get_image_info():
        width, height = pymupdf.Rect(picture["bbox"]).width, pymupdf.Rect(picture["bbox"]).height
        if shared := Box(*(pymupdf.Rect(picture["bbox"]) * page.rotation_matrix)).shared_area(box):
            covered += shared
            finest = max(finest, math.sqrt(picture["width"] * picture["height"] / (width * height)))
    # A tiny picture stretched over the page is a tint, with the words drawn on top of it.
    return finest if covered > box.area / 2 and finest > 0.7 else math.inf


def without_text(page: pymupdf.Page) -> pymupdf.Document:
    """A copy of the one page with its pictures and drawings alone."""
    copy = pymupdf.open()
    copy.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False, annots=False, widgets=False)
    bare = copy[0]
    bare.add_redact_annot(bare.rect * bare.derotation_matrix)
    bare.apply_redactions(images=pymupdf.PDF_REDACT_IMAGE_NONE, graphics=pymupdf.PDF_REDACT_LINE_ART_NONE)
    return copy
