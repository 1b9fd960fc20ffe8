"""The picture of a page, or of a part of one, as a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np
import pymupdf

from ocr.geometry import Box
from ocr.pdf import tesseract
from ocr.pdf.pixels import grey_pixels, page_box, scale_range
from ocr.scans import formulas, graphics, lines
from ocr.scans.cuts import Cut, spans_of
from ocr.scans.displays import take_displays
from ocr.scans.ink import dark_on_light, letter_height, mark_boxes, marks, page_ink
from ocr.scans.languages import HOW_TO_INSTALL
from ocr.scans.networks import Networks, Pixels
from ocr.scans.orientation import Bearing, find_bearing, turned
from ocr.scans.recognition import Recognised, find_language, recognise, recognise_in
from ocr.scans.strips import Strip, find_strips
from ocr.scans.words import Run, measure
from ocr.sheet import Line, Sheet

_SMALL_PRINT = 9
"""Pixels of a small letter below which a finer rendering reads better."""
_MOST_STRAYS = 80
_UNREAD = f"The writing is in a script that no installed OCR engine reads, or is too unclear. For another script, {HOW_TO_INSTALL}."
_PARTLY_UNREAD = f"Some lines are left out: they are too unclear, or in a script that no installed OCR engine reads. For another script, {HOW_TO_INSTALL}."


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
        found, upside_down = self._recognise(strips, grey, bearing)
        turn = bearing.turn
        if upside_down:
            turn = turn % 360 - 180
            grey, strips = turned(grey, strips, 180)
            found, _ = self._recognise(strips, grey, bearing)
        return self._scan(found, grey, scale, page_box(page, turn), turn)

    def area(self, page: pymupdf.Page, turn: float, box: Box) -> Scan:
        """A part of a page that is upright already."""
        grey, strips, scale = self._look(page, turn, box)
        grey, strips = turned(grey, strips, 0)
        return self._scan(self._recognise(strips, grey, Bearing(squeeze=0.9))[0], grey, scale, box, turn)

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
        if 0 < letters < _SMALL_PRINT and (gain := min(most / scale, 1.5 * _SMALL_PRINT / letters)) > 1.2:
            scale, letters = scale * gain, letters * gain
            grey = grey_pixels(page, turn, scale, box)
        grey = dark_on_light(grey)
        return grey, find_strips(grey, letters, self.networks) if np.ptp(grey) > 12 else [], scale

    def _recognise(self, strips: Sequence[Strip], grey: Pixels, bearing: Bearing) -> tuple[Recognised, bool]:
        """And whether the page turns out to be upside down."""
        chosen = [name for name in self.languages if name in tesseract.installed_languages()]
        foreign = None if bearing.legible or not strips else find_language(strips, grey)
        if foreign and foreign[1]:
            return Recognised(illegible=list(strips)), True
        if chosen or foreign:
            return recognise_in(chosen or (foreign[0] if foreign else []), strips, grey), False
        found = recognise(strips, grey, self.networks, bearing)
        if (
            bearing.legible
            and found.lacks_much
            and (foreign := find_language(found.illegible, grey))
            and not foreign[1]
        ):
            if found.illegible_share > 0.3:
                return recognise_in(foreign[0], strips, grey), False
            rest = recognise_in(foreign[0], found.illegible, grey)
            return Recognised(found.runs + rest.runs, rest.illegible), False
        return found, False

    def _scan(self, found: Recognised, grey: Pixels, scale: float, bounds: Box, turn: float) -> Scan:
        notice = self._missing_languages()
        if (
            found.lacks_much
            and found.illegible_share > 0.8
            and not (len(found.illegible) <= 3 and formulas.is_one_formula(found.doubtful))
        ):
            return Scan(Sheet(bounds, (), turn=turn), notice or _UNREAD, legible=False)
        sheet = self._sheet(found, grey)
        found.drop_illegible_in([*sheet.pictures, *(line.box for line in sheet.lines if line.display)])
        return Scan(_in_points(sheet, scale, bounds, turn), notice or (_PARTLY_UNREAD if found.lacks_much else ""))

    def _missing_languages(self) -> str:
        missing = ", ".join(name for name in self.languages if name not in tesseract.installed_languages())
        return missing and f"The chosen OCR language is not installed ({missing}). To use it, {HOW_TO_INSTALL}."

    def _sheet(self, found: Recognised, grey: Pixels) -> Sheet:
        """In pixels."""
        ink = page_ink(grey)
        every = [seen.word for run in found.runs or found.doubtful for seen in run.seen]
        em = float(median(word.size for word in every)) if every else max(grey.shape) / 80
        words = [seen.word.box for run in found.runs for seen in run.seen]
        rules = graphics.find_rules(ink, words + [strip.box for strip in found.illegible], em)
        runs = lines.regroup(found.runs, rules)
        displays, runs = take_displays(runs, found.doubtful, ink, rules, em)
        taken = [display.box for display in displays]
        pictures = graphics.find_pictures(grey, ink, [run.box for run in runs] + taken, rules, em)
        taken += pictures
        rules = [rule for rule in rules if not any(box.holds_centre_of(rule) for box in taken)]
        rest = graphics.without(ink, words + rules + taken + [strip.box for strip in found.illegible], 0.2 * em)
        if runs:
            runs += self._strays(rest, grey, em)
            runs = lines.regroup(formulas.with_fractions(runs, graphics.without(ink, taken, 0), em), rules)
        finished = lines.finish([formulas.with_inline_formulas(graphics.with_bullet(run, rest)) for run in runs])
        finished += [display.line(em) for display in displays]
        finished.sort(key=lambda line: (line.box.top, line.box.left))
        return Sheet(Box(0, 0, *grey.shape[::-1]), tuple(finished), tuple(rules), pictures=tuple(pictures))

    def _strays(self, rest: Pixels, grey: Pixels, em: float) -> list[Run]:
        """What the detector overlooks, such as a lone digit in a table or at the foot of the page."""
        joined = cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((1, round(0.6 * em) | 1), np.uint8))
        boxes = [box for box in mark_boxes(marks(joined)) if 0.5 * em < box.height < 1.3 * em and box.width > 0.15 * em]
        runs = []
        for box in boxes if len(boxes) <= _MOST_STRAYS else []:
            cut = Cut.of(Strip.along(box.grown(0.3 * em)), grey)
            reading = self.networks.read(cut.pixels)
            plain = reading.text.isascii() and any(map(str.isalnum, reading.text))
            if plain and reading.confidence > 0.97 and (run := measure(cut, spans_of(cut, reading), "ltr")):
                runs.append(run)
        return runs


def _in_points(sheet: Sheet, scale: float, bounds: Box, turn: float) -> Sheet:
    def placed(box: Box) -> Box:
        left, top, right, bottom = (float(edge) / scale for edge in box)
        return Box(bounds.left + left, bounds.top + top, bounds.left + right, bounds.top + bottom)

    def line_placed(line: Line) -> Line:
        words = tuple(replace(word, box=placed(word.box), size=word.size / scale) for word in line.words)
        return replace(line, words=words, box=placed(line.box), size=line.size / scale)

    rules, pictures = (tuple(map(placed, boxes)) for boxes in (sheet.rules, sheet.pictures))
    return Sheet(bounds, tuple(map(line_placed, sheet.lines)), rules, pictures=pictures, turn=turn)
