"""Finds the tables on a sheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ocr.blocks import Block
from ocr.geometry import Box
from ocr.line_ends import vocabulary_of
from ocr.sheet import Line, Sheet
from ocr.tables.blocks import table_block
from ocr.tables.drawings import is_drawing
from ocr.tables.entries import Grid
from ocr.tables.frames import Frame, find_frames
from ocr.tables.growth import grown_down, grown_up, seeds, widest_pitch, with_labels
from ocr.tables.judging import is_table
from ocr.tables.pieces import Piece, Pieces, Row, box_of, pieces_of, rows_of
from ocr.tables.prose import Prose, has_caption, has_figure_caption, is_caption, is_long, is_note
from ocr.tables.rows import grid_of
from ocr.tables.ruling import Ruling

# In ems: how much further apart two rows may be for the rule between them.
_ROOM_FOR_RULE = 0.95
# A first try may have started from a line above the table.
_MOST_TRIES = 2


def take_tables(sheet: Sheet, number: int) -> tuple[list[Block], Sheet]:
    """The tables, and the sheet without their lines, rules and shades."""
    finder = _Finder(sheet)
    found = [*finder.framed(), *finder.unframed()]
    if not found:
        return [], sheet
    vocabulary = vocabulary_of(sheet.lines)
    blocks = [table_block(grid, box, number, vocabulary) for grid, box in found]
    boxes = [box.grown(2) for _, box in found]

    def outside(marks: tuple[Box, ...]) -> tuple[Box, ...]:
        return tuple(m for m in marks if not any(b.holds_centre_of(m) and m.area <= 1.5 * b.area for b in boxes))

    lines = tuple(finder.lines_left(boxes))
    rest = replace(sheet, lines=lines, rules=outside(sheet.rules), shades=outside(sheet.shades))
    return sorted(blocks, key=lambda block: (block.box.top, block.box.left) if block.box else (0, 0)), rest


class _Finder:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._ruling = Ruling.of(sheet)
        self._cut = [pieces_of(line, self._ruling) for line in sheet.lines]
        self._pieces = Pieces(piece for pieces in self._cut for piece in pieces)
        self._prose = Prose(self._pieces)
        self._failures: Counter[Piece] = Counter()

    def framed(self) -> Iterator[tuple[Grid, Box]]:
        for frame in find_frames(self._ruling, self._pieces, self._prose):
            inside = [piece for piece in self._pieces.touching(frame.box) if frame.box.holds_centre_of(piece.box)]
            rows = rows_of(inside)
            if not (kept := _without_captions(rows, frame.box)):
                continue
            text = box_of(kept)
            top = frame.box.top if kept[0] is rows[0] else text.top
            box = frame.box._replace(top=top, bottom=frame.box.bottom if kept[-1] is rows[-1] else text.bottom)
            kept = self._with_outer_rows(kept, frame)
            if grid := self._take(kept, replace(frame, box=box)):
                yield grid, Box.around((box, grid.layout.box))

    def unframed(self) -> Iterator[tuple[Grid, Box]]:
        failures = self._failures
        for seed in seeds(self._pieces, self._prose, self._ruling):
            start = [piece for row in seed for piece in row]
            if min(failures[piece] for piece in start) >= _MOST_TRIES or not self._pieces.taken.isdisjoint(start):
                continue
            rows = grown_down(seed, self._pieces, self._prose)
            if sum(len(row) > 1 for row in rows) < 2:
                continue
            rows = with_labels(rows, self._pieces, self._prose, self._ruling)
            whole = grown_up(rows, self._pieces, self._prose, max(widest_pitch(rows[:5]), 1.6) + _ROOM_FOR_RULE)
            if grid := self._take(rows_of(self._filled(whole)), None):
                yield grid, grid.layout.box
            else:
                failures.update(piece for row in rows for piece in row)

    def lines_left(self, boxes: list[Box]) -> Iterator[Line]:
        taken = self._pieces.taken
        for line, pieces in zip(self._sheet.lines, self._cut, strict=True):
            if taken.isdisjoint(pieces):
                if pieces or not line.box.is_centred_in_any(boxes):  # or it is a row of leaders
                    yield line
            elif words := tuple(word for piece in pieces if piece not in taken for word in piece.words):
                yield line.cut_to(words)

    def _filled(self, rows: list[Row]) -> list[Piece]:
        """Everything in the rows' box, which may be wider now than when its first rows were found."""
        box = box_of(rows)
        inside = (piece for piece in self._pieces.touching(box) if box.holds_centre_of(piece.box))
        return list(dict.fromkeys([*inside, *(piece for row in rows for piece in row)]))

    def _with_outer_rows(self, rows: list[Row], frame: Frame) -> list[Row]:
        rows = with_labels(rows, self._pieces, self._prose, self._ruling)
        if frame.gridded and len(rows) > 2 and not (len(rows[0]) > 2 and all(p.is_value for p in rows[0][1:])):
            return rows
        reach = min(widest_pitch(rows) or 1.5, 2) + _ROOM_FOR_RULE
        below = grown_down(rows, self._pieces, self._prose, reach)
        above = grown_up(rows, self._pieces, self._prose, reach)
        added_above, added_below = above[: -len(rows)], below[len(rows) :]
        width = max(map(len, rows))
        closed = frame.gridded and len(rows) > 2
        return [*_if_rows(added_above, width), *rows, *([] if closed else _if_rows(added_below, width))]

    def _take(self, rows: list[Row], frame: Frame | None) -> Grid | None:
        grid = grid_of(rows, self._ruling)
        if not grid:
            return None
        box = (frame or grid.layout).box
        captioned = has_caption(box, self._pieces, rows[0][0].size)
        called_figure = not captioned and has_figure_caption(box, self._pieces)
        if is_drawing(grid, self._sheet, box, called_figure=called_figure):
            if not frame or frame.gridded:
                self._failures.update({piece: _MOST_TRIES for row in rows for piece in row})
            return None
        if not frame and self._prose.is_cut(rows):
            return None
        if not is_table(grid, self._sheet, frame, captioned):
            return None
        self._pieces.taken.update(piece for row in rows for piece in row)
        return grid


def _if_rows(rows: list[Row], width: int) -> list[Row]:
    return rows if any(len(row) >= max(2, 0.6 * width) and not is_long(row[-1]) for row in rows) else []


def _without_captions(rows: list[Row], frame: Box) -> list[Row]:
    """A caption or notes may be inside the table's frame."""
    start = next((index for index, row in enumerate(rows) if len(row) > 1 and not is_caption(row)), len(rows))
    titles = [index for index, row in enumerate(rows[:start]) if is_caption(row) or _runs_across(row, frame)]
    if titles:
        start = titles[-1] + 1
        while start < len(rows) and len(rows[start]) == 1 and _is_next_line(rows[start - 1][0], rows[start][0]):
            start += 1
        rows = rows[start:]
    end = next((index for index in reversed(range(len(rows))) if len(rows[index]) > 1 and not is_note(rows[index])), -1)
    for index in range(end + 1, len(rows)):
        if is_note(rows[index]) or is_caption(rows[index]) or _runs_across(rows[index], frame):
            return rows[:index]
    return rows


def _runs_across(row: Row, frame: Box) -> bool:
    box = row[0].box
    return is_long(row[0]) and box.width > 0.7 * frame.width and box.left < frame.left + frame.width / 12


def _is_next_line(above: Piece, below: Piece) -> bool:
    return below.y - above.y < 1.35 * below.size
