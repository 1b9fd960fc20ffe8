"""HTML tables: which ones hold data, and their cells."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from ocr.spans import Span
from ocr.tables.writing import Cell

_LONGEST_DATA_CELL = 1200
_WIDEST_SPAN = 100


def cell_of(node: LexborNode, spans: list[Span]) -> Cell:
    def extent(name: str) -> int:
        value = (node.attributes.get(name) or "").strip()
        return min(max(int(value[:9]), 1), _WIDEST_SPAN) if value.isdecimal() else 1

    return Cell(spans, node.tag or "td", extent("colspan"), extent("rowspan"))


def area(rows: list[list[Cell]]) -> int:
    """The cells that are written out: a merged one is repeated, and a short row is padded."""
    merged = sum(cell.columns * cell.rows for row in rows for cell in row)
    return max(merged, len(rows) * max(map(len, rows), default=0))


def table_rows(table: LexborNode) -> Iterator[tuple[LexborNode, list[LexborNode]]]:
    for row in table.css("tr"):
        yield row, [cell for cell in row.iter() if cell.tag in ("td", "th")]


def holds_data(table: LexborNode) -> bool:
    """False for a table that only lays out a page, a forum post or an equation."""
    if table.attributes.get("role") == "presentation" or len(table.css("table, pre, h1, h2, h3, form")) > 1:
        return False  # the table itself is the first match
    rows = [cells for _, cells in table_rows(table)]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return False
    return bool(table.css_first("th")) or all(len(cell.text()) < _LONGEST_DATA_CELL for row in rows for cell in row)
