"""Makes lines of the detector's runs, which break at wide spaces and now and then leap a gutter."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np
from shapely import STRtree, linestrings
from shapely import box as rectangle

from ocr.geometry import Box
from ocr.scans.words import Run, Seen
from ocr.sheet import Line

# In ems.
_NARROWEST_GUTTER = 0.55
_STRETCHED_SPACE = 1.15
_WIDEST_SPACE = 2.6
_ALIGNED = 0.3

_MARKER = re.compile(r"\W|[(\[]?(?:[\d.]{1,6}|[A-Za-z]|[ivx]{1,4})[.)\]、]|[\d.]{1,6}|[A-Z]")
"""What stands before the gap in an item of a list."""
_SAME_SIZE = 1.13
_BOLD = 1.27
# In letters.
_EVEN_LINE = 8
_EVEN_PASSAGE = 14


class Index:
    """Finds the boxes that touch a box."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._boxes = boxes
        self._tree = STRtree(rectangle(*np.array(boxes, float).reshape(-1, 4).T))

    def numbers(self, box: Box) -> list[int]:
        return sorted(self._tree.query(linestrings((box[:2], box[2:]))).tolist()) if self._boxes else []

    def touching(self, box: Box) -> list[Box]:
        return [self._boxes[number] for number in self.numbers(box)]


def regroup(runs: Sequence[Run], rules: Sequence[Box]) -> list[Run]:
    level = [run for run in runs if run.direction in ("ltr", "rtl")]
    words = Index([seen.word.box for run in level for seen in run.seen])
    walls = Index([rule for rule in rules if rule.height > rule.width])
    ends = {run.seen[-1].word.box for run in level}
    lines = [part for row in _rows(level) for part in _split(row, words, walls, ends)]
    return lines + [run for run in runs if run.direction not in ("ltr", "rtl")]


def _rows(runs: Sequence[Run]) -> Iterator[Run]:
    """Chains the runs that continue each other."""
    runs = sorted(runs, key=lambda run: run.box.left)
    index, taken = Index([run.box for run in runs]), set[int]()
    for first in range(len(runs)):
        chain: list[Run] = []
        number: int | None = first
        while number is not None and number not in taken:
            taken.add(number)
            chain.append(run := runs[number])
            end = max((seen.word.box for seen in run.seen), key=lambda box: box.right)
            ahead = end._replace(left=end.right, right=end.right + _WIDEST_SPACE * run.size)
            number = next((n for n in index.numbers(ahead) if n not in taken and _continues(end, run, runs[n])), None)
        if chain:
            longest = max(chain, key=lambda run: run.box.width)
            ordered = chain[::-1] if longest.direction == "rtl" else chain
            yield replace(Run.of([seen for run in ordered for seen in run.seen], longest.direction), size=longest.size)


def _continues(end: Box, run: Run, other: Run) -> bool:
    start = min((seen.word.box for seen in other.seen), key=lambda box: box.left)
    # A note in the margin is in smaller type, but a few letters are measured only roughly.
    most = 1.3 if min(len(run.text), len(other.text)) > 3 else 1.6
    alike = max(run.size, other.size) < most * min(run.size, other.size)
    return (
        alike and start.left > end.right - 0.6 * run.size and end.overlap_y(start) > 0.6 * min(end.height, start.height)
    )


def _split(row: Run, words: Index, walls: Index, ends: set[Box]) -> Iterator[Run]:
    gaps = [_between(before.word.box, after.word.box) for before, after in pairwise(row.seen)]
    usual = median(gap.width for gap in gaps) if len(gaps) > 2 else 0
    start = 0
    for end, gap in enumerate(gaps, 1):
        # How many lines must line up to prove a gutter: the more like a space the gap is, the more.
        if gap.width > _STRETCHED_SPACE * row.size:
            proof = 4.0
        elif end == start + 1 and _MARKER.fullmatch(row.seen[start].word.text):
            proof = math.inf
        else:
            proof = 5 if gap.width > 1.3 * usual or row.seen[end - 1].word.box in ends else 8
        if _parts_lines(gap, row.size, words, walls, proof):
            yield Run.of(row.seen[start:end], row.direction)
            start = end
    yield Run.of(row.seen[start:], row.direction) if start else row


def _between(one: Box, other: Box) -> Box:
    left = min(one.right, other.right)
    return Box(left, max(one.top, other.top), max(one.left, other.left, left), max(one.bottom, other.bottom))


def _parts_lines(gap: Box, em: float, words: Index, walls: Index, proof: float) -> bool:
    if gap.width > _WIDEST_SPACE * em or walls.touching(gap._replace(top=gap.centre_y, bottom=gap.centre_y)):
        return True
    # A stretched space has the paragraph's other lines above or below it.
    around = Box(gap.left + 0.4 * em, gap.top - em, gap.right - 0.4 * em, gap.bottom + em)
    if gap.width > _STRETCHED_SPACE * em and not words.touching(around):
        return True
    return gap.width > _NARROWEST_GUTTER * em and _aligned_beside(gap, em, words) >= proof


def _aligned_beside(gap: Box, em: float, words: Index) -> int:
    """How many lines start or end at the white channel that runs up and down from the gap."""
    most = 0
    for edge, inwards in ((gap.right, -1), (gap.left, 1)):
        left, right = sorted((edge + inwards * _ALIGNED * em, edge + inwards * _NARROWEST_GUTTER * em))
        channel = Box(left, gap.top - 10 * em, right, gap.bottom + 10 * em)
        blocks = words.touching(channel)
        top = max((box.bottom for box in blocks if box.centre_y < gap.top), default=channel.top)
        bottom = min((box.top for box in blocks if box.centre_y > gap.bottom), default=channel.bottom)
        beside = Box(edge - _ALIGNED * em, top, edge + _ALIGNED * em, bottom)
        most = max(most, sum(top < box.centre_y < bottom for box in words.touching(beside)))
    return most


def steady_sizes(sizes: Sequence[float], weights: Sequence[int]) -> list[float]:
    """Each measured size replaced by the commonest one near it, so that noise makes no headings."""
    measured, weight = np.log(np.maximum(sizes, 0.1)), np.array(weights)
    steady, open_ = measured.copy(), np.ones(len(sizes), bool)
    # A short line is measured on few letters.
    reach = np.log(_SAME_SIZE) * np.where(weight < 8, 1.8, 1)
    while open_.any():
        bins = np.round((measured - measured.min()) / 0.02).astype(int)
        support = np.convolve(np.bincount(bins[open_], weight[open_] + 1), [1, 2, 3, 2, 1])[2:-2]
        peak = measured[open_][support[bins[open_]].argmax()]
        near = open_ & (np.abs(measured - peak) <= reach)
        steady[near], open_ = peak, open_ & ~near
    return list(np.exp(steady).tolist())


def settle_faces(runs: Sequence[Run]) -> list[Run]:
    """A few letters fall on a grid by chance, so a face is a typewriter's only if many near each other do."""
    long = [run for run in runs if _is_even(run) and _letters(run) >= _EVEN_LINE]
    index = Index([run.box for run in long])

    def is_typed(run: Run) -> bool:
        near = index.numbers(run.box.grown(4 * run.size)) if _is_even(run) else []
        return sum(_letters(long[number]) for number in near) >= _EVEN_PASSAGE

    return [_with_face(run, mono=is_typed(run)) if any(seen.word.mono for seen in run.seen) else run for run in runs]


def _is_even(run: Run) -> bool:
    return sum(len(seen.word.text) + 1 for seen in run.seen if seen.word.mono) > 0.6 * len(run.text)


def _letters(run: Run) -> int:
    """Digits prove nothing, being of one width in any face."""
    return sum(map(str.isalpha, run.text))


def _with_face(run: Run, *, mono: bool) -> Run:
    """In a typewriter's face a space is a whole cell, however far a bracket stands from its letter."""
    settled, reached = [], -math.inf
    for seen in run.seen:
        word = seen.word
        touches = mono and word.text[0] in "([" and word.box.left - reached < 0.1 * run.size
        settled.append(replace(seen, word=replace(word, mono=mono, joined=word.joined or touches)))
        reached = word.box.right
    return replace(run, seen=tuple(settled))


def finish(runs: Sequence[Run]) -> list[Line]:
    if not runs:
        return []
    sizes = steady_sizes([run.size for run in runs], [len(run.text) for run in runs])
    weights = [seen.stroke / run.size for run in runs for seen in run.seen if seen.stroke]
    strokes = [seen.stroke for run in runs for seen in run.seen if seen.stroke]
    # Blur thickens small print, so a bold stroke must be wide both for its size and for the page.
    usual_weight, usual_stroke = (median(weights), median(strokes)) if strokes else (1, 1)
    return [
        _line(run, size, _BOLD * max(usual_weight * run.size * 0.9, usual_stroke))
        for run, size in zip(runs, sizes, strict=True)
    ]


def _line(run: Run, size: float, bold_stroke: float) -> Line:
    bold = len(run.text) > 3 and _mostly_over(run.seen, bold_stroke)
    words = tuple(replace(seen.word, size=size, bold=bold) for seen in run.seen)
    return Line(words, run.box, size, run.direction, scanned=True)


def _mostly_over(seen: Sequence[Seen], stroke: float) -> bool:
    return sum(len(each.word.text) * (1 if each.stroke > stroke else -3) for each in seen) > 0
