"""Tells a typewriter's face, as of code, by the even steps of its letters."""

import cv2
import numpy as np

from ocr.scans.networks import Pixels

_NARROWEST, _WIDEST = 0.48, 0.75
"""Of a letter's cell, in ems."""
_EVEN = 0.8
"""Of perfect regularity, which a sentence in proportional type reaches about half of."""


def in_cells(edges: Pixels, middles: Pixels, em: float) -> Pixels | None:
    """The words' edges widened to whole cells, if the marks with these middles stand on a grid."""
    length = cv2.getOptimalDFTSize(round(8 * middles.max() + 20 * em))
    first = round(length / _WIDEST / em)
    beats = np.fft.rfft(np.bincount(middles.astype(int)), length)[first : round(length / _NARROWEST / em)]
    if np.abs(beats).max(initial=0) < _EVEN * len(middles):
        return None
    best = int(np.abs(beats).argmax())
    pitch = length / (first + best)
    start = (0.5 - np.angle(beats[best]) / (2 * np.pi)) * pitch
    cells = (edges - start) / pitch
    lefts = np.floor(cells[:, 0] + 0.25)
    return np.asarray(start + pitch * np.stack([lefts, np.maximum(np.ceil(cells[:, 1] - 0.25), lefts + 1)], axis=1))
