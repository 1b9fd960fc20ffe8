"""HTML tables: which ones hold data, and those as text and Markdown."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from selectolax.lexbor import LexborNode

from native_host.reading.inline import Span, markdown_text, plain_text

_LONGEST_DATA_CELL = 1200
_WIDEST_SPAN = 100


@dataclass(frozen=True, slots=True)
class Cell:
    spans: list[Span]
    tag: str
    columns: int
    rows: int

    @classmethod
    def of(cls, node: LexborNode, spans: list[Span]) -> "Cell":
        def extent(name: str) -> int:
            value = (node.attributes.get(name) or "").strip()
            return min(max(int(value[:9]), 1), _WIDEST_SPAN) if value.isdecimal() else 1

        return cls(spans, node.tag or "td", extent("colspan"), extent("rowspan"))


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


def table_text(rows: list[list[Cell]]) -> str:
    """One line a row. A cell that spans rows is repeated, so that each line stands by itself."""
    lines = []
    carried: dict[tuple[int, int], str] = {}
    for r, row in enumerate(rows):
        texts: list[str] = []
        for cell in [*row, None]:
            while (r, len(texts)) in carried:
                texts.append(carried.pop((r, len(texts))))
            if cell:
                for text in [plain_text(cell.spans), *[""] * (cell.columns - 1)]:
                    carried.update({(r + below, len(texts)): text for below in range(1, cell.rows)})
                    texts.append(text)
        if any(texts):
            lines.append(" | ".join(texts).rstrip(" |").strip())
    return "\n".join(lines)


def table_markdown(rows: list[list[Cell]]) -> str:
    if any(cell.columns > 1 or cell.rows > 1 for row in rows for cell in row):
        return "\n".join(["<table>", *(f"<tr>{''.join(map(_html_cell, row))}</tr>" for row in rows), "</table>"])
    width = max(map(len, rows))
    texts = [[markdown_text(cell.spans).replace("|", "\\|") for cell in row] for row in rows if row]
    texts.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in texts)


def _html_cell(cell: Cell) -> str:
    extents = (f' {name}="{size}"' for name, size in (("colspan", cell.columns), ("rowspan", cell.rows)) if size > 1)
    spans = (span if span.style == "formula" else Span(span.text.replace("$", "\\$")) for span in cell.spans)
    return f"<{cell.tag}{''.join(extents)}>{escape(plain_text(spans), quote=False)}</{cell.tag}>"
