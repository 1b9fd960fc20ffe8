"""How many of a table's printed lines are its headings."""

import re

from ocr.geometry import Box
from ocr.tables.columns import Column
from ocr.tables.pieces import Row
from ocr.tables.ruling import Ruling

_MOST_LINES = 9
_YEARS = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?\W?|\(\d\)")


def heading_lines(rows: list[Row], box: Box, columns: list[Column], ruling: Ruling) -> int:
    data = [index for index, row in enumerate(rows[: _MOST_LINES + 1]) if _is_data(row, columns)]
    for index in range(1, min(len(rows), _MOST_LINES + 1)):
        if ruling.floor_share(rows[index - 1][0].y, rows[index][0].y, box.left, box.right) < 0.93:
            continue
        above = rows[:index]
        full = sum(len(row) == len(columns) for row in above)
        if sum(each < index for each in data) > 1 or (full > 2 and index > len(rows) / 2):
            break
        if any(len(row) > 1 for row in above):
            return index
    return _unruled_heading_lines(rows, columns, next((index for index in data if index), 0) or _bold_lines(rows))


def _unruled_heading_lines(rows: list[Row], columns: list[Column], first_data: int) -> int:
    """The lines above the first numbers, as far as the second one that has a label."""
    labelled = False
    for index, row in enumerate(rows[:first_data]):
        if index and _is_bold(rows[index - 1]) and not _is_bold(row) and not row[0].text.startswith("("):
            return index
        if row[0].box.left < columns[0].right:
            if index and (len(row) == 1 or labelled) and not row[0].text[:1].islower():
                return index
            labelled = True
    return first_data


def _bold_lines(rows: list[Row]) -> int:
    return next((index for index, row in enumerate(rows[:_MOST_LINES]) if not _is_bold(row)), 1) or 1


def _is_bold(row: Row) -> bool:
    return all(piece.words[0].bold for piece in row)


def _is_data(row: Row, columns: list[Column]) -> bool:
    values = sum(piece.is_value and not _YEARS.fullmatch(piece.text) for piece in row[1:])
    return values > 0 and 2 * values >= len(row) - 1 and row[0].box.left < columns[min(1, len(columns) - 2)].right
