"""East Asian writing in columns."""

import re

import numpy as np

from ocr.scans.cuts import EAST_ASIAN, LEGIBLE, Cut, legibility
from ocr.scans.networks import Networks, Pixels, Reading

# In a column these marks stand elsewhere in their square, or lie on their side.
_STOPS = str.maketrans("°゜˚`'’゛", "。。。、、、、")
_LONG_VOWEL = re.compile("(?<=[\u30a1-\u30fa])[|丨lI1!]")


def read_column(cut: Cut, networks: Networks) -> Reading | None:
    """None unless the cut's characters lie on their sides, as those of a column do."""
    row = Cut(cut.strip, _stood_up(cut))
    reading = networks.read(row.pixels)
    if legibility(row, reading) < LEGIBLE + 0.15 or len(EAST_ASIAN.findall(reading.text)) <= len(reading.text) / 2:
        return None
    return Reading(_LONG_VOWEL.sub("ー", reading.text.translate(_STOPS)), reading.places, reading.scores)


def _stood_up(cut: Cut) -> Pixels:
    """Each character turned upright and set beside the last. Read sideways, they lose small kana and punctuation."""
    rows = np.flatnonzero(cut.ink.mean(axis=1) > 0.03)
    em = round(1.08 * (rows[-1] - rows[0] + 1)) if len(rows) else 0
    if em < 6:
        return cut.pixels
    middle = (rows[0] + rows[-1] + 1) // 2
    band = np.s_[max(middle - em // 2 - 1, 0) : middle + em // 2 + 1]
    edges = _edges(cut.ink[band].sum(axis=0), em)
    height = round(1.4 * em)
    row = []
    for start, end in zip(edges, edges[1:], strict=False):
        square = np.rot90(cut.pixels[band, start:end], -1)
        spare = height - len(square)
        row.append(np.pad(square, ((spare // 2, spare - spare // 2), (0, 0)), constant_values=np.median(cut.pixels)))
    return np.pad(np.hstack(row), ((0, 0), (em // 4, em // 4)), constant_values=np.median(cut.pixels))


def _edges(profile: Pixels, em: int) -> list[int]:
    """The places, about an em apart, that cut through the least ink."""
    steps = np.arange(round(0.75 * em), round(1.35 * em))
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
