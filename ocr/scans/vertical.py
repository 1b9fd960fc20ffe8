"""East Asian writing in columns."""

import re
from itertools import pairwise

import numpy as np

from ocr.scans.cuts import EAST_ASIAN, LEGIBLE, Cut, legibility
from ocr.scans.networks import Networks, Pixels, Reading

# In a column this mark is an upright stroke.
_LONG_VOWEL = re.compile("(?<=[\u30a1-\u30fa])[|丨lI1!]")


def read_column(cut: Cut, sideways: Reading, networks: Networks) -> Reading | None:
    """None unless the characters lie on their sides in the cut, which reads as `sideways`."""
    pitch = float(np.median(np.diff(sideways.places))) * cut.width if len(sideways.places) > 2 else 0
    row = Cut.showing(cut.strip, _stood_up(cut, pitch))
    reading = networks.read(row.pixels)
    if legibility(row, reading) < LEGIBLE + 0.15 or len(EAST_ASIAN.findall(reading.text)) <= len(reading.text) / 2:
        return None
    return Reading(_LONG_VOWEL.sub("ー", reading.text), reading.places, reading.scores)


def _stood_up(cut: Cut, pitch: float) -> Pixels:
    """Each character turned upright and set beside the last. Read sideways, they lose small kana and punctuation."""
    rows = np.flatnonzero(cut.ink.mean(axis=1) > 0.01)
    em = round(1.08 * (rows[-1] - rows[0] + 1)) if len(rows) else 0
    if em < 6:
        return cut.pixels.copy()
    middle = (rows[0] + rows[-1] + 1) // 2
    band = np.s_[max(middle - em // 2 - 1, 0) : middle + em // 2 + 1]
    step = round(pitch) if 1.2 * em < pitch < 3 * em else em
    edges = _edges(cut.ink[band].sum(axis=0), step)
    height = round(1.4 * step)
    row = []
    for start, end in pairwise(edges):
        square = np.rot90(cut.pixels[band, start:end], -1)
        if _is_stop(np.rot90(cut.ink[band, start:end], -1)):
            square = np.roll(square, (em // 2, -em // 2), axis=(0, 1))
        spare = height - len(square)
        row.append(np.pad(square, ((spare // 2, spare - spare // 2), (0, 0)), constant_values=np.median(cut.pixels)))
    trim = (height - round(1.4 * em)) // 4
    return np.pad(
        np.hstack(row)[trim : height - trim], ((0, 0), (em // 4, em // 4)), constant_values=np.median(cut.pixels)
    )


def _is_stop(ink: Pixels) -> bool:
    """In a column a comma or a full stop stands at the top right of its square, and in a row at the bottom left."""
    height, width = ink.shape
    return bool(ink[: height // 2, width // 2 :].sum() > 0.9 * ink.sum())


def _edges(profile: Pixels, em: int) -> list[int]:
    """The places, about an em apart, that cut through the least ink."""
    steps = np.arange(round(0.85 * em), round(1.35 * em))
    strain = 25 * (steps - em) ** 2 / em
    first, last = np.flatnonzero(profile)[[0, -1]]
    # Position 0 lies two ems before the cut, so that the first square may start outside it.
    ink = np.pad(profile.astype(float), 2 * em)
    cost, previous = np.zeros(len(ink)), np.zeros(len(ink), int)
    for place in range(first + 2 * em + 1, len(ink)):
        options = cost[place - steps] + strain
        best = options.argmin()
        cost[place], previous[place] = options[best] + 3 * ink[place], place - steps[best]
    end = last + 2 * em + 1
    edges = [int(end + cost[end : end + em].argmin())]
    while edges[-1] > first + 2 * em:
        edges.append(int(previous[edges[-1]]))
    return [min(max(edge - 2 * em, 0), len(profile)) for edge in reversed(edges)]
