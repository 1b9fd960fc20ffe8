"""Finds charts and diagrams, and the labels that are part of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ocr.geometry import Box
from ocr.layout.markers import CAPTION, FIGURE_CAPTION, SURE_BULLET
from ocr.layout.rows import Row
from ocr.sheet import Sheet

_GRID = 80
_MOST_FIGURES = 24
_FEWEST_CURVES = 6
_PROSE_LETTERS = 45
_SUBCAPTION = re.compile(r"\([a-z]\) \S")
_TICK = re.compile(r"[-−–$€£]*\d[\d.,]*\s?[%kKMB]?\$?")


class Figure(NamedTuple):
    box: Box
    labels: list[Row]


def find_figures(sheet: Sheet, stacks: Sequence[Sequence[Row]], body: float) -> list[Figure]:
    captions = [stack[0].box for stack in stacks if FIGURE_CAPTION.match(stack[0].text)]
    if not captions and not sheet.curves:
        return []
    other_captions = [stack[0].box for stack in stacks if CAPTION.match(stack[0].text)]
    free = [(Box.around(row.box for row in stack), stack) for stack in stacks if not _is_caption(stack[0])]
    areas = [area for area in _drawn_areas(sheet) if min(area.width, area.height) > 2.5 * body]
    figures = []
    for area in sorted(areas, key=lambda area: -area.area)[:_MOST_FIGURES]:
        inside = [stack for box, stack in free if area.holds_centre_of(box)]
        labels = [row for stack in inside if _is_label(stack, body) for row in stack]
        captioned = _has_near(area, captions, body)
        mostly_labels = _letters(labels) >= 0.6 * sum(map(_letters, inside))
        if not mostly_labels or area.area > 0.75 * sheet.bounds.area:
            continue
        members = [stack for box, stack in free if _belongs(box, stack, area, body)]
        rows = [row for stack in members for row in stack]
        if captioned or (_is_chart(sheet, area, rows, body) and not _has_near(area, other_captions, body)):
            taken = set(rows)
            free = [(box, stack) for box, stack in free if stack[0] not in taken]
            figures.append(Figure(Box.around([area, *(row.box for row in rows)]), rows))
    return figures


def _has_near(area: Box, captions: Sequence[Box], body: float) -> bool:
    return any(box.overlap_x(area) > 0 and box.overlap_y(area) > -6 * body for box in captions)


def _is_caption(row: Row) -> bool:
    return bool(CAPTION.match(row.text) or _SUBCAPTION.match(row.text))


def _is_label(stack: Sequence[Row], body: float) -> bool:
    if any(row.size > 1.3 * body or SURE_BULLET.match(row.text) for row in stack):
        return False
    return all(row.box.width < _PROSE_LETTERS * row.size / 2.2 for row in stack)


def _belongs(box: Box, stack: Sequence[Row], area: Box, body: float) -> bool:
    if area.holds_centre_of(box):
        return _is_label(stack, body)
    # Ticks and the names of axes lie outside the frame.
    lesser = all((row.size < 0.93 * body or _TICK.fullmatch(row.text)) and len(row.text) < 30 for row in stack)
    return lesser and area.grown(2.5 * body).holds_centre_of(box)


def _is_chart(sheet: Sheet, area: Box, rows: Sequence[Row], body: float) -> bool:
    """Without a caption, words among shapes may be all that a slide says, so it takes small type or a scale."""
    small = sum(row.size < 0.88 * body and not row.scanned for row in rows) > 0.7 * len(rows)
    scaled = sum(bool(_TICK.fullmatch(row.text)) for row in rows) >= max(5, 0.4 * len(rows))
    sample = sheet.curves[:: len(sheet.curves) // 2000 + 1]
    terse = _letters(rows) < 14 * len(rows)
    curves = sum(map(area.holds_centre_of, sample))
    return terse and ((scaled and curves > 0) or (small and curves >= _FEWEST_CURVES))


def _letters(rows: Iterable[Row]) -> int:
    return sum(len(row.text) for row in rows)


def _drawn_areas(sheet: Sheet) -> Iterator[Box]:
    """Boxes round the drawings that touch each other, found on a coarse grid."""
    bounds = sheet.bounds
    cell = max(bounds.width, bounds.height, 1) / _GRID
    filled = _filled_cells(sheet, cell)
    while filled:
        cells = [filled.pop()]
        for x, y in cells:
            touching = filled & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
            filled -= touching
            cells += touching
        xs, ys = [bounds.left + x * cell for x, _ in cells], [bounds.top + y * cell for _, y in cells]
        yield Box(min(xs), min(ys), max(xs) + cell, max(ys) + cell).grown(-cell / 2)


def _filled_cells(sheet: Sheet, cell: float) -> set[tuple[int, int]]:
    x, y, width, height = sheet.bounds.left, sheet.bounds.top, sheet.bounds.width, sheet.bounds.height
    marks = {
        (int((left - x) / cell), int((top - y) / cell), int((right - x) / cell), int((bottom - y) / cell))
        for boxes in (sheet.curves, sheet.pictures, sheet.shades, sheet.rules)
        for left, top, right, bottom in boxes
        if right - left < 0.92 * width and bottom - top < 0.8 * height
    }
    bits = [0] * _GRID
    for left, top, right, bottom in marks:
        mask = (1 << min(max(right + 1, 0), _GRID)) - (1 << min(max(left, 0), _GRID))
        for row in range(max(top, 0), min(bottom + 1, _GRID)):
            bits[row] |= mask
    return {(column, row) for row, mask in enumerate(bits) if mask for column in range(_GRID) if mask >> column & 1}
