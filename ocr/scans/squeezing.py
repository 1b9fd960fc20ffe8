"""Reads plain lines as narrow as they can be, because the recogniser's cost goes with the width."""

from dataclasses import replace

import numpy as np

from ocr.scans.cuts import Cut
from ocr.scans.networks import Networks, Reading

# The width of a character, in line heights. The recogniser has six outputs to a height.
_ROOMY = 0.275
_CROWDED = 0.235
"""With less, it drops one of a doubled letter."""
_MEMORY = 0.7


class Squeezer:
    """Expects each line to be set as closely as those before it."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._characters, self._heights = 28.0, 10.0

    def read(self, cut: Cut) -> Reading:
        heights = len(cut.needed) / cut.height
        squeeze = min(max(_ROOMY * self._characters / self._heights, 0.6), 1.1)
        reading = self._read(cut, squeeze)
        if squeeze * heights < _CROWDED * len(reading.text):
            reading = self._read(cut, 1.3 * squeeze)
        if reading.confidence > 0.9 and len(reading.text) > heights:
            self._characters = _MEMORY * self._characters + len(reading.text)
            self._heights = _MEMORY * self._heights + heights
        return reading

    def _read(self, cut: Cut, squeeze: float) -> Reading:
        reading = self._networks.read(cut.pixels[:, cut.needed], squeeze)
        columns = cut.needed[(np.array(reading.places) * len(cut.needed)).astype(int)]
        return replace(reading, places=tuple(((columns + 0.5) / cut.width).tolist()))
