"""Tells the labels of charts and diagrams from cells."""

import re
from itertools import pairwise

from ocr.geometry import Box
from ocr.sheet import Sheet
from ocr.tables.entries import Grid, share

_PLAIN_NUMBER = str.maketrans("−", "-", "%,$ ")
_TICK = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
# The least of a table's area that its text covers.
_LEAST_INK = 0.025


def is_drawing(grid: Grid, sheet: Sheet, box: Box, *, called_figure: bool) -> bool:
    em = grid.entries[0].lines[0].size
    cells = grid.width * grid.height
    filled = len(grid.entries) / cells
    if sum(line.box.width * line.size for entry in grid.entries for line in entry.lines) < _LEAST_INK * box.area:
        return True
    if _has_axis(grid) and filled < 0.85:
        return True
    if called_figure and (filled < 0.7 or share(len(entry.text) < 3 for entry in grid.entries) > 0.7):
        return True
    near = box.grown(em / 2)
    curves = [c for c in sheet.curves if near.holds_centre_of(c) and c.width < near.width and c.height < near.height]
    if any(min(c.width, c.height) > 2 * em and c.area > box.area / 4 and not _is_border(c, box) for c in curves):
        return filled < 0.95
    if grid.row_ruled and filled > 0.7:
        return len(curves) > 4 * cells  # more than icons in its cells would make
    large = sum(max(curve.width, curve.height) > 2 * em and not _is_border(curve, box) for curve in curves)
    if (large > 1 and filled < 0.9) or large > grid.height or len(curves) > 2 * cells:
        return True
    pictured = sum(box.shared_area(picture) for picture in sheet.pictures if picture.area < 1.5 * box.area)
    return pictured > box.area / 3 or (filled < 0.75 and _has_bars(sheet, near, em))


def _is_border(curve: Box, box: Box) -> bool:
    return curve.width > 0.95 * box.width and curve.height > 0.95 * box.height


def _has_bars(sheet: Sheet, box: Box, em: float) -> bool:
    """Shaded cells come in a few sizes, and bars in many."""
    shades = [shade for shade in sheet.shades if shade.width < box.width * 0.8 and box.shared_area(shade)]
    lengths = {round(max(shade.width, shade.height) / em * 2) for shade in shades}
    return len(lengths) > max(2, len(shades) / 3)


def _has_axis(grid: Grid) -> bool:
    """Whether the numbers down the left side fall in even steps."""
    labels = (line.text.translate(_PLAIN_NUMBER) for e in grid.entries if e.first == 0 for line in e.lines)
    ticks = [float(label) for label in labels if _TICK.fullmatch(label)]
    steps = {round(a - b, 6) for a, b in pairwise(ticks)}
    years = all(1900 < tick < 2100 for tick in ticks)
    return len(ticks) > 3 and len(steps) == 1 and min(steps) > 0 and not years
