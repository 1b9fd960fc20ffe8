"""Works out, from a few of its lines, which way up a page is and how to read it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

import cv2
import numpy as np

from ocr.scans.cuts import EAST_ASIAN, Cut, legibility
from ocr.scans.networks import Networks, Pixels, Reading
from ocr.scans.strips import Strip
from ocr.scans.vertical import read_column

_SAMPLES = 3
_SAMPLE_HEIGHTS = 10
_PLAINLY_LEGIBLE = 0.88
_BEYOND_DOUBT = 0.97
_PLAIN_WORDS = re.compile("[a-z ]{12}")
"""Read so surely, they settle it. Digits and capitals can look the same upside down."""
_LEGIBLE_PAGE = 0.78
"""Hebrew upside down reads as Latin capitals with a score of about 0.7."""
_LEAST_DRIFT = 0.2
"""Heights that the longest line must climb for the page to count as skewed."""


@dataclass(frozen=True, slots=True)
class Bearing:
    turn: float = 0
    squeeze: float = 1
    """How much narrower than they are the lines can be read."""
    legible: bool = True
    spaced: bool = False
    """Plain words with spaces between them, which can be read with the spaces narrowed."""


def find_bearing(strips: Sequence[Strip], grey: Pixels, networks: Networks) -> Bearing:
    angle, sample = _main_direction(strips)
    if not sample:
        return Bearing()
    cuts = [Cut.of(strip.opening(_SAMPLE_HEIGHTS), grey) for strip in sample]
    score, readings = _trial(cuts, networks)
    if score < _PLAINLY_LEGIBLE:
        flipped = [Cut.of(strip.reversed().opening(_SAMPLE_HEIGHTS), grey) for strip in sample]
        flipped_score, flipped_readings = _trial(flipped, networks)
        if flipped_score > max(score + 0.1, _LEGIBLE_PAGE):
            angle, cuts, score, readings = angle + 180, flipped, flipped_score, flipped_readings
    text = "".join(reading.text for reading in readings)
    if len(EAST_ASIAN.findall(text)) > len(text) / 2:
        columns = [read_column(cut, reading, networks) for cut, reading in zip(cuts[:3], readings, strict=False)]
        in_columns = columns.count(None) < len(columns) / 2
        return Bearing(_turn(angle - 90 * in_columns), 0.8 if score > 0.95 else 1)
    if score < _PLAINLY_LEGIBLE:
        return Bearing(_turn(angle), 1, score >= _LEGIBLE_PAGE)
    return Bearing(_turn(angle), spaced=True)


def sample_of(strips: Sequence[Strip], count: int = _SAMPLES) -> list[Strip]:
    """Long lines from all over the page."""
    longest = max((strip.length / strip.height for strip in strips), default=0)
    long = [strip for strip in strips if strip.length / strip.height >= min(longest / 2, _SAMPLE_HEIGHTS)]
    step = max(len(long) // count, 1)
    return long[step // 2 :: step][:count]


def turned(grey: Pixels, strips: Sequence[Strip], turn: float) -> tuple[Pixels, list[Strip]]:
    """The picture turned clockwise, on a canvas that holds all of it, and its strips with it."""
    height, width = grey.shape
    matrix = cv2.getRotationMatrix2D((0, 0), -turn, 1)
    corners = np.array([[0, 0], [width, 0], [0, height], [width, height]]) @ matrix[:, :2].T
    matrix[:, 2] = -corners.min(axis=0)
    if turn % 90:
        size = np.ptp(corners, axis=0).round().astype(int).tolist()
        grey = cv2.warpAffine(
            grey, matrix, size, flags=cv2.INTER_CUBIC, borderValue=(float(np.median(grey[::8, ::8])),)
        )
    else:
        grey = np.ascontiguousarray(np.rot90(grey, -round(turn / 90)))
    return grey, [strip.moved(matrix) for strip in strips]


def _main_direction(strips: Sequence[Strip]) -> tuple[float, list[Strip]]:
    """The angle that most of the writing runs at, and some lines that do."""
    long = [strip for strip in strips if strip.is_long]
    if not long:
        return 0, []
    angles, lengths = np.array([(strip.angle, strip.length) for strip in long]).T
    rough = np.degrees(np.angle((lengths * np.exp(2j * np.radians(angles))).sum())) / 2
    off = (angles - rough + 90) % 180 - 90
    near = np.abs(off) <= max(25, np.abs(off).min())
    order = np.argsort(off[near])
    weights = np.cumsum(lengths[near][order] ** 2)
    angle = float(rough + off[near][order][np.searchsorted(weights, weights[-1] / 2)])
    angle += 180 * (angle < -45)
    square = round(angle / 90) * 90
    if np.radians(abs(angle - square)) * max(strip.length / strip.height for strip in long) < _LEAST_DRIFT:
        angle = square
    along = [strip for strip, kept in zip(long, near, strict=True) if kept]
    return angle, [
        strip if np.cos(np.radians(strip.angle - angle)) > 0 else strip.reversed() for strip in sample_of(along)
    ]


def _trial(cuts: Sequence[Cut], networks: Networks) -> tuple[float, list[Reading]]:
    readings = []
    for cut in cuts:
        readings.append(reading := networks.read(cut.pixels))
        if _PLAIN_WORDS.search(reading.text) and (score := legibility(cut, reading)) > _BEYOND_DOUBT:
            return score, readings
    scores = sorted(map(legibility, cuts, readings))
    # The better half, so that some formulas or foreign words do not decide.
    return mean(scores[len(scores) // 2 :]), readings


def _turn(angle: float) -> float:
    return round(180 - (angle + 180) % 360, 2)
