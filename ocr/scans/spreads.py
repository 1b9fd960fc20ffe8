"""Tells two facing pages from one wide page."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ocr.geometry import Box
from ocr.sheet import Line, Sheet

_PAGE_NUMBER = re.compile(r"^\W*(\d{1,4})\b|\b(\d{1,4})\W*$")
_LINES_OF_A_PAGE = 8
_PROSE_LINE = 12
"""In ems; the cells of a table are shorter."""


def split_spread(sheet: Sheet) -> list[Sheet]:
    """The pages in reading order, or the sheet alone."""
    fold = _fold(sheet)
    if fold is None:
        return [sheet]
    halves = [_part(sheet, sheet.bounds._replace(right=fold)), _part(sheet, sheet.bounds._replace(left=fold))]
    if not (all(map(_is_page_of_prose, halves)) or _are_numbered(*halves)):
        return [sheet]
    leftwards = sum(line.direction in ("rtl", "vertical") for line in sheet.lines) > len(sheet.lines) / 2
    return halves[::-1] if leftwards else halves


def _fold(sheet: Sheet) -> float | None:
    """The middle of the widest channel near the centre that no line crosses."""
    bounds = sheet.bounds
    if bounds.width < 1.1 * bounds.height or not sheet.lines:
        return None
    boxes = sorted(
        line.box
        for line in sheet.lines
        if len(line.words) > 1 or line.box.width > 3 * line.size or line.direction == "vertical"
    )
    widest, fold, reached = 0.035 * bounds.width, None, boxes[0].right if boxes else 0
    for box in boxes:
        middle = (reached + box.left) / 2
        central = reached < bounds.centre_x + 0.05 * bounds.width and box.left > bounds.centre_x - 0.05 * bounds.width
        if central and box.left - reached > widest:
            widest, fold = box.left - reached, middle
        reached = max(reached, box.right)
    return fold


def _part(sheet: Sheet, bounds: Box) -> Sheet:
    def held(box: Box) -> bool:
        return (box.centre_x < bounds.right) if bounds.left == sheet.bounds.left else (box.centre_x >= bounds.left)

    return replace(
        sheet,
        bounds=bounds,
        lines=tuple(line for line in sheet.lines if held(line.box)),
        rules=tuple(filter(held, sheet.rules)),
        pictures=tuple(filter(held, sheet.pictures)),
    )


def _is_page_of_prose(half: Sheet) -> bool:
    return (
        sum(max(line.box.width, line.box.height) > _PROSE_LINE * line.size for line in half.lines) >= _LINES_OF_A_PAGE
    )


def _are_numbered(left: Sheet, right: Sheet) -> bool:
    """Whether their first or last lines hold consecutive numbers, the even one on the left."""
    return any(number % 2 == 0 and number + 1 in _edge_numbers(right.lines) for number in _edge_numbers(left.lines))


def _edge_numbers(lines: Sequence[Line]) -> set[int]:
    ordered = sorted(lines, key=lambda line: line.box.top)
    texts = (" ".join(word.text for word in line.words) for line in ordered[:2] + ordered[-2:])
    return {int(found[1] or found[2]) for text in texts for found in _PAGE_NUMBER.finditer(text)}
