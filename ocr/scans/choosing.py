"""Decides how much of a page with doubtful text, pictures or outlines needs OCR, and does no more."""

from dataclasses import replace

import pymupdf

from ocr.geometry import Box
from ocr.pdf.pixels import without_text
from ocr.pdf.trust import Doubts
from ocr.scans import checking, regions
from ocr.scans.sheets import Scan, Scanner
from ocr.sheet import Sheet

NEEDS_OCR = (
    "The words are in a picture or in a font that does not name its letters. Read it with the engine auto or scan."
)

# Shares of characters that OCR reads otherwise.
_GOOD_OCR_LAYER = 0.005
_HONEST_FONT = 0.12
_NONSENSE = 0.6
# Letters that a picture must seem to hold.
_A_PASSAGE = 250
_A_FEW_WORDS = 20
_A_WORD = 7


def without_ocr(page: pymupdf.Page, sheet: Sheet, doubts: Doubts) -> Scan:
    if doubts.garbled or (doubts.sparse and not doubts.ocr_layer and _shows_more(page, sheet, doubts)):
        return Scan(replace(sheet, lines=()), NEEDS_OCR, legible=False)
    return Scan(checking.as_scanned(sheet) if doubts.ocr_layer else sheet)


def with_ocr(page: pymupdf.Page, sheet: Sheet, doubts: Doubts, scanner: Scanner) -> Scan:
    if (wrong := _share_wrong(page, sheet, doubts, scanner)) > (_GOOD_OCR_LAYER if doubts.ocr_layer else _HONEST_FONT):
        scan = scanner.page(page)
        if scan.legible or wrong > _NONSENSE:
            return scan
    if doubts.lost_letters:
        sheet = checking.mended(page, sheet, scanner.networks)
    if not sheet.lines:
        return scanner.page(page)
    if doubts.ocr_layer:
        sheet = checking.as_scanned(sheet)
    scan = Scan(sheet)
    for box in doubts.large_areas:
        letters = regions.letters_in(page, scan.sheet, box)
        if doubts.covered and letters > max(_A_FEW_WORDS, sheet.characters / 2):
            return _over_picture(page, sheet, scanner)
        if letters >= (_A_WORD if doubts.sparse and doubts.covered else _A_FEW_WORDS if doubts.sparse else _A_PASSAGE):
            scan = _with_area(page, scan, box, scanner)
    for box in doubts.small_pictures:
        if scanner.shows_formula(page, sheet.turn, box):
            scan = replace(scan, sheet=regions.with_formula(scan.sheet, box))
    return scan


def _shows_more(page: pymupdf.Page, sheet: Sheet, doubts: Doubts) -> bool:
    if sheet.lines and not doubts.covered:
        return False
    least = _A_FEW_WORDS if sheet.lines else 1
    return any(regions.letters_in(page, sheet, box) >= least for box in doubts.large_areas)


def _share_wrong(page: pymupdf.Page, sheet: Sheet, doubts: Doubts, scanner: Scanner) -> float:
    if doubts.mathematical:
        return _NONSENSE
    if doubts.garbled or doubts.unmapped or doubts.ocr_layer:
        return checking.disagreement(page, sheet, scanner.networks, unchecked=float(doubts.garbled))
    return 0


def _over_picture(page: pymupdf.Page, sheet: Sheet, scanner: Scanner) -> Scan:
    """A scan with a stamp or a watermark for text, which is kept out of OCR's way and put back afterwards."""
    with without_text(page) as bare:
        scan = scanner.page(bare[0])
    if not scan.sheet.lines:
        return Scan(sheet, scan.notice, scan.legible or sum(len(line.words) for line in sheet.lines) > _A_FEW_WORDS)
    own = [regions.turned_line(line, page, sheet.turn, scan.sheet.turn) for line in sheet.lines]
    lines = scan.sheet.lines + regions.uncovered(own, scan.sheet.lines)
    return replace(scan, sheet=replace(scan.sheet, lines=lines))


def _with_area(page: pymupdf.Page, so_far: Scan, box: Box, scanner: Scanner) -> Scan:
    sheet = so_far.sheet
    with without_text(page) as bare:
        scan = scanner.area(bare[0], sheet.turn, box)
    lines = regions.uncovered(scan.sheet.lines, sheet.lines)
    if not lines:
        return so_far if scan.legible else replace(so_far, notice=scan.notice)
    # What is mostly writing is no longer a figure, whose words would count as its labels.
    written = Box.around(line.box for line in lines)
    is_writing = sum(line.box.area for line in lines) > 0.2 * written.area
    pictures = tuple(
        picture for picture in sheet.pictures if not (is_writing and picture.shared_area(written) > 0.5 * written.area)
    )
    curves = tuple(curve for curve in sheet.curves if not (is_writing and written.holds_centre_of(curve)))
    rules = sheet.rules + (scan.sheet.rules if is_writing and pictures != sheet.pictures else ())
    return Scan(
        replace(sheet, lines=sheet.lines + lines, rules=rules, pictures=pictures, curves=curves),
        so_far.notice or scan.notice,
    )
