"""Finds the formulas among scanned lines. OCR flattens them into nonsense, so they are marked as unread."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import cv2
import numpy as np

from ocr.geometry import Box
from ocr.scans.cuts import EAST_ASIAN
from ocr.scans.graphics import without
from ocr.scans.ink import mark_boxes, paint, window
from ocr.scans.lines import Index
from ocr.scans.networks import Pixels
from ocr.scans.words import Run, Seen
from ocr.sheet import Line, Word

_FUNCTIONS = (
    "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log exp lim max min sup inf det dim arg mod var cov"
)
_FUNCTION = re.compile(rf"(?:{'|'.join(_FUNCTIONS.split())})[a-z]?", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_α-ωΑ-Ω]{3,}|[α-ωά-ώ]{4,}")
_VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]", re.IGNORECASE)
_SHORT_WORDS = frozenset(
    "a an as at be by do if in is it no of on or so to we de la le et en un es im zu el se".split()
)
_OPERATOR = re.compile(r"[=<>+×÷±^\u2200-\u22ff→←↔⇒⇔↦]")
_SYMBOL = re.compile(r"[α-ωΑ-Ωϑϕϵµℏ\u2200-\u2211\u2213-\u2263\u2266-\u22ff]")
_VARIABLE = re.compile(r"[A-Za-zα-ωΑ-Ωµ∑∫∏√∞]")
TAG = re.compile(r"[(（]((?:[A-Z]\.?)?\d{1,3}(?:[.\-–]\d{1,3}){0,2}[a-z]?)[)）]")
_SURE = 0.85


@dataclass(frozen=True, slots=True)
class Display:
    box: Box
    tag: str = ""

    def line(self, size: float) -> Line:
        return Line((Word("", self.box, size, "unread"),), self.box, size, display=True, tag=self.tag, scanned=True)


def is_mathematical(run: Run) -> bool:
    text = run.text
    return not _is_prose(run) and bool(_VARIABLE.search(text) and (_OPERATOR.search(text) or _SYMBOL.search(text)))


def is_one_formula(runs: Sequence[Run]) -> bool:
    return any(map(is_mathematical, runs)) and not any(map(_is_prose, runs))


def take_displays(
    runs: Sequence[Run], doubtful: Sequence[Run], ink: Pixels, rules: Sequence[Box], em: float
) -> tuple[list[Display], list[Run]]:
    """The displayed formulas, and the runs that are not part of one."""
    everything = [part for run in (*runs, *doubtful) for part in _tag_apart(run)]
    prose = [run for run in everything if _is_prose(run)]
    text, walls = Index([run.box for run in prose]), Index([rule for rule in rules if rule.height > 3 * em])
    seeds = [run for run in everything if is_mathematical(run) and _stands_alone(run.box, text, em)]
    if not seeds:
        return [], list(runs)
    tags = [run for run in everything if TAG.fullmatch(run.text) and not _has_beside(run.box, everything, em)]
    long_rules = [
        rule for rule in rules if rule.height > 3 * em or not any(_is_bar(rule, seed.box, em) for seed in seeds)
    ]
    displays: list[Display] = []
    for box in _clusters(seeds, [run.box for run in (*prose, *tags)] + long_rules, ink, em):
        inside = [run for run in everything if box.holds_centre_of(run.box)]
        numbers = [tag for tag in tags if _numbers(tag.box, box, text)]
        in_cell = len(walls.touching(box._replace(left=box.left - 3 * em, right=box.right + 3 * em))) > 1
        if numbers or (not in_cell and _defeats_ocr(inside, box, ink, em)):
            displays += _numbered(box, numbers, ink, em)
            tags = [tag for tag in tags if tag not in numbers]
    used = {display.tag for display in displays}
    kept = []
    for run in runs:
        number = TAG.fullmatch(run.text)
        taken = any(display.box.holds_centre_of(run.box) for display in displays)
        if not taken and not (
            number and number[1] in used and run not in tags and not _has_beside(run.box, everything, em)
        ):
            kept.append(run)
    return displays, kept


def with_inline_formulas(run: Run) -> Run:
    """Only where a symbol proves the mathematics and the reading is sure to be wrong: a flat "p < 0.05" stays."""
    if run.direction != "ltr":
        return run
    seen: list[Seen] = []
    for is_word, group in groupby(run.seen, _is_word):
        tokens = list(group)
        text = "".join(each.word.text for each in tokens)
        proven = _SYMBOL.search(text) or (_OPERATOR.search(text) and _VARIABLE.search(text))
        if is_word or not proven or not any(_is_misread(each) for each in tokens):
            seen += tokens
            continue
        box = Box.around(each.word.box for each in tokens)
        stop = text[-1] if text[-1] in ".,;:" else ""
        seen.append(Seen(Word("", box.grown(0.15 * run.size), run.size, "unread", tokens[0].word.joined)))
        seen += [Seen(Word(stop, box._replace(left=box.right), run.size, joined=True))] if stop else []
    return replace(run, seen=tuple(seen))


def _is_misread(seen: Seen) -> bool:
    return (seen.scripted and not seen.word.joined and not seen.word.text[-1:].isdigit()) or seen.score < 0.6


def _letters_in_words(text: str) -> int:
    words = [word for word in _WORD.findall(EAST_ASIAN.sub(" ", text)) if _VOWEL.search(word)]
    spelt = [word for word in words if not _FUNCTION.fullmatch(word) and (word[1:].islower() or len(word) > 4)]
    return sum(map(len, spelt)) + 2 * len(EAST_ASIAN.findall(text))


def _is_word(seen: Seen) -> bool:
    bare = seen.word.text.strip(".,;:()[]\"'“”‘’")
    return bare.lower() in _SHORT_WORDS or _letters_in_words(bare) > len(bare) / 2 or bool(EAST_ASIAN.search(bare))


def _is_prose(run: Run) -> bool:
    words = [each.word.text for each in run.seen if _is_word(each) and not each.scripted and len(each.word.text) > 1]
    letters, total = sum(map(_letters_in_words, words)), len(run.text.replace(" ", ""))
    return letters > (0.5 if _OPERATOR.search(run.text) else 0.3) * total or letters > 22


def _tag_apart(run: Run) -> list[Run]:
    if len(run.seen) > 2 and TAG.fullmatch(run.seen[-1].word.text):
        formula, tag = Run.of(run.seen[:-1]), Run.of(run.seen[-1:])
        if tag.box.left - formula.box.right > 0.7 * run.size and is_mathematical(formula):
            return [formula, tag]
    return [run]


def _has_beside(box: Box, runs: Sequence[Run], em: float) -> bool:
    """Whether words follow closely, as they do the number of an item in a list."""
    after = Box(box.right + 0.1 * em, box.centre_y - 1, box.right + em, box.centre_y + 1)
    return any(after.shared_area(run.box) and run.box.left > box.left for run in runs)


def _stands_alone(box: Box, text: Index, em: float) -> bool:
    """Not the tail of a paragraph, which starts at the margin right under the line before."""
    above = text.touching(Box(box.left, box.top - 0.45 * em, box.left + em, box.top))
    return not any(abs(line.left - box.left) < 0.5 * em for line in above)


def _is_bar(rule: Box, seed: Box, em: float) -> bool:
    return rule.overlap_y(seed) > -0.6 * em and rule.overlap_x(seed) > -3 * em and rule.width < 4 * seed.width + 15 * em


def _clusters(seeds: Sequence[Run], others: Sequence[Box], ink: Pixels, em: float) -> Iterator[Box]:
    """The ink that hangs together with each seed: limits, fractions, tall brackets and further rows."""
    rest = without(ink, others, 0.12 * em)
    solid = rest.copy()
    for seed in seeds:
        paint(solid, seed.box)
    reach = np.ones((round(0.75 * em) | 1, round(2.2 * em) | 1), np.uint8)
    _, labels, found, _ = cv2.connectedComponentsWithStats(cv2.dilate(solid, reach))
    boxes = []
    for label in sorted({int(window(labels, seed.box).max(initial=0)) for seed in seeds} - {0}):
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
    if tag.overlap_y(formula) < 0.3 * tag.height:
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


def _defeats_ocr(runs: Sequence[Run], box: Box, ink: Pixels, em: float) -> bool:
    """Plain code and simple sums are read rightly, and a table of numbers has few operators."""
    seen = [each for run in runs for each in run.seen]
    mathematical = sum(len(run.text) for run in runs if is_mathematical(run))
    if mathematical < max(0.3 * sum(len(run.text) for run in runs), 3):
        return False
    hard = sum(each.scripted or each.score < _SURE or bool(_SYMBOL.search(each.word.text)) for each in seen)
    stacked = any(
        run.box.overlap_y(other.box) > 0.1 * em < abs(run.box.top - other.box.top) - 0.3 * em
        for run, other in pairwise(runs)
    )
    return hard > 0.12 * len(seen) or stacked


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
