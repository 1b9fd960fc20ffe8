"""A line cut out of the page, and the words that the recogniser reads in it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from ocr.scans.ink import runs
from ocr.scans.networks import Pixels, Reading
from ocr.scans.strips import Strip

EAST_ASIAN = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
LEGIBLE = 0.62

_GREEK_WORD = re.compile("[α-ω]{3}")
_SURE_GAP = 0.55
"""In strip heights: a gap this wide parts words even where the recogniser gives no space."""


class Span(NamedTuple):
    """A word, between two columns of its cut."""

    text: str
    left: float
    right: float
    score: float = 1
    """That of its least certain character."""


@dataclass(frozen=True)
class Cut:
    strip: Strip
    pixels: Pixels

    @classmethod
    def of(cls, strip: Strip, grey: Pixels) -> "Cut":
        return cls(strip, strip.cut(grey))

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @cached_property
    def ink(self) -> Pixels:
        return cv2.threshold(self.pixels, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]

    @cached_property
    def inked(self) -> Pixels:
        """For each column; the edges are left out, where underlines and the neighbouring lines lie."""
        edge = self.height // 5
        columns: Pixels = np.asarray(self.ink[edge : self.height - edge].any(axis=0))
        return columns


def legibility(cut: Cut, reading: Reading) -> float:
    """How much of the ink is explained, and how surely. The recogniser passes over letters that it was never taught."""
    if len(_GREEK_WORD.findall(reading.text)) > len(reading.text) / 10 + 1:
        # It knows Greek letters from formulas, and drops every one with an accent.
        return 0
    reach = 0.5 * cut.height
    explained = np.zeros(cut.width, bool)
    for character, place in zip(reading.text, reading.places, strict=True):
        if character != " ":
            explained[max(round(place * cut.width - reach), 0) : round(place * cut.width + reach)] = True
    # Leaders and blanks to fill in are ink, but not writing.
    writing = cut.inked & (cut.ink.sum(axis=0) > 0.14 * cut.height)
    return reading.confidence * float(explained[writing].mean()) if writing.any() else reading.confidence


def spans_of(cut: Cut, reading: Reading) -> list[Span]:
    """The recogniser places a character only roughly, so each word's edges are taken from the gaps in the ink."""
    shown = [index for index, character in enumerate(reading.text) if character != " "]
    if not shown:
        return []
    places = np.array(reading.places) * cut.width
    gaps = np.array(runs(~cut.inked), float).reshape(-1, 2)
    inked = np.flatnonzero(cut.inked) if cut.inked.any() else np.array([0, cut.width - 1])
    spans, first, left = [], shown[0], max(float(inked[0]), places[shown[0]] - 0.7 * cut.height)
    for before, after in pairwise(shown):
        spaced = after > before + 1
        if not spaced and places[after] - places[before] < _SURE_GAP * cut.height:
            continue
        start, end = _widest_gap(gaps, places[before], places[after])
        wide = 2 * _SURE_GAP if _is_wide(reading.text[before] + reading.text[after]) else _SURE_GAP
        if spaced or end - start > wide * cut.height:
            spans.append(Span(reading.text[first : before + 1], left, start, min(reading.scores[first : before + 1])))
            first, left = after, end
    right = min(float(inked[-1] + 1), places[shown[-1]] + 0.7 * cut.height)
    last = slice(first, shown[-1] + 1)
    return [*spans, Span(reading.text[last], left, right, min(reading.scores[last]))]


def _is_wide(characters: str) -> bool:
    """East Asian type, whose punctuation leaves most of a square empty."""
    return max(characters) >= "\u3000"


def _widest_gap(gaps: Pixels, start: float, end: float) -> tuple[float, float]:
    near = gaps[np.searchsorted(gaps[:, 1], start, "right") : np.searchsorted(gaps[:, 0], end)]
    if not len(near):
        return (start + end) / 2, (start + end) / 2
    widest = near[(np.minimum(near[:, 1], end) - np.maximum(near[:, 0], start)).argmax()]
    return float(widest[0]), float(widest[1])
