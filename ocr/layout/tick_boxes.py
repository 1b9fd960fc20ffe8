"""A printed form draws its tick boxes as small squares. This makes each a word of the line that it labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ocr.geometry import Box
from ocr.sheet import TICKED, UNTICKED, Line, Sheet, Word

_SHORTEST_SIDE, _LONGEST_SIDE = 5, 18
# More small squares than this are the points of a chart.
_MOST_BOXES = 150


def with_tick_boxes(sheet: Sheet) -> Sheet:
    squares = list(_squares(sheet.rules))
    if not 0 < len(squares) <= _MOST_BOXES:
        return sheet
    fills, marks = _small(sheet.shades), _small((*sheet.shades, *sheet.curves))
    ticks = {square: any(map(square.holds_centre_of, marks)) for square in squares}
    filled = sum(any(map(square.holds_centre_of, fills)) for square in squares)
    if list(ticks.values()).count(False) < max(filled, 1):  # the key of a chart has at most one white square
        return sheet
    lines, taken = list(sheet.lines), []
    for square, ticked in ticks.items():
        if (index := _label_of(square, lines)) is not None:
            lines[index] = _with_word(lines[index], TICKED if ticked else UNTICKED, square)
            taken.append(square.grown(1.5))

    def rest(boxes: Sequence[Box]) -> tuple[Box, ...]:
        used = {box for box in _small(boxes) if box.is_centred_in_any(taken)}
        return tuple(box for box in boxes if box not in used)

    return replace(
        sheet, lines=tuple(lines), rules=rest(sheet.rules), shades=rest(sheet.shades), curves=rest(sheet.curves)
    )


def _small(boxes: Sequence[Box]) -> list[Box]:
    return [box for box in boxes if max(box.width, box.height) < 2 * _LONGEST_SIDE]


def _squares(rules: Sequence[Box]) -> Iterator[Box]:
    sides = [rule for rule in rules if _SHORTEST_SIDE < max(rule.width, rule.height) < _LONGEST_SIDE]
    walls = {(round(side.centre_x), round(side.centre_y)) for side in sides if side.height > side.width}
    levels = defaultdict(set)
    for side in sides:
        if side.width > side.height:
            levels[round(side.centre_x)].add(side)
    for stack in levels.values():
        for top, bottom in pairwise(sorted(stack, key=lambda side: side.top)):
            box = Box.around((top, bottom))
            if 0.8 < box.height / box.width < 1.25 and all(
                any((round(x) + dx, round(box.centre_y) + dy) in walls for dx in (-1, 0, 1) for dy in (-1, 0, 1))
                for x in (box.left, box.right)
            ):
                yield box


def _label_of(square: Box, lines: Sequence[Line]) -> int | None:
    """None where something is written in the square, or nothing beside it."""
    gaps = {
        index: -max(word.box.overlap_x(square) for word in line.words)
        for index, line in enumerate(lines)
        if line.words and line.direction in ("ltr", "rtl") and line.box.overlap_y(square) > square.height / 2
    }
    nearest = min(gaps, key=gaps.__getitem__, default=None)
    return nearest if nearest is not None and -square.width / 4 < gaps[nearest] < 1.5 * lines[nearest].size else None


def _with_word(line: Line, text: str, square: Box) -> Line:
    word = Word(text, square._replace(top=line.box.top, bottom=line.box.bottom), line.size)
    before = sum((each.box.centre_x < square.centre_x) == (line.direction == "ltr") for each in line.words)
    words = (*line.words[:before], word, *line.words[before:])
    return replace(line, words=words, box=Box.around((line.box, word.box)))
