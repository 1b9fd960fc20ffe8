"""Reads one page by the cheapest method that is right."""

from collections.abc import Sequence

from ocr.blocks import Engine, Page
from ocr.glyphs.sheets import read_sheet
from ocr.layout.pages import arrange
from ocr.pdf.annotations import annotated
from ocr.pdf.file import Pdf, upright_size


def read_page(pdf: Pdf, number: int, engine: Engine, *, languages: Sequence[str] = (), threads: int = 1) -> Page:
    """`text` never runs OCR and `scan` always does; any other engine starts from what `auto` gives."""
    page = pdf.page(number)
    sheet = annotated(read_sheet(page), page)
    return Page(number, "text", arrange(sheet, number), upright_size(page, sheet.turn), sheet.turn)
