"""Tells ink from paper, and finds the marks that it makes."""

import cv2
import numpy as np

from ocr.geometry import Box
from ocr.scans.networks import Pixels

_LEAST_CONTRAST = 28


def percentile(values: Pixels, rank: float) -> float:
    """As NumPy's, whose overhead is ten times the work on the small arrays of one line."""
    ordered = np.sort(values, axis=None, kind="stable" if values.itemsize == 1 else None)
    whole, part = divmod(rank / 100 * (len(ordered) - 1), 1)
    return float(ordered[int(whole)]) * (1 - part) + float(ordered[int(whole) + (part > 0)]) * part


def dark_on_light(grey: Pixels) -> Pixels:
    """Inverted where most of the picture is darker than its details."""
    sample = grey[:: 1 + grey.shape[0] // 200, :: 1 + grey.shape[1] // 600]
    darkest, usual, lightest = np.searchsorted(
        np.bincount(sample.ravel()).cumsum(), np.array([0.01, 0.5, 0.99]) * sample.size
    )
    return 255 - grey if lightest - usual > 1.5 * (usual - darkest) else grey


def page_ink(grey: Pixels) -> Pixels:
    """1 where a pixel is darker than the paper near it, however the page is lit or tinted."""
    height, width = grey.shape
    small = cv2.resize(grey, (max(width // 4, 1), max(height // 4, 1)), interpolation=cv2.INTER_AREA)
    paper = cv2.resize(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8)), (width, height))
    depth = cv2.subtract(paper, grey)
    level, _ = cv2.threshold(depth[::2, ::2].copy(), 0, 1, cv2.THRESH_OTSU)
    return cv2.threshold(depth, max(level * 0.8, _LEAST_CONTRAST), 1, cv2.THRESH_BINARY)[1]


def marks(ink: Pixels) -> Pixels:
    """A row for each connected mark: left, top, width, height and pixels."""
    # The cost goes with the area, and most masks are nearly empty: of each band of blank rows, one is kept.
    filled = ink.max(axis=1, initial=0) > 0
    rows = np.flatnonzero(filled | np.roll(filled, 1))
    if not len(rows):
        return np.empty((0, 5), np.int32)
    left, _, width, _ = cv2.boundingRect(ink)
    found = cv2.connectedComponentsWithStats(ink[rows, left : left + width])[2][1:]
    found[:, 0] += left
    found[:, 1] = rows[found[:, 1].astype(int)]
    return found


def mark_boxes(found: Pixels) -> list[Box]:
    return [Box(left, top, left + width, top + height) for left, top, width, height, _ in found.tolist()]


def letter_height(ink: Pixels) -> float:
    """The height of a usual small letter, whichever way the page lies; 0 where there are none."""
    _, _, widths, heights, areas = marks(ink).T
    longer, shorter = np.maximum(widths, heights), np.minimum(widths, heights)
    letters = (
        (shorter >= 4) & (longer < 4 * shorter) & (longer < max(ink.shape) / 10) & (areas > 0.15 * longer * shorter)
    )
    if not letters.any():
        return 0
    # Weighted, so that dust and the dots of a halftone do not decide.
    sizes = np.sort(longer[letters])
    return float(sizes[np.searchsorted(np.cumsum(sizes), sizes.sum() * 0.4)])


def upright_rules(ink: Pixels, length: float) -> Pixels:
    """Looked for in every other row, for a quarter of the cost."""
    found = cv2.morphologyEx(ink[::2], cv2.MORPH_OPEN, np.ones((round(length / 2) | 1, 1), np.uint8))
    return np.asarray(np.repeat(found, 2, axis=0)[: len(ink)] & ink)


def runs(flags: Pixels) -> list[tuple[int, int]]:
    """Where each stretch of true values starts and ends."""
    padded = np.concatenate(([False], flags, [False]))
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def paint(mask: Pixels, box: Box, value: int = 1) -> None:
    window(mask, box)[:] = value


def window(pixels: Pixels, box: Box) -> Pixels:
    left, top, right, bottom = (max(round(edge), 0) for edge in box)
    return pixels[top:bottom, left:right]
