"""Finds the displayed formulas of a scan, and the boxes that crop them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from ocr.geometry import Box
from ocr.scans.formulas import could_be_mathematical, is_hard, is_mathematical, is_prose
from ocr.scans.graphics import without
from ocr.scans.ink import mark_boxes, paint, window
from ocr.scans.lines import Index
from ocr.scans.networks import Pixels
from ocr.scans.words import Run
from ocr.sheet import Line, Word

TAG = re.compile(r"[(（]((?:[A-Z]\.?)?\d{1,3}(?:[.\-–]\d{1,3}){0,2}[a-z]?)[)）]")
_CODE = re.compile(r"[_;]$|==|\w_\w|\w\.[a-z]{2}")


@dataclass(frozen=True, slots=True)
class Display:
    box: Box
    tag: str = ""

    def line(self, size: float) -> Line:
        return Line((Word("", self.box, size, "unread"),), self.box, size, display=True, tag=self.tag, scanned=True)


def take_displays(
    runs: Sequence[Run], doubtful: Sequence[Run], ink: Pixels, rules: Sequence[Box], em: float
) -> tuple[list[Display], list[Run]]:
    """The displayed formulas, and the runs that are not part of one."""
    everything = [part for run in (*runs, *doubtful) for part in _tag_apart(run)]
    text = Index([run.box for run in everything if is_prose(run)])
    seeds = [run.box for run in everything if _is_seed(run) and _stands_alone(run.box, text, em)]
    if not seeds:
        return [], list(runs)
    written = Index([run.box for run in everything])
    tags = [run for run in everything if TAG.fullmatch(run.text) and not _starts_an_item(run.box, written, em)]
    ruling = Index(rules)
    found = []
    for box in _clusters(seeds, _fences(everything, seeds, rules, em) + [tag.box for tag in tags], ink, em):
        numbers = [tag for tag in tags if _numbers(tag.box, box, text)]
        tags = [tag for tag in tags if tag not in numbers]
        inside = [everything[number] for number in written.numbers(box) if box.holds_centre_of(everything[number].box)]
        if numbers or (not _is_in_table(box, ruling, em) and _is_mostly_mathematical(inside)):
            found.append((box, numbers, inside))
    # On a page without one formula that defeats OCR, "x = 5" is a line of code or a plain sum, and is read rightly.
    if not any(numbers or _defeats_ocr(inside, em) for _, numbers, inside in found):
        return [], list(runs)
    found = [each for each in found if each[1] or not any(_CODE.search(run.text) for run in each[2])]
    displays = [display for box, numbers, _ in found for display in _numbered(box, numbers, ink, em)]
    taken = Index([display.box for display in displays] + [tag.box for _, numbers, _ in found for tag in numbers])
    parts = [part for run in runs for part in _tag_apart(run)]
    return displays, [run for run in parts if not run.box.is_centred_in_any(taken.touching(run.box))]


def _is_seed(run: Run) -> bool:
    return is_mathematical(run) or could_be_mathematical(run)


def _fences(runs: Sequence[Run], seeds: Sequence[Box], rules: Sequence[Box], em: float) -> list[Box]:
    """What stops a formula: prose, but for a word or two right beside it, and rules that are not its bars."""
    near = Index(
        [seed._replace(left=seed.left - 0.8 * em, right=seed.right + 0.8 * em).grown(-0.1 * em) for seed in seeds]
    )
    prose = [
        run.box
        for run in runs
        if is_prose(run) and (len(run.seen) > 2 or run.box.width > 7 * em or not near.touching(run.box))
    ]
    return prose + [
        rule for rule in rules if rule.height > 6 * em or not any(_is_bar(rule, seed, em) for seed in seeds)
    ]


def _tag_apart(run: Run) -> list[Run]:
    if len(run.seen) > 2 and TAG.fullmatch(run.seen[-1].word.text):
        formula, tag = Run.of(run.seen[:-1]), Run.of(run.seen[-1:])
        if tag.box.left - formula.box.right > 0.7 * run.size and is_mathematical(formula):
            return [formula, tag]
    return [run]


def _starts_an_item(box: Box, written: Index, em: float) -> bool:
    """Whether words follow closely, as they do the number of an item in a list."""
    after = Box(box.right + 0.1 * em, box.centre_y, box.right + 0.9 * em, box.centre_y)
    return any(other.left > box.left for other in written.touching(after))


def _stands_alone(box: Box, text: Index, em: float) -> bool:
    """Not the tail of a paragraph, which starts at the margin right under the line before."""
    above = text.touching(Box(box.left, box.top - 0.45 * em, box.left + em, box.top))
    return not any(abs(line.left - box.left) < 0.5 * em for line in above)


def _is_bar(rule: Box, seed: Box, em: float) -> bool:
    return rule.overlap_y(seed) > -0.6 * em and rule.overlap_x(seed) > -3 * em and rule.width < 4 * seed.width + 15 * em


def _clusters(seeds: Sequence[Box], others: Sequence[Box], ink: Pixels, em: float) -> Iterator[Box]:
    """The ink that hangs together with each seed: limits, fractions, tall brackets and further rows."""
    rest = without(ink, others, 0.12 * em)
    solid = rest.copy()
    for seed in seeds:
        paint(solid, seed)
    reach = np.ones((round(0.75 * em) | 1, round(2.2 * em) | 1), np.uint8)
    _, labels, found, _ = cv2.connectedComponentsWithStats(cv2.dilate(solid, reach))
    boxes = []
    for label in sorted({int(window(labels, seed).max(initial=0)) for seed in seeds} - {0}):
        rough = mark_boxes(found[label : label + 1])[0]
        left, top, width, height = cv2.boundingRect(window(rest, rough) & (window(labels, rough) == label))
        if width:
            boxes.append(Box(rough.left + left, rough.top + top, rough.left + left + width, rough.top + top + height))
    yield from _side_by_side(boxes, others, em)


def _side_by_side(boxes: Sequence[Box], others: Sequence[Box], em: float) -> list[Box]:
    """Joins the parts of a row that a wide space sets apart, unless text lies between or they are in two columns."""
    rows: list[Box] = []
    text = Index(others)
    for box in sorted(boxes):
        for number, row in enumerate(rows):
            both = Box.around((row, box))
            level = row.overlap_y(box) > 0.5 * min(row.height, box.height)
            gap = Box(min(row.right, box.left), both.top - 4 * em, box.left, both.bottom + 4 * em)
            spanned = any(line.left < gap.left and line.right > gap.right for line in text.touching(gap))
            if level and (gap.width <= 0 or (gap.width < 6 * em and spanned)):
                rows[number] = both
                break
        else:
            rows.append(box)
    return rows


def _numbers(tag: Box, formula: Box, text: Index) -> bool:
    """Whether the tag stands beside the formula in the same column: a line of text near them reaches over both."""
    if tag.overlap_y(formula) < -0.4 * tag.height:
        return False
    between = Box(min(tag.right, formula.right), tag.centre_y, max(tag.left, formula.left), tag.centre_y)
    if text.touching(between):
        return False
    near = text.touching(between._replace(top=formula.top - 12 * tag.height, bottom=formula.bottom + 12 * tag.height))
    return (
        not near
        or any(line.overlap_x(tag) > -2 * tag.height and line.overlap_x(formula) > 0 for line in near)
        or tag.left > max(line.right for line in near)
    )


def _is_in_table(box: Box, ruling: Index, em: float) -> bool:
    """Between upright rules, or against a level one that is longer than any bar of its own."""
    beside = ruling.touching(box._replace(left=box.left - 3 * em, right=box.right + 3 * em))
    walls = [rule for rule in beside if rule.height > 3 * em and not box.holds_centre_of(rule)]
    return len(walls) > 1 or any(
        rule.width > max(box.width - em, 12 * em) and abs(rule.centre_y - box.centre_y) > box.height / 2 - 0.5 * em
        for rule in ruling.touching(box.grown(0.6 * em))
    )


def _is_mostly_mathematical(runs: Sequence[Run]) -> bool:
    """A table of numbers has few operators."""
    mathematical = sum(len(run.text) for run in runs if _is_seed(run))
    return mathematical >= max(0.25 * sum(len(run.text) for run in runs), 3)


def _defeats_ocr(runs: Sequence[Run], em: float) -> bool:
    seen = [each for run in runs for each in run.seen]
    staggered = any(
        one.box.overlap_y(other.box) > 0.1 * em and abs(one.box.centre_y - other.box.centre_y) > 0.4 * em
        for one, other in pairwise(runs)
    )
    return staggered or sum(map(is_hard, seen)) > 0.12 * len(seen)


def _numbered(box: Box, tags: Sequence[Run], ink: Pixels, em: float) -> Iterator[Display]:
    """One formula for each number, parted at the emptiest row between two numbers."""
    tags = sorted(tags, key=lambda tag: tag.box.top)
    edges = [box.top - 0.2 * em]
    for upper, lower in pairwise(tags):
        rows = window(ink, box._replace(top=upper.box.centre_y, bottom=lower.box.centre_y)).sum(axis=1)
        emptiest = np.flatnonzero(rows == rows.min()) if len(rows) else [0]
        edges.append(upper.box.centre_y + float(emptiest[min(len(emptiest) - 1, round(0.15 * em))]))
    edges.append(box.bottom + 0.2 * em)
    names = [tag.text[1:-1] for tag in tags] or [""]
    for (top, bottom), name in zip(pairwise(edges), names, strict=True):
        yield Display(Box(box.left - 0.2 * em, top, box.right + 0.2 * em, bottom), name)
