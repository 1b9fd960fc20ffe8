import numpy as np
import pymupdf
import pytest
from PIL import ExifTags, Image

from ocr.errors import PdfError
from ocr.pdf.images import as_pdf
from tests.ocr.scanning import saved


def dark_corner(mode="L"):
    picture = Image.new("L", (80, 40), 255)
    picture.paste(0, (0, 0, 40, 20))
    return picture.convert(mode)


def shown(data):
    """Each page's grey levels, at one pixel for each of a screenshot's."""
    pixmaps = (page.get_pixmap(dpi=96, colorspace="gray") for page in pymupdf.open(stream=as_pdf(data)))
    return [np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width) for pixmap in pixmaps]


def dark_corners(data):
    return [(page[[5, 5, -5, -5], [5, -5, 5, -5]] < 100).tolist() for page in shown(data)]


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("PNG", "P"),
        ("JPEG", "RGB"),
        ("JPEG", "CMYK"),
        ("TIFF", "1"),
        ("WEBP", "RGB"),
        ("GIF", "L"),
        ("BMP", "RGB"),
        ("AVIF", "RGB"),
    ],
)
def test_every_format_shows_the_picture(kind, mode):
    assert dark_corners(saved(dark_corner(mode), kind)) == [[True, False, False, False]]


def test_sixteen_bits_are_scaled_not_clipped():
    levels = Image.fromarray(np.asarray(dark_corner(), np.uint16) * 200 + 3000)
    assert dark_corners(saved(levels)) == [[True, False, False, False]]


@pytest.mark.parametrize(
    ("ink", "dark"), [("black", [True, False, False, False]), ("white", [False, True, True, True])]
)
def test_a_transparent_picture_gets_a_backdrop_that_shows_it(ink, dark):
    picture = Image.new("RGBA", (80, 40))
    picture.paste(ink, (0, 0, 40, 20))
    assert dark_corners(saved(picture)) == [dark]


def test_a_camera_s_rotation_is_applied():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert dark_corners(saved(dark_corner(), "JPEG", exif=exif)) == [[False, True, False, False]]


def test_a_tiff_has_all_its_pages_and_an_animation_one():
    frames = {"save_all": True, "append_images": [dark_corner().rotate(180)]}
    assert dark_corners(saved(dark_corner(), "TIFF", **frames)) == [
        [True, False, False, False],
        [False, False, False, True],
    ]
    assert len(shown(saved(dark_corner(), "GIF", **frames))) == 1


def test_a_tall_screenshot_is_cut_between_its_lines():
    levels = np.full((5000, 800), 255, np.uint8)
    for top in range(10, 4980, 23):
        levels[top : top + 13, 40:760] = np.random.default_rng(top).integers(0, 200, (13, 720))
    pages = shown(saved(Image.fromarray(levels)))
    assert len(pages) > 2 and sum(map(len, pages)) == 5000
    assert all(page[[0, -1]].min() == 255 for page in pages)


def test_the_same_picture_gives_the_same_bytes():
    assert as_pdf(saved(dark_corner())) == as_pdf(saved(dark_corner()))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP", "AVIF"])
def test_a_cut_off_picture_is_refused(kind):
    data = saved(Image.effect_noise((80, 80), 60), kind)
    with pytest.raises(PdfError, match="damaged or cut off"):
        as_pdf(data[: len(data) * 2 // 3])


@pytest.mark.parametrize("side", [11_000, 14_000])
def test_an_absurdly_large_picture_is_refused(side):
    with pytest.raises(PdfError, match="million pixels"):
        as_pdf(saved(Image.new("1", (side, side))))
