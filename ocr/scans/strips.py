"""Finds the lines of text in a picture, and cuts each out straight."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ocr.geometry import Box
from ocr.scans.ink import dark_on_light, percentile
from ocr.scans.networks import Networks, Pixels

_LETTER_PIXELS = 7.5
"""The detector parts lines reliably when small letters are this high, and its cost goes with the area."""
_LEAST_AREA = 360_000
_MOST_AREA = 6_000_000
_TILE_WIDTH = 1120
_ONE_PIECE = 900_000
"""A larger picture is cut into smaller tiles than this, because its own pixels take memory too."""
_TILE_AREA = 450_000
_TILE_MARGIN = 32
_ON_TEXT = 0.25
_LEAST_SCORE = 0.45
_UNCLIP = 1.6


@dataclass(frozen=True, slots=True)
class Strip:
    """A band along a line of text, in pixels."""

    spine: Pixels
    """Evenly spaced points along its middle."""
    height: float

    @classmethod
    def along(cls, box: Box) -> "Strip":
        return cls(np.array([[box.left, box.centre_y], [box.right, box.centre_y]]), box.height)

    @property
    def length(self) -> float:
        return math.dist(self.spine[0], self.spine[-1])

    @property
    def angle(self) -> float:
        """Degrees clockwise from the horizontal."""
        across, down = self.spine[-1] - self.spine[0]
        return math.degrees(math.atan2(down, across))

    @property
    def is_long(self) -> bool:
        return self.length > 2.5 * self.height

    @property
    def is_upright(self) -> bool:
        return 45 < abs(self.angle) < 135

    @property
    def box(self) -> Box:
        return self.parts(np.array([[0, 1]]), 0, 1)[0]

    def reversed(self) -> "Strip":
        return Strip(self.spine[::-1], self.height)

    def opening(self, heights: float) -> "Strip":
        """Its start, this many times as long as it is high."""
        return self.between(0, min(heights * self.height / self.length, 1))

    def between(self, start: float, end: float) -> "Strip":
        return Strip(self.at(np.linspace(start, end, len(self.spine))), self.height)

    def band(self, top: float, bottom: float) -> "Strip":
        return Strip(self.spine + self._across() * ((top + bottom) / 2 - 0.5), self.height * (bottom - top))

    def moved(self, matrix: Pixels) -> "Strip":
        """After the picture is turned: running to the right, or else down."""
        strip = Strip(self.spine @ matrix[:, :2].T + matrix[:, 2], self.height)
        if strip.length < 1.5 * strip.height:
            return Strip.along(strip.box)
        return strip if -45 <= strip.angle < 135 else strip.reversed()

    def parts(self, stretches: Pixels, top: float, bottom: float) -> list[Box]:
        """The boxes in the picture of parts of the cut, given in shares of its width (a row each) and height."""
        ends, across = self.at(stretches.ravel()).reshape(-1, 2, 2), self._across()
        corners = np.concatenate([ends + across * (side - 0.5) for side in (top, bottom)], axis=1)
        return [Box(*edges) for edges in np.hstack([corners.min(axis=1), corners.max(axis=1)]).tolist()]

    def cut(self, grey: Pixels) -> Pixels:
        """Straightened, dark on light and at full contrast."""
        shrink = max(self.length / 16_000, 1)
        width, height = max(round(self.length / shrink), 2), max(round(self.height / shrink), 2)
        middle = self.at((np.arange(width) + 0.5) / width).astype(np.float32) - 0.5
        offsets = (((np.arange(height) + 0.5) / height - 0.5)[:, None] * self._across()).astype(np.float32)
        columns, rows = (middle[None, :, axis].copy() + offsets[:, axis, None] for axis in (0, 1))
        cut = cv2.remap(grey, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return cv2.normalize(dark_on_light(cut), cut, 0, 255, cv2.NORM_MINMAX)

    def at(self, shares: Pixels) -> Pixels:
        known = np.arange(len(self.spine)) / (len(self.spine) - 1)
        return np.stack([np.interp(shares, known, axis) for axis in self.spine.T], axis=1)

    def _across(self) -> Pixels:
        across, down = (self.spine[-1] - self.spine[0]) / self.length
        return np.array([-down * self.height, across * self.height])


def find_strips(grey: Pixels, letter_height: float, networks: Networks) -> list[Strip]:
    least, most = (math.sqrt(area / grey.size) for area in (_LEAST_AREA, _MOST_AREA))
    scale = min(max(_LETTER_PIXELS / letter_height if letter_height else 0, least), most, 1)
    small = cv2.resize(grey, [max(round(side * scale), 1) for side in grey.shape[::-1]], interpolation=cv2.INTER_AREA)
    odds = _tiled_map(small, networks)
    count, labels, found, _ = cv2.connectedComponentsWithStats((odds > _ON_TEXT).astype(np.uint8), connectivity=4)
    stretch = np.array(grey.shape[::-1]) / small.shape[::-1]
    strips = []
    for label in range(1, count):
        left, top, width, height, area = found[label]
        area_of = np.s_[top : top + height, left : left + width]
        core = labels[area_of] == label
        if area >= 6 and odds[area_of][core].mean() >= _LEAST_SCORE:
            strip = _around(np.argwhere(core)[:, ::-1] + (left + 0.5, top + 0.5))
            strips.append(Strip(strip.spine * stretch, strip.height / scale))
    return strips


def _tiled_map(grey: Pixels, networks: Networks) -> Pixels:
    """In tiles, because the network needs several hundred bytes for each pixel."""
    odds = np.empty(grey.shape, np.float32)
    wide = _even_part(grey.shape[1], _TILE_WIDTH)
    tall = _even_part(grey.shape[0], (_ONE_PIECE if grey.size <= _ONE_PIECE else _TILE_AREA) / wide)
    for top in range(0, grey.shape[0], tall):
        for left in range(0, grey.shape[1], wide):
            above, before = min(top, _TILE_MARGIN), min(left, _TILE_MARGIN)
            tile = grey[top - above : top + tall + _TILE_MARGIN, left - before : left + wide + _TILE_MARGIN]
            odds[top : top + tall, left : left + wide] = networks.text_map(tile)[above:, before:][:tall, :wide]
    return odds


def _even_part(side: int, most: float) -> int:
    return math.ceil(side / math.ceil(side / most))


def _around(core: Pixels) -> Strip:
    """The detector marks only a line's core, so the strip is wider all round. It follows the bend of a curled page."""
    centre = core.mean(axis=0)
    core = core - centre
    spreads, axes = np.linalg.eigh(core.T @ core)
    along = axes[:, 1] if spreads[1] > 9 * spreads[0] else np.eye(2)[int(np.ptp(core[:, 1]) > 2 * np.ptp(core[:, 0]))]
    across = np.array([-along[1], along[0]])
    lengthwise, sideways = core @ along, core @ across
    length = np.ptp(lengthwise) + 1
    bend = np.polyfit(lengthwise, sideways, 3) if length**2 > 15 * len(core) > 600 else np.zeros(1)
    straight = sideways - np.polyval(bend, lengthwise)
    thickness = percentile(straight, 99) - percentile(straight, 1) + 1
    margin = _UNCLIP * length * thickness / (2 * (length + thickness))
    steps = np.linspace(lengthwise.min() - margin - 0.5, lengthwise.max() + margin + 0.5, 12)
    spine = centre + steps[:, None] * along + np.polyval(bend, steps)[:, None] * across
    return Strip(spine, thickness + 2 * margin)
