"""Parts the strips that the detector drew across a narrow gutter, or round two tight lines of a title."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from ocr.scans.cuts import Cut
from ocr.scans.ink import runs, upright_rules
from ocr.scans.networks import Pixels
from ocr.scans.strips import Strip

_CELLS = 8
"""In a strip's height; the other sizes are in these cells."""
_CHANNEL = (3, 80)
_FLANK = 14
_CLEAR = 0.02
_WRITTEN = 0.07


def part_strips(strips: Sequence[Strip], grey: Pixels, ink: Pixels) -> list[Strip]:
    heights = [strip.height for strip in strips if strip.is_long and not strip.is_upright]
    usual = median(heights) if len(heights) > 2 else 0
    strips = [
        line for strip in strips for line in (_lines(strip, grey, usual) if strip.height > 1.5 * usual else [strip])
    ]
    if len(heights) < 10:
        return strips
    cell = max(usual / _CELLS, 1)
    gutters = _gutters(ink, cell, usual)
    return [
        part
        for strip in strips
        for part in (_parts(strip, gutters, cell) if strip.is_long and strip.height < 1.5 * usual else [strip])
    ]


def _lines(strip: Strip, grey: Pixels, usual: float) -> list[Strip]:
    """One for each band of ink, where there are several of about one height."""
    if strip.is_upright and strip.is_long:
        return [strip]
    level = Strip.along(strip.box)
    profile = Cut.of(level, grey).ink.mean(axis=1)
    bands = [(top, bottom) for top, bottom in runs(profile > 0.2 * profile.max()) if bottom - top > 0.08 * len(profile)]
    heights = [bottom - top for top, bottom in bands]
    if len(bands) < 2 or max(heights) > 1.6 * min(heights):
        return [strip]
    # A short block is parted only into lines of the page's own size, or one large character would fall to pieces.
    if level.length < 2 * level.height and not 0.35 * usual < min(heights) <= max(heights) < 0.9 * usual:
        return [strip]
    pitch = (bands[-1][1] - bands[0][1]) / (len(bands) - 1)
    half = min(0.65 * pitch, 1.3 * max(heights))
    return [
        level.band(((top + bottom) / 2 - half) / len(profile), ((top + bottom) / 2 + half) / len(profile))
        for top, bottom in bands
    ]


def _gutters(ink: Pixels, cell: float, height: float) -> Pixels:
    """The cells of tall clear channels with writing on both sides."""
    rules = cv2.dilate(upright_rules(ink, 2.2 * height), np.ones((3, 5), np.uint8))
    density = cv2.resize((ink > rules).astype(np.float32), None, fx=1 / cell, fy=1 / cell, interpolation=cv2.INTER_AREA)
    flanks = cv2.blur(density, (_FLANK, _CHANNEL[1]))
    shift = _FLANK // 2 + _CHANNEL[0]
    flanked = np.minimum(np.roll(flanks, shift, axis=1), np.roll(flanks, -shift, axis=1)) > _WRITTEN
    centres = (flanked & (cv2.blur(density, _CHANNEL) < _CLEAR)).astype(np.uint8)
    # A line that spans the columns has letters in the channel.
    open_here = cv2.blur(density, (_CHANNEL[0], _CELLS // 2)) < 4 * _CLEAR
    gutters: Pixels = (cv2.dilate(centres, np.ones((_CHANNEL[1], 1), np.uint8)) > 0) & open_here
    return gutters


def _parts(strip: Strip, gutters: Pixels, cell: float) -> Iterator[Strip]:
    count = max(round(strip.length / cell), 1)
    columns, rows = np.clip(strip.at((np.arange(count) + 0.5) / count) / cell, 0, np.array(gutters.shape[::-1]) - 1).T
    crossed = [
        (start, end)
        for start, end in runs(gutters[rows.astype(int), columns.astype(int)])
        if start > _CELLS and end < count - _CELLS
    ]
    if not crossed or strip.is_upright:
        yield strip
        return
    for (_, start), (end, _) in pairwise([(0, 0), *crossed, (count, count)]):
        if end - start > 2:
            yield strip.between(start / count, end / count)
