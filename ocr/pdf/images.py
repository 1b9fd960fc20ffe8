"""Wraps a picture file as a PDF, so that it is read as any scan is."""

import io
import warnings
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pymupdf
from PIL import ExifTags, Image, ImageOps, ImageSequence

from ocr.errors import OversizeError, PdfError

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP", "AVIF")
_MOST_PIXELS = 120_000_000
_TOO_LARGE = f"The picture has over {_MOST_PIXELS // 10**6} million pixels. Scale it down or cut it into parts."
_LONGEST_SIDE = 500_000
_MOST_FRAMES, _MOST_PIXELS_IN_ALL = 1000, 5_000_000_000
_POINTS_A_SCREEN_PIXEL = 0.75
# Cameras declare no useful resolution, so a picture's shorter side is held to that of a large sheet of paper.
_WIDEST_PAGE = 842
_LEAST_SCANNER_DPI = 100
_TALLEST_PAGE = 2.4
"""Times its width; a telephone's screen is just under it."""
_NARROW_WINDOW = 800


def as_pdf(data: bytes) -> bytes:
    """One page for each page of a TIFF, and for any other picture its first frame. A very tall one makes several."""
    pdf = pymupdf.open()
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            _check_size(picture)
            for frame in _frames(picture):
                frame.load()
                _add_frame(pdf, frame, data)
    except Image.DecompressionBombError as error:
        raise OversizeError(_TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        raise PdfError("The picture is damaged or cut off. Save or download it again.") from error
    wrapped: bytes = pdf.tobytes(no_new_id=True)
    return wrapped


def _frames(picture: Image.Image) -> Iterable[Image.Image]:
    return ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]


def _check_size(picture: Image.Image) -> None:
    """From the headers alone, before anything is unpacked."""
    pixels = 0
    for count, frame in enumerate(_frames(picture), 1):
        pixels += frame.width * frame.height
        if frame.width * frame.height > _MOST_PIXELS:
            raise OversizeError(_TOO_LARGE)
        if max(frame.size) > _LONGEST_SIDE:
            raise OversizeError(f"The picture is over {_LONGEST_SIDE:,} pixels long. Cut it into parts.")
        if count > _MOST_FRAMES or pixels > _MOST_PIXELS_IN_ALL:
            raise OversizeError(
                f"The TIFF has over {_MOST_FRAMES:,} pages or {_MOST_PIXELS_IN_ALL // 10**9} billion pixels. "
                "Split it, or save it as a PDF."
            )


def _add_frame(pdf: pymupdf.Document, frame: Image.Image, original: bytes) -> None:
    turned = frame.getexif().get(ExifTags.Base.Orientation, 1) != 1
    shown = ImageOps.exif_transpose(frame) if turned else frame
    width, height = _page_size(shown)
    is_tall = shown.height > _TALLEST_PAGE * max(shown.width, _NARROW_WINDOW)
    if frame.format == "JPEG" and frame.mode in ("L", "RGB") and not turned and not is_tall:
        _add_page(pdf, width, height, original)
        return
    shown = _opaque(shown)
    for top, bottom in pairwise(_page_breaks(shown) if is_tall else (0, shown.height)):
        packed = io.BytesIO()
        shown.crop((0, top, shown.width, bottom)).save(packed, "PNG", compress_level=1, icc_profile=None)
        _add_page(pdf, width, height * (bottom - top) / shown.height, packed.getvalue())


def _page_breaks(picture: Image.Image) -> list[int]:
    """Rows that part a stitched screenshot into page shapes, each in the middle of the emptiest band near it."""
    grey = np.asarray(picture.convert("L"))
    # Borders and side bars run straight down, so only writing differs from the row above.
    change = np.pad(np.count_nonzero(grey[1:] >> 4 != grey[:-1] >> 4, axis=1), (1, 0))
    busy = sum(np.convolve(change, np.ones(rows) / rows, "same") * weight for rows, weight in ((5, 100), (31, 1)))
    width = max(picture.width, _NARROW_WINDOW)
    breaks = [0]
    while picture.height - breaks[-1] > 1.8 * width:
        first = breaks[-1] + round(1.1 * width)
        breaks.append(first + int(np.argmin(np.asarray(busy)[first : first + width // 2])))
    return [*breaks, picture.height]


def _add_page(pdf: pymupdf.Document, width: float, height: float, stream: bytes) -> None:
    page = pdf.new_page(width=width, height=height)
    xref = page.insert_image(page.rect, stream=stream, keep_proportion=False)
    if pdf.xref_get_key(xref, "Filter")[0] == "null":
        # Packed now, or a long TIFF would lie in memory as raw pixels.
        pdf.update_stream(xref, pdf.xref_stream(xref))


def _page_size(picture: Image.Image) -> tuple[float, float]:
    across, down = (float(dpi) for dpi in picture.info.get("dpi", (0, 0)))
    # A fax has pixels that are twice as tall as they are wide.
    height = picture.height * (across / down if down > 0 and 0.4 < across / down < 2.5 else 1)
    scale = 72 / across if _LEAST_SCANNER_DPI <= across <= 1200 else _POINTS_A_SCREEN_PIXEL
    scale = min(scale, _WIDEST_PAGE / min(picture.width, height))
    return max(picture.width * scale, 1), max(height * scale, 1)


def _opaque(picture: Image.Image) -> Image.Image:
    """In eight bits or one, with nothing transparent."""
    if picture.mode.startswith(("I", "F")):
        levels = picture.convert("F")
        brightest = max(levels.getextrema()[1], 1e-6)
        return levels.point(lambda level: level * (255 / brightest)).convert("L")  # type: ignore[operator]
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        return Image.alpha_composite(Image.new("RGBA", picture.size, _backdrop(picture)), picture).convert("RGB")
    return picture if picture.mode in ("1", "L", "RGB") else picture.convert("RGB")


def _backdrop(picture: Image.Image) -> str:
    """Black only behind a drawing that would vanish on white."""
    shades = picture.convert("L").histogram(picture.getchannel("A"))
    return "black" if sum(shades[200:]) > 0.98 * sum(shades) > 0 else "white"
