"""Finds what is not writing in the picture of a page: rules, pictures and bullets."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from ocr.geometry import Box
from ocr.scans.ink import mark_boxes, marks, paint, upright_rules, window
from ocr.scans.networks import Pixels
from ocr.scans.words import Run, Seen
from ocr.sheet import Word

_RULE_CONTRAST = 12
# In ems.
_SHORTEST_RULE = 2.2
_THICKEST_RULE = 0.4
_TALLER_THAN_LETTERS = 6
_SMALLEST_PICTURE = 4


def without(ink: Pixels, boxes: Sequence[Box], margin: float) -> Pixels:
    rest = ink.copy()
    for box in boxes:
        paint(rest, box.grown(margin), 0)
    return rest


def find_rules(grey: Pixels, ink: Pixels, words: Sequence[Box], em: float) -> list[Box]:
    # No letter is as tall as a rule between columns, which a word's box may well touch.
    walls = upright_rules(ink, _TALLER_THAN_LETTERS * em)
    rest = cv2.bitwise_or(without(ink, words, -0.05 * em), walls)
    length = max(round(_SHORTEST_RULE * em), 3) | 1
    rules = []
    for along, across in (((1, length), (3, 1)), ((length, 1), (1, 3))):
        # Thickened first, so that a rule that wavers or leans stays in one piece.
        thick = cv2.dilate(rest, np.ones(across, np.uint8))
        found = marks(cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones(along, np.uint8)))
        for box, area in zip(mark_boxes(found), found[:, 4].tolist(), strict=True):
            if (half := area / max(box.width, box.height) / 2 - 1) < _THICKEST_RULE * em / 2:
                half = min(max(half, 0.5), 0.08 * em)
                level = box._replace(top=box.centre_y - half, bottom=box.centre_y + half)
                rules.append(
                    level if along[0] == 1 else box._replace(left=box.centre_x - half, right=box.centre_x + half)
                )
    return [rule for rule in rules if _stands_out(rule, grey, em)]


def _stands_out(rule: Box, grey: Pixels, em: float) -> bool:
    """Between light letters on a dark panel, the panel itself looks like strokes."""
    own, around = window(grey, rule.grown(0.5)), window(grey, rule.grown(0.8 * em))
    if not own.size:
        return False
    darkest = own.min(axis=int(rule.height > rule.width))
    return bool(np.median(around) - np.median(darkest) > _RULE_CONTRAST)


def find_pictures(grey: Pixels, ink: Pixels, written: Sequence[Box], rules: Sequence[Box], em: float) -> list[Box]:
    step = max(round(em / 4), 1)
    size = (max(grey.shape[1] // step, 1), max(grey.shape[0] // step, 1))
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    # Dark and uneven, as a photograph is and a coloured panel is not.
    uneven = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 3
    drawn = (cv2.resize(ink * 255, size, interpolation=cv2.INTER_AREA) > 25) | (
        uneven & (small < 0.75 * np.percentile(small, 75))
    )
    across, down = size[0] / grey.shape[1], size[1] / grey.shape[0]
    known = [
        Box(box.left * across, box.top * down, box.right * across, box.bottom * down) for box in (*written, *rules)
    ]
    coarse = without(drawn.astype(np.uint8), known, 1.5)
    loose = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    # A photograph that hangs together with the page's frame or shadow comes free once the thin parts are gone.
    solid = cv2.morphologyEx(loose, cv2.MORPH_OPEN, np.ones((13, 13), np.uint8))
    pictures: list[Box] = []
    for found in (marks(loose), marks(solid)):
        large = (found[:, 2:4].min(axis=1) * step > _SMALLEST_PICTURE * em) & (
            found[:, 4] > 0.12 * found[:, 2] * found[:, 3]
        )
        boxes = [box for box in mark_boxes(found[large] / (across, down, across, down, 1)) if box not in pictures]
        pictures += [box for box in boxes if not _holds_text(box, written, rules, em)]
    return [
        box for box in pictures if not any(other.area > box.area and other.holds_centre_of(box) for other in pictures)
    ]


def _holds_text(box: Box, written: Sequence[Box], rules: Sequence[Box], em: float) -> bool:
    """As a frame, a shadow, a tinted panel or a shaded table does. A picture has at most short labels."""
    inside = [line for line in written if box.holds_centre_of(line)]
    long = [line for line in inside if max(line.width, line.height) > max(8 * em, 6 * min(line.width, line.height))]
    ruled = sum(rule.width > 0.8 * box.width and box.holds_centre_of(rule) for rule in rules)
    cells = Counter(
        round(line.centre_y / em) for line in written if line.overlap_y(box) > 0 and line.overlap_x(box) > -2 * em
    )
    rows = [count for count in cells.values() if count > 1]
    is_table = (ruled >= 3 and len(inside) >= ruled) or (
        len(rows) >= 3 and sum(rows) > 0.75 * cells.total() and len(rows) * 3 * em > box.height
    )
    return (
        is_table
        or len(long) > 5
        or sum(line.area for line in long) > 0.06 * box.area
        or sum(line.area for line in inside) > 0.35 * box.area
    )


def with_bullet(run: Run, rest: Pixels) -> Run:
    """The detector leaves out most bullets. `rest` is the ink that no word explains."""
    first, em = run.seen[0].word.box, run.size
    before = window(rest, Box(first.left - 2.5 * em, first.top - 0.1 * em, first.left, first.bottom + 0.1 * em))
    if run.direction != "ltr" or not before.any() or len(found := marks(np.ascontiguousarray(before))) != 1:
        return run
    left, top, width, height, area = found[0].tolist()
    is_dot = 0.2 * em < height < 0.65 * em and 0.75 < width / height < 1.33 and area > 0.65 * width * height
    if not is_dot or abs(top + height / 2 - 0.6 * em) > 0.2 * em:
        return run
    left += max(first.left - 2.5 * em, 0)
    return Run.of([Seen(Word("•", first._replace(left=left, right=left + width), em)), *run.seen])
