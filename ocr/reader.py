"""Reads one page by the cheapest method that is right."""

from collections.abc import Sequence
from dataclasses import replace

from ocr.blocks import Engine, Method, Page
from ocr.glyphs.sheets import read_sheet
from ocr.layout.pages import arrange
from ocr.pdf.annotations import annotated
from ocr.pdf.file import Pdf, upright_size
from ocr.pdf.pixels import forget_pictures
from ocr.pdf.trust import find_doubts
from ocr.scans.spreads import split_spread
from ocr.sheet import Sheet


def read_page(pdf: Pdf, number: int, engine: Engine, *, languages: Sequence[str] = (), threads: int = 1) -> Page:
    """`text` never runs OCR and `scan` always does; any other engine starts from what `auto` gives."""
    page = pdf.page(number)
    sheet = None if engine == "scan" else read_sheet(page)
    doubts = sheet and find_doubts(page, sheet)
    notice = ""
    if not sheet or doubts:
        # An honest page never pays for loading OpenCV.
        from ocr.scans.choosing import with_ocr, without_ocr
        from ocr.scans.networks import Networks
        from ocr.scans.sheets import Scanner

        scanner = Scanner(Networks(threads), languages)
        if not sheet or not doubts:
            scan = scanner.page(page)
        else:
            scan = without_ocr(page, sheet, doubts) if engine == "text" else with_ocr(page, sheet, doubts, scanner)
        if not scan.legible or any(line.scanned for line in scan.sheet.lines):
            forget_pictures()
        if not scan.legible:
            return Page(number, "unread", size=upright_size(page, 0), notice=scan.notice)
        sheet, notice = scan.sheet, scan.notice
    method = _method(sheet, engine)
    sheet = sheet if engine == "scan" else annotated(sheet, page)
    blocks = [
        block for half in (split_spread(sheet) if method == "scan" else [sheet]) for block in arrange(half, number)
    ]
    if engine == "text":
        blocks, method = [replace(block, method="text") for block in blocks], "text"
    return Page(number, method, tuple(blocks), upright_size(page, sheet.turn), sheet.turn, notice=notice)


def _method(sheet: Sheet, engine: Engine) -> Method:
    """That of most of the writing."""
    balance = sum(len(line.words) * (1 if line.scanned else -1) for line in sheet.lines)
    return "scan" if engine == "scan" or balance > 0 else "text"
