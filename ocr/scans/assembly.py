"""Puts recognised words together with the formulas, rules and pictures around them."""

from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from ocr.geometry import Box
from ocr.scans import formulas, graphics, lines
from ocr.scans.cuts import Cut, spans_of
from ocr.scans.displays import take_displays
from ocr.scans.ink import mark_boxes, marks
from ocr.scans.networks import Networks, Pixels
from ocr.scans.recognition import Recognised
from ocr.scans.strips import Strip
from ocr.scans.words import Run, measure
from ocr.sheet import Line, Sheet

_MOST_STRAYS = 80
"""More are dirt or the grain of a picture."""


def assemble(found: Recognised, grey: Pixels, ink: Pixels, networks: Networks) -> Sheet:
    """In pixels."""
    every = [seen.word for run in found.runs or found.doubtful for seen in run.seen]
    em = float(median(word.size for word in every)) if every else max(grey.shape) / 80
    words = [seen.word.box for run in found.runs for seen in run.seen]
    unread = [strip.box for strip in found.illegible if strip.is_long]
    rules = graphics.find_rules(grey, ink, words + unread, em)
    runs = lines.settle_faces(lines.regroup(found.runs, rules))
    displays, runs = take_displays(runs, found.doubtful, ink, rules, em)
    taken = [display.box for display in displays]
    pictures = graphics.find_pictures(grey, ink, [run.box for run in runs] + unread + taken, rules, em)
    taken += pictures
    rules = [rule for rule in rules if not rule.is_centred_in_any(taken)]
    rest = graphics.without(ink, words + rules + taken + unread, 0.2 * em)
    strays = _strays(rest, grey, em, networks) if runs else []
    if (more := formulas.with_fractions(runs + strays, graphics.without(ink, taken, 0), em) if runs else []) != runs:
        runs = lines.regroup(more, rules)
    finished = lines.finish([formulas.with_inline_formulas(graphics.with_bullet(run, rest)) for run in runs])
    finished += [display.line(em) for display in displays]
    finished.sort(key=lambda line: (line.box.top, line.box.left))
    return Sheet(Box(0, 0, *grey.shape[::-1]), tuple(finished), tuple(rules), pictures=tuple(pictures))


def _strays(rest: Pixels, grey: Pixels, em: float, networks: Networks) -> list[Run]:
    """What the detector overlooks, such as a lone digit in a table or at the foot of the page."""
    joined = cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((1, round(0.6 * em) | 1), np.uint8))
    boxes = [box for box in mark_boxes(marks(joined)) if 0.5 * em < box.height < 1.3 * em and box.width > 0.15 * em]
    runs = []
    for box in boxes if len(boxes) <= _MOST_STRAYS else []:
        cut = Cut.of(Strip.along(box.grown(0.3 * em)), grey)
        reading = networks.read(cut.pixels)
        plain = reading.text.isascii() and any(map(str.isalnum, reading.text))
        if plain and reading.confidence > 0.97 and (run := measure(cut, spans_of(cut, reading), "ltr")):
            runs.append(run)
    return runs


def in_points(sheet: Sheet, scale: float, bounds: Box, turn: float) -> Sheet:
    def placed(box: Box) -> Box:
        left, top, right, bottom = (float(edge) / scale for edge in box)
        return Box(bounds.left + left, bounds.top + top, bounds.left + right, bounds.top + bottom)

    def line_placed(line: Line) -> Line:
        words = tuple(replace(word, box=placed(word.box), size=word.size / scale) for word in line.words)
        return replace(line, words=words, box=placed(line.box), size=line.size / scale)

    rules, pictures = (tuple(map(placed, boxes)) for boxes in (sheet.rules, sheet.pictures))
    return Sheet(bounds, tuple(map(line_placed, sheet.lines)), rules, pictures=pictures, turn=turn)
