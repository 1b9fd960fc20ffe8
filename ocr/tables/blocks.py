"""A worked-out grid as a block."""

from collections.abc import Set

from ocr.blocks import UNREAD_FORMULA, Block, Method, Region
from ocr.geometry import Box
from ocr.phrases import spans_of, unread_regions
from ocr.tables.entries import Entry, Grid
from ocr.tables.judging import is_doubtful
from ocr.tables.writing import Cell, table_markdown, table_text


def table_block(grid: Grid, box: Box, number: int, vocabulary: Set[str]) -> Block:
    lines = grid.printed_lines()
    rows = _entry_rows(grid, right_to_left=sum(line.direction == "rtl" for line in lines) > len(lines) / 3)
    cells = [[_cell(entry, index < grid.head, vocabulary) for entry in row] for index, row in enumerate(rows)]
    scanned = any(line.scanned for line in lines)
    regions = unread_regions(word for row in rows for entry in row if entry for word in entry.words)
    text = table_text(cells)
    # The text repeats a cell that spans rows, and then its marks no longer match the regions one for one.
    if text.count(UNREAD_FORMULA) != len(regions) or (scanned and (regions or is_doubtful(grid))):
        regions = (Region("table", box),)
    method: Method = "scan" if scanned else "text"
    return Block("table", text, table_markdown(cells), page=number, box=box, method=method, regions=regions)


def _entry_rows(grid: Grid, right_to_left: bool) -> list[list[Entry | None]]:
    """Each entry where it starts, and None for an empty cell."""
    holders = grid.holders()
    columns = range(grid.width)[:: -1 if right_to_left else 1]
    return [
        [e for c in columns if (e := holders.get((r, c))) is None or (e.top, e.first) == (r, c)]
        for r in range(grid.height)
    ]


def _cell(entry: Entry | None, is_heading: bool, vocabulary: Set[str]) -> Cell:
    tag = "th" if is_heading else "td"
    if not entry:
        return Cell([], tag)
    spans = spans_of([line.words for line in entry.lines], vocabulary)
    return Cell(spans, tag, len(entry.columns), len(entry.rows))
