"""The picture of a page, or of a part of one, as a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import pymupdf

from ocr.geometry import Box
from ocr.pdf import tesseract
from ocr.pdf.pixels import forget_pictures, grey_pixels, page_box, scale_range
from ocr.scans import formulas
from ocr.scans.assembly import assemble, in_points
from ocr.scans.ink import dark_on_light, letter_height, page_ink
from ocr.scans.languages import HOW_TO_INSTALL
from ocr.scans.networks import Networks, Pixels
from ocr.scans.orientation import Bearing, find_bearing, turned
from ocr.scans.parting import part_strips
from ocr.scans.recognition import Recognised, recognise, recognise_page
from ocr.scans.strips import Strip, find_strips
from ocr.sheet import Sheet

_SMALL_PRINT = 11
"""Pixels of a small letter below which a finer rendering reads better."""
_WHY = f"too unclear, or in a script that no installed OCR engine reads. For another script, {HOW_TO_INSTALL}."
_UNREAD = f"The writing is {_WHY}"
_PARTLY_UNREAD = f"Some lines are left out: they are {_WHY}"


@dataclass(frozen=True, slots=True)
class Scan:
    sheet: Sheet
    notice: str = ""
    legible: bool = True


@dataclass(frozen=True, slots=True)
class Scanner:
    networks: Networks
    languages: Sequence[str] = ()

    def page(self, page: pymupdf.Page) -> Scan:
        """Turned upright."""
        grey, strips, scale = self._look(page, 0, page_box(page))
        bearing = find_bearing(strips, grey, self.networks)
        grey, strips = turned(grey, strips, bearing.turn)
        ink = page_ink(grey)
        strips = part_strips(strips, grey, ink)
        found, upside_down = recognise_page(strips, grey, self.networks, bearing, self.languages)
        turn = bearing.turn
        if upside_down:
            turn = turn % 360 - 180
            grey, strips = turned(grey, strips, 180)
            ink = page_ink(grey)
            found, _ = recognise_page(strips, grey, self.networks, bearing, self.languages)
        return self._scan(found, grey, ink, scale, page_box(page, turn), turn)

    def area(self, page: pymupdf.Page, turn: float, box: Box) -> Scan:
        """A part of a page that is upright already."""
        grey, strips, scale = self._look(page, turn, box)
        grey, strips = turned(grey, strips, 0)
        ink = page_ink(grey)
        found, _ = recognise_page(
            part_strips(strips, grey, ink), grey, self.networks, Bearing(squeeze=0.9), self.languages
        )
        return self._scan(found, grey, ink, scale, box, turn)

    def shows_formula(self, page: pymupdf.Page, turn: float, box: Box) -> bool:
        grey = cv2.copyMakeBorder(grey_pixels(page, turn, 2, box), 16, 16, 16, 16, cv2.BORDER_CONSTANT, value=(255,))
        grey, strips = turned(grey, find_strips(grey, 0, self.networks), 0)
        found = recognise(strips, grey, self.networks, Bearing())
        return formulas.is_one_formula(found.runs + found.doubtful)

    def _look(self, page: pymupdf.Page, turn: float, box: Box) -> tuple[Pixels, list[Strip], float]:
        scale, most = scale_range(page, page_box(page) if turn else box)
        grey = grey_pixels(page, turn, scale, box)
        if min(grey.shape) < 8:
            return np.full((8, 8), 255, np.uint8), [], scale
        letters = letter_height(page_ink(dark_on_light(grey)))
        if 0 < letters < _SMALL_PRINT and (gain := min(most / scale, 1.3 * _SMALL_PRINT / letters)) > 1.2:
            scale, letters = scale * gain, letters * gain
            grey = grey_pixels(page, turn, scale, box)
        forget_pictures()
        grey = dark_on_light(grey)
        return grey, find_strips(grey, letters, self.networks) if np.ptp(grey) > 12 else [], scale

    def _scan(self, found: Recognised, grey: Pixels, ink: Pixels, scale: float, bounds: Box, turn: float) -> Scan:
        notice = self._missing_languages()
        if (
            found.lacks_much
            and found.illegible_share > 0.8
            and not (sum(strip.is_long for strip in found.illegible) <= 3 and formulas.is_one_formula(found.doubtful))
        ):
            return Scan(Sheet(bounds, (), turn=turn), notice or _UNREAD, legible=False)
        sheet = assemble(found, grey, ink, self.networks)
        found.drop_illegible_in([*sheet.pictures, *(line.box for line in sheet.lines if line.display)])
        return Scan(in_points(sheet, scale, bounds, turn), notice or (_PARTLY_UNREAD if found.lacks_much else ""))

    def _missing_languages(self) -> str:
        missing = ", ".join(name for name in self.languages if name not in tesseract.installed_languages())
        return missing and f"The chosen OCR language is not installed ({missing}). To use it, {HOW_TO_INSTALL}."
