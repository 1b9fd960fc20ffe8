"""Opens a PDF and draws its pages."""

import re
from typing import Any

import pymupdf

from ocr.errors import OversizeError, PasswordError, PdfError
from ocr.geometry import Box
from ocr.text import one_line

MOST_PAGES = 50_000
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled", re.IGNORECASE)


class Pdf:
    def __init__(self, data: bytes, password: str | None = None) -> None:
        try:
            self._pdf: Any = pymupdf.open(stream=data, filetype="pdf")
        except pymupdf.FileDataError as error:
            raise PdfError("The PDF is damaged or cut off. Download it again.") from error
        self.locked = bool(self._pdf.needs_pass)
        if self.locked and not self._pdf.authenticate(password or ""):
            raise PasswordError("The PDF's password is wrong." if password else "The PDF is locked with a password.")
        self.page_count: int = self._pdf.page_count
        if not self.page_count:
            raise PdfError("The PDF has no pages: it is damaged or cut off. Download it again.")
        if self.page_count > MOST_PAGES:
            raise OversizeError(f"The PDF has over {MOST_PAGES:,} pages. Split it.")

    @property
    def title(self) -> str:
        """The declared title, unless it is only the name of the file that the PDF was made from."""
        title = one_line(self._pdf.metadata.get("title") or "")
        return "" if _FILE_NAME.search(title) else title

    @property
    def repaired(self) -> bool:
        return bool(self._pdf.is_repaired)

    def has_complained(self) -> bool:
        """Whether MuPDF has met damage, and carried on, since this was last asked."""
        return bool(pymupdf.TOOLS.mupdf_warnings(reset=True))

    def label(self, number: int) -> str:
        """The name that the PDF declares for a page, if it is short enough to be a page number."""
        label = one_line(self.page(number).get_label())
        return label if len(label) <= 12 else ""

    def page(self, number: int) -> pymupdf.Page:
        page: pymupdf.Page = self._pdf[number - 1]
        return page


def upright(page: pymupdf.Page, turn: float) -> pymupdf.Matrix:
    """From the page as a viewer shows it to the frame that boxes are given in."""
    matrix = pymupdf.Matrix(turn)
    turned = page.rect * matrix
    shifted: pymupdf.Matrix = matrix * pymupdf.Matrix(1, 0, 0, 1, -turned.x0, -turned.y0)
    return shifted


def upright_size(page: pymupdf.Page, turn: float) -> tuple[float, float]:
    turned = page.rect * pymupdf.Matrix(turn)
    return turned.width, turned.height


def render(page: pymupdf.Page, turn: float, scale: float, box: Box | None = None, *, grey: bool = False) -> Any:
    """A pixmap of the upright page, or of a box on it, at `scale` pixels a point."""
    matrix = upright(page, turn) * pymupdf.Matrix(scale, scale)
    area = pymupdf.Rect(box or (0, 0, *upright_size(page, turn))) * scale
    pixmap = pymupdf.Pixmap(pymupdf.csGRAY if grey else pymupdf.csRGB, area.irect, False)
    pixmap.clear_with(255)
    device = pymupdf.mupdf.fz_new_draw_device(pymupdf.mupdf.FzMatrix(), pixmap.this)
    pymupdf.mupdf.fz_run_page(page.this, device, pymupdf.mupdf.FzMatrix(*matrix), pymupdf.mupdf.FzCookie())
    pymupdf.mupdf.fz_close_device(device)
    return pixmap
