"""OTSL, the model's notation for tables: a tag for every place in the grid, and one for the end of each row."""

import re
from itertools import takewhile

from ocr.tables.writing import Cell
from ocr.vision.inline import spans_in

_PLACE = re.compile(r"<(fcel|ecel|ched|rhed|srow|lcel|ucel|xcel)>")
_JOINS_LEFT, _JOINS_ABOVE = "lcel", "ucel"


def table_rows(otsl: str) -> list[list[Cell]]:
    split_rows = (_PLACE.split(row)[1:] for row in otsl.split("<nl>"))
    grid = [list(zip(row[::2], row[1::2], strict=True)) for row in split_rows if row]
    tags = {(r, c): tag for r, row in enumerate(grid) for c, (tag, _) in enumerate(row)}
    covered: set[tuple[int, int]] = set()
    rows: list[list[Cell]] = []
    for r, row in enumerate(grid):
        rows.append([])
        for c, (tag, text) in enumerate(row):
            if (r, c) in covered:
                continue
            columns = 1 + _run(tags, [(r, later) for later in range(c + 1, len(row))], _JOINS_LEFT)
            height = 1 + _run(tags, [(later, c) for later in range(r + 1, len(grid))], _JOINS_ABOVE)
            covered.update((r + down, c + across) for down in range(height) for across in range(columns))
            rows[-1].append(Cell(spans_in(text), "th" if tag == "ched" else "td", columns, height))
    return rows


def _run(tags: dict[tuple[int, int], str], places: list[tuple[int, int]], joining: str) -> int:
    return len(list(takewhile(lambda place: tags.get(place) == joining, places)))
