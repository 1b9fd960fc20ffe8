"""A table's cells as plain text and as Markdown, for printed tables and those of web pages."""

from dataclasses import dataclass
from html import escape

from ocr.inert import inert_latex
from ocr.spans import Span, markdown_text, plain_text
from ocr.text import clean

# Inside HTML a backslash escapes nothing, so what could open a formula is written as an entity.
_FORMULA_MARKS = str.maketrans({"$": "&#36;", "\\": "&#92;"})


@dataclass(frozen=True, slots=True)
class Cell:
    spans: list[Span]
    tag: str = "td"
    columns: int = 1
    rows: int = 1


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
    return f"<{cell.tag}{''.join(extents)}>{plain_text(map(_html_span, cell.spans))}</{cell.tag}>"


def _html_span(span: Span) -> Span:
    html = escape(clean(span.text), quote=False)
    return span._replace(text=inert_latex(html)) if span.style == "formula" else Span(html.translate(_FORMULA_MARKS))
