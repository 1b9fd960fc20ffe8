"""Finds the numbers that count the lines of a manuscript, in a file down the margin."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from ocr.geometry import Box
from ocr.layout.rows import Row

_FEWEST = {1: 10, 5: 4}
"""By how many lines each number counts."""


def line_numbers(rows: Sequence[Row]) -> list[Row]:
    numbers = sorted((row for row in rows if row.text.isdecimal() and len(row.text) < 6), key=lambda row: row.middle)
    prose = [row.box for row in rows if len(row.text) > 12]
    if not numbers or not prose:
        return []
    block = Box.around(prose)
    before = [row for row in numbers if row.box.right < block.left]
    after = [row for row in numbers if row.box.left > block.right]
    return [row for file in (before, after) if any(_counts(file, step) for step in _FEWEST) for row in file]


def _counts(file: Sequence[Row], step: int) -> bool:
    """The numbers of a list's items also count up, but at uneven distances."""
    distances = [b.middle - a.middle for a, b in pairwise(file) if int(b.text) - int(a.text) == step]
    if len(distances) + 1 < max(_FEWEST[step], 0.75 * len(file)):
        return False
    usual = median(distances)
    even = sum(abs(distance - usual) < 0.25 * usual for distance in distances)
    return usual < 4.5 * step * file[0].size and even >= 0.7 * len(distances)
