"""Looks, without OCR, for writing in the pictures and outlines of a page that has text of its own."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import pymupdf

from ocr.geometry import Box
from ocr.pdf.pixels import grey_pixels, turned_boxes
from ocr.scans.displays import TAG
from ocr.scans.graphics import without
from ocr.scans.ink import dark_on_light, marks, page_ink
from ocr.scans.lines import Index
from ocr.scans.networks import Pixels
from ocr.sheet import Line, Sheet, Word

_GLANCE_PIXELS = 900_000
_SHORTEST_ROW = 7
"""Letters. Ticks, labels and the grain of a photograph make shorter rows."""


def letters_in(page: pymupdf.Page, sheet: Sheet, box: Box) -> int:
    """About how many letters stand in rows there, across or down, beyond the sheet's own."""
    scale = min((_GLANCE_PIXELS / box.area) ** 0.5, 2.5)
    grey = grey_pixels(page, sheet.turn, scale, box)
    if min(grey.shape) < 8:
        return 0
    own = [
        Box(*((edge - start) * scale for edge, start in zip(line.box, box[:2] * 2, strict=True)))
        for line in sheet.lines
        if line.direction != "sideways"
    ]
    ink = without(page_ink(dark_on_light(grey)), own, 1)
    _, labels, found, _ = cv2.connectedComponentsWithStats(ink)
    _, _, widths, heights, areas = found.T
    lettered = (
        (np.maximum(widths, heights) >= 4) & (np.minimum(widths, heights) < 80) & (areas > 0.12 * widths * heights)
    )
    lettered &= np.maximum(widths, heights) < 12 * np.maximum(np.minimum(widths, heights), 3)
    lettered[0] = False
    if not lettered.any():
        return 0
    letters = lettered.astype(np.uint8)[labels]
    reach = round(0.9 * float(np.median(heights[lettered]))) | 1
    return max(_in_rows(letters, reach), _in_rows(np.ascontiguousarray(letters.T), reach))


def _in_rows(letters: Pixels, reach: int) -> int:
    rows = marks(cv2.dilate(letters, np.ones((1, reach), np.uint8)))
    count = 0.0
    for left, top, width, height, area in rows[(rows[:, 3] >= 5) & (rows[:, 2] > 4 * rows[:, 3])].tolist():
        if area > 0.3 * width * height:
            # Writing is crossed by a stroke about every half of its height; dashes and dots are not.
            strokes = np.count_nonzero(np.diff(letters[top : top + height, left : left + width], axis=1)) / height / 2
            count += strokes if strokes >= _SHORTEST_ROW else 0
    return round(count)


def uncovered(lines: Sequence[Line], by: Sequence[Line]) -> tuple[Line, ...]:
    """Without the lines that say again what others say in the same place."""
    index = Index([line.box for line in by])
    return tuple(
        line
        for line in lines
        if line.direction == "sideways"
        or sum(map(line.box.shared_area, index.touching(line.box))) < 0.4 * line.box.area
    )


def turned_line(line: Line, page: pymupdf.Page, turn: float, new_turn: float) -> Line:
    """Moved from one upright frame to another."""
    moved = turned_boxes(page, [line.box, *(word.box for word in line.words)], turn, new_turn)
    words = tuple(replace(word, box=box) for word, box in zip(line.words, moved[1:], strict=True))
    level = abs((new_turn - turn + 180) % 360 - 180) < 15
    return replace(line, words=words, box=moved[0], direction=line.direction if level else "sideways")


def with_formula(sheet: Sheet, box: Box) -> Sheet:
    """The picture in the box as an unread formula: in the line that runs up to it, or else displayed."""
    beside = [
        line
        for line in sheet.lines
        if line.direction == "ltr"
        and not line.display
        and line.box.overlap_y(box) > line.box.height / 2
        and line.box.overlap_x(box) > -line.size
    ]
    size = beside[0].size if beside else min(box.height, 10)
    words = sorted(
        [*(word for line in beside for word in line.words), Word("", box, size, "unread")],
        key=lambda word: word.box.left,
    )
    number = None if beside else _number_beside(sheet, box)
    line = Line(
        tuple(words),
        Box.around(word.box for word in words),
        size,
        display=not beside,
        tag=number.words[0].text[1:-1] if number else "",
    )
    lines = (*(other for other in sheet.lines if other not in beside and other is not number), line)
    return replace(sheet, lines=lines, pictures=tuple(picture for picture in sheet.pictures if picture != box))


def _number_beside(sheet: Sheet, box: Box) -> Line | None:
    after = [line for line in sheet.lines if line.box.left >= box.right and line.box.overlap_y(box) > 0]
    nearest = min(after, key=lambda line: line.box.left, default=None)
    return nearest if nearest and len(nearest.words) == 1 and TAG.fullmatch(nearest.words[0].text) else None
