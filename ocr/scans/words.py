"""Measures the words of a cut: their boxes, their size, and the marks that stand off the baseline."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from ocr.geometry import Box
from ocr.scans.cuts import EAST_ASIAN, Cut, Span
from ocr.scans.ink import percentile
from ocr.scans.networks import Pixels
from ocr.scans.pitch import in_cells
from ocr.sheet import Word, spaced_text
from ocr.text import one_line

Direction = Literal["ltr", "rtl", "vertical", "sideways"]

# Heights in ems.
_CAPITAL = 0.69
_SMALL_LETTER = 0.47
_IDEOGRAPH = 0.92
_TALL = re.compile(r"[A-ZÀ-ÞА-ЯΑ-Ω0-9bdfhiklбйфάέήίόύώδθλ]")
_SHORT = re.compile(r"[a-zа-яα-ω]")
_LAST_DIGITS = re.compile(r"(?<=\S)\d{1,3}(?=[.,;:]?$)")
_CLOSING = re.compile(r"[;:!?,.]+[\"'”’]?")
_QUOTES = frozenset("\"'“”‘’")
_OLD_STYLE_ZERO = re.compile(r"(?<![^\W\d])\d[\do,]*(?:o[\d,]*)(?![^\W\d])")


@dataclass(frozen=True, slots=True)
class Seen:
    """A word, with what the picture says about it."""

    word: Word
    score: float = 1
    scripted: bool = False
    """It has a subscript or a superscript."""
    stroke: float = 0
    """The width of its strokes."""


@dataclass(frozen=True)
class Run:
    """Words along one baseline."""

    seen: tuple[Seen, ...]
    box: Box
    size: float
    direction: Direction = "ltr"

    @classmethod
    def of(cls, seen: Sequence[Seen], direction: Direction = "ltr") -> "Run":
        size = max(seen, key=lambda each: len(each.word.text)).word.size
        return cls(tuple(seen), Box.around(each.word.box for each in seen), size, direction)

    @property
    def is_code(self) -> bool:
        return all(each.word.mono for each in self.seen)

    @cached_property
    def text(self) -> str:
        return spaced_text(each.word for each in self.seen)


def measure(cut: Cut, spans: Sequence[Span], direction: Direction) -> Run | None:
    spans = [span._replace(text=text) for span in spans if (text := _tidied(span.text))]
    if not spans:
        return None
    text = "".join(span.text for span in spans)
    found = _own_marks(cut)
    baseline, em = _baseline_and_em(found, text, cut.height)
    top, bottom = (baseline - 0.8 * em) / cut.height, (baseline + 0.2 * em) / cut.height
    size = em * cut.strip.height / cut.height
    seen: list[Seen] = []
    spans = _with_punctuation(spans, em)
    edges = np.array([(span.left, max(span.right, span.left + 1)) for span in spans])
    middles = found[:, 0] + found[:, 2] / 2
    raised, lowered = _off_baseline(found, cut, baseline, em)
    # Letters that have run together leave too few marks to judge by.
    cells = in_cells(edges, middles, em) if text.isascii() and len(found) > 0.7 * len(text) else None
    mono = cells is not None
    boxes = cut.strip.parts((edges if cells is None else cells) / cut.width, top, bottom)
    for span, box, stroke in zip(spans, boxes, _strokes(cut, spans), strict=True):
        inside = (middles >= span.left) & (middles <= span.right)
        up, down = raised[inside].tolist(), lowered[inside].tolist()
        word = Seen(Word(span.text, box, size, mono=mono), span.score, len(up) > 1 and any(up + down), stroke)
        seen += [word] if any(down) or not any(up) else _with_mark_apart(word, raised[inside])
    if direction == "ltr" and _runs_leftwards(text):
        direction = "rtl"
    return Run.of(seen, direction)


def _tidied(text: str) -> str:
    text = one_line(text).strip("\u200e\u200f")
    return _OLD_STYLE_ZERO.sub(lambda number: number[0].replace("o", "0"), text)


def _with_punctuation(spans: Sequence[Span], em: float) -> list[Span]:
    """Old print sets a thin space between a word and its punctuation, which belongs to the nearer neighbour."""
    gaps = [math.inf, *(abs(after.left - before.right) for before, after in pairwise(spans)), math.inf]
    words: list[Span] = []
    opened = False
    for span, (before, after) in zip(spans, pairwise(gaps), strict=True):
        is_quote = span.text in _QUOTES
        closes = _CLOSING.fullmatch(span.text) or (is_quote and before <= after)
        if words and before < 0.7 * em and (opened or (closes and words[-1].text[-1] != span.text[0])):
            last = words.pop()
            span = Span(last.text + span.text, last.left, span.right, min(last.score, span.score))
        words.append(span)
        opened = is_quote and not closes
    return words


def _runs_leftwards(text: str) -> bool:
    classes = [unicodedata.bidirectional(character) for character in text]
    return classes.count("R") + classes.count("AL") > classes.count("L") / 2


def _own_marks(cut: Cut) -> Pixels:
    """From the left, without dust and rules."""
    found = cut.marks[np.argsort(cut.marks[:, 0])]
    own: Pixels = found[(found[:, 3] > 0.08 * cut.height) & (found[:, 3] < cut.height)]
    return own


def _baseline_and_em(found: Pixels, text: str, height: int) -> tuple[float, float]:
    _, tops, _, heights, _ = found.T
    letters = heights >= 0.5 * percentile(heights, 85) if len(found) else heights > 0
    tall, short = len(_TALL.findall(text)), len(_SHORT.findall(text))
    if letters.any() and len(EAST_ASIAN.findall(text)) > (tall + short) / 4:
        top, bottom = percentile(tops, 5), percentile(tops + heights, 95)
        em = (bottom - top) / _IDEOGRAPH
        baseline = bottom - 0.16 * em
    elif letters.any() and tall + short > 0.3 * len(text):
        baseline = percentile((tops + heights)[letters], 40)
        rises = baseline - tops[letters]
        # Ranked so as to fall among the tall letters, under brackets and accents.
        share = min(tall / letters.sum(), 1)
        em = percentile(rises, 100 - 45 * share) / _CAPITAL if share > 0.06 else percentile(rises, 50) / _SMALL_LETTER
    else:
        baseline, em = 0.7 * height, 0.72 * height
    return float(baseline), float(min(max(em, 0.35 * height), 1.2 * height))


def _off_baseline(found: Pixels, cut: Cut, baseline: float, em: float) -> tuple[Pixels, Pixels]:
    """Which marks are raised and which lowered. Quotation marks and commas are smaller than either."""
    _, tops, _, heights, _ = found.T
    lettered = heights > 0.33 * em
    raised = lettered & (tops + heights < baseline - 0.2 * em) & (tops < baseline - 0.66 * em)
    for number in np.flatnonzero(raised):
        # The upper half of a broken letter has the rest of it underneath.
        left, top, width, height, _ = found[number]
        raised[number] = cut.ink[top + height : round(baseline), left : left + width].any(axis=0).mean() < 0.3
    return raised, lettered & (tops > baseline - 0.36 * em) & (tops + heights > baseline + 0.08 * em)


def _with_mark_apart(seen: Seen, raised: Pixels) -> list[Seen]:
    """Raised digits at a word's end become a word of their own; flattened, 10⁶ would read as 106."""
    word, count = seen.word, int(raised.sum())
    digits = _LAST_DIGITS.search(word.text)
    if not digits or not 0 < count <= len(digits[0]) or EAST_ASIAN.search(word.text):
        return [seen]
    start, end = digits.end() - count, digits.end()
    if raised[-(len(word.text) - start) :].sum() != count:
        return [seen]
    parts = []
    for first, last in ((0, start), (start, end), (end, len(word.text))):
        if last > first:
            left, right = (word.box.left + word.box.width * at / len(word.text) for at in (first, last))
            box = word.box._replace(left=left, right=right)
            part = replace(
                word, text=word.text[first:last], box=box, joined=word.joined or first > 0, raised=first == start
            )
            parts.append(replace(seen, word=part, scripted=False))
    return parts


def _strokes(cut: Cut, spans: Sequence[Span]) -> list[float]:
    """Twice each word's ink over its outline; in grey levels, since a stroke is only two or three pixels wide."""
    depth = np.maximum(np.float32(percentile(cut.pixels[::2, ::4], 50)) - cut.pixels, 0)
    ink = depth.sum(axis=0)
    outline = np.abs(np.diff(depth, axis=0)).sum(axis=0) + np.abs(np.diff(depth, axis=1, prepend=0)).sum(axis=0)
    columns = (np.s_[max(int(span.left) - 1, 0) : int(span.right) + 2] for span in spans)
    return [float(2 * ink[each].sum() / max(outline[each].sum(), 1)) for each in columns]
