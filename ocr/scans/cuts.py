"""A line cut out of the page, and the words that the recogniser reads in it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from ocr.scans.ink import percentile, runs
from ocr.scans.networks import Pixels, Reading
from ocr.scans.strips import Strip

EAST_ASIAN = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
LEGIBLE = 0.62

_GREEK_WORD = re.compile("[α-ω]{3}")
_SPACE = 0.3
_MISPLACED = 0.12
_PALE_LETTER = 60
"""Grey levels from the ground."""
_RULED = 0.93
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
    ink: Pixels
    marks: Pixels
    """As `ink.marks` gives them."""

    @classmethod
    def of(cls, strip: Strip, grey: Pixels) -> "Cut":
        return cls.showing(strip, strip.cut(grey))

    @classmethod
    def showing(cls, strip: Strip, pixels: Pixels) -> "Cut":
        """Without what reaches in from the neighbouring lines, which would be read as accents."""
        ink = cv2.threshold(pixels, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
        _, labels, found, _ = cv2.connectedComponentsWithStats(ink)
        height, tops, bottoms = len(pixels), found[:, 1], found[:, 1] + found[:, 3]
        intrudes = ((tops == 0) & (bottoms < 0.3 * height)) | ((bottoms == height) & (tops > 0.82 * height))
        intrudes[0] = False
        if intrudes.any():
            erased = cv2.dilate(intrudes.astype(np.uint8)[labels], np.ones((3, 3), np.uint8)) > 0
            pixels[erased], ink[erased] = percentile(pixels[::2, ::4], 50), 0
        return cls(strip, pixels, ink, found[~intrudes][1:])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @cached_property
    def needed(self) -> Pixels:
        """The columns that are left when every wide blank is narrowed to an ordinary space."""
        near = np.ones((1, round(_SPACE * self.height) | 1), np.uint8)
        columns = np.flatnonzero(cv2.dilate(self.ink.max(axis=0, keepdims=True), near))
        return columns if len(columns) > 1 else np.arange(self.width)

    @cached_property
    def inked(self) -> Pixels:
        """For each column; the edges are left out, where underlines and the neighbouring lines lie."""
        middle = self.ink[self.height // 7 : self.height - self.height // 5]
        return np.asarray(middle[middle.mean(axis=1) < _RULED].any(axis=0))


def legibility(cut: Cut, reading: Reading) -> float:
    """How much of the ink is explained, and how surely. The recogniser passes over letters that it was never taught."""
    if len(_GREEK_WORD.findall(reading.text)) > len(reading.text) / 10 + 1:
        # It knows Greek letters from formulas, and drops every one with an accent.
        return 0
    read = np.zeros(cut.width, np.uint8)
    places = [place for character, place in zip(reading.text, reading.places, strict=True) if character != " "]
    read[(np.array(places) * cut.width).astype(int)] = 1
    explained = cv2.dilate(read[None], np.ones((1, cut.height), np.uint8))[0]
    # Leaders and blanks to fill in are ink, but not writing.
    writing = cut.inked & (cut.ink.sum(axis=0) > 0.14 * cut.height)
    return reading.confidence * float(explained[writing].mean()) if writing.any() else reading.confidence


def spans_of(cut: Cut, reading: Reading) -> list[Span]:
    """The recogniser places a character only roughly, so each word's edges are taken from the gaps in the ink."""
    shown = [index for index, character in enumerate(reading.text) if character != " "]
    if not shown:
        return []
    places = np.array(reading.places) * cut.width
    for before, after in pairwise(shown):
        # A stop may be reported from anywhere in the blank after it.
        if reading.text[after] in ".,;:" and after == before + 1:
            places[after] = min(places[after], places[before] + 0.4 * cut.height)
    left, right = _extent(cut, places[shown[0]], places[shown[-1]])
    gaps = _gaps_between(cut, places[shown], np.diff(shown) > 1)
    spaced = [end - start for (start, end), pair in zip(gaps, pairwise(shown), strict=True) if pair[1] > pair[0] + 1]
    usual = median(spaced) if len(spaced) >= 3 else cut.height
    spans, first = [], shown[0]
    for (start, end), (before, after) in zip(gaps, pairwise(shown), strict=True):
        if _parts_words(reading, before, after, (end - start) / cut.height, usual / cut.height) and (
            after > before + 1 or _is_bare(cut, start, end)
        ):
            spans.append(Span(_unspaced(reading, first, before), left, start, min(reading.scores[first : before + 1])))
            first, left = after, end
    return [*spans, Span(_unspaced(reading, first, shown[-1]), left, right, min(reading.scores[first : shown[-1] + 1]))]


def _extent(cut: Cut, first: float, last: float) -> tuple[float, float]:
    """Where the ink of the first and last characters ends, short of a bullet or a rule that was not read."""
    reach = 0.7 * cut.height
    blanks = [
        (start, end)
        for start, end in runs(~cut.inked)
        if end - start > 0.12 * cut.height or start == 0 or end == cut.width
    ]
    left = max([0, first - reach, *(end for start, end in blanks if end < first + 0.1 * cut.height)])
    right = min([cut.width, last + reach, *(start for start, end in blanks if start > last - 0.1 * cut.height)])
    return float(left), float(max(right, left + 1))


def _is_bare(cut: Cut, start: float, end: float) -> bool:
    """On a busy ground, a pale letter can be missing from the ink."""
    edge = (end - start) / 6
    blank = cut.pixels[cut.height // 4 : cut.height * 3 // 4, int(start + edge) : int(end - edge) + 1]
    return not blank.size or int(np.ptp(blank)) < _PALE_LETTER


def _unspaced(reading: Reading, first: int, last: int) -> str:
    return reading.text[first : last + 1].replace(" ", "")


def _parts_words(reading: Reading, before: int, after: int, gap: float, usual: float) -> bool:
    """The recogniser's word, unless the ink plainly says otherwise. Gaps are in strip heights."""
    pair = reading.text[before] + reading.text[after]
    if after > before + 1:
        # Squeezed for room, the recogniser parts a doubled letter with a space.
        least = 0.5 if pair[0] == pair[1] or reading.scores[before + 1] < 0.8 else 0
        return not pair.isalpha() or gap >= least * min(usual, 0.3)
    if max(pair) >= "\u3000":
        # East Asian punctuation leaves most of its square empty.
        return gap > 2 * _SURE_GAP
    return gap > _SURE_GAP or (pair.isalpha() and pair.islower() and gap > max(usual, 0.24))


def _gaps_between(cut: Cut, places: Pixels, spaced: Pixels) -> list[tuple[float, float]]:
    """For each two neighbouring characters, the widest blank between them."""
    middles = (places[:-1] + places[1:]) / 2
    blanks = np.array([blank for blank in runs(~cut.inked) if blank[0] > 0 and blank[1] < cut.width]).reshape(-1, 2)
    # A narrow letter is often reported from the space beside it, so a pair with a space reaches further.
    reach = _MISPLACED * cut.height * np.diff(spaced.astype(int), prepend=0, append=0)
    edges = np.maximum.accumulate(places - reach)
    gaps = [(middle, middle) for middle in middles.tolist()]
    for (start, end), after in zip(blanks.tolist(), np.searchsorted(edges, blanks.mean(axis=1)).tolist(), strict=True):
        if 0 < after < len(places) and end - start > gaps[after - 1][1] - gaps[after - 1][0]:
            gaps[after - 1] = (start, end)
    return gaps
