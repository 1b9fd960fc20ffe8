"""Tables in plain text, with a bar between cells."""

import re
from collections import Counter

from ocr.blocks import Block
from ocr.spans import Span
from ocr.tables.writing import Cell, table_markdown, table_text

GRID_LINE = re.compile(r"(?=.*[-=]{2})(?=.*[|+])[-=+|: ]+")


def pipe_table(lines: list[str]) -> Block | None:
    """None unless the lines end in a bar, have a rule or agree on their columns, as commands and prose rarely do."""
    texts = [line.strip() for line in lines if not GRID_LINE.fullmatch(line)]
    if len(texts) < 2 or "|" not in texts[0]:
        return None
    is_framed = all(text.startswith("|") and text.endswith("|") for text in texts)
    rows = [text[is_framed:].removesuffix("|").split("|") for text in texts]
    widths = Counter(map(len, rows))
    is_ruled = len(texts) < len(lines) or sum(text.endswith("|") for text in texts) * 2 > len(texts)
    is_regular = len(widths) == 1 and len(rows) > 2 and all(cell.strip() for cell in rows[0][1:])
    is_mostly_padding = max(widths) * len(rows) > 20 * sum(map(len, rows))
    if max(widths) < 2 or not (is_ruled or is_regular) or is_mostly_padding:
        return None
    cells = [[Cell([Span(cell)]) for cell in row] for row in rows]
    text = table_text(cells)
    return Block("table", text, table_markdown(cells)) if text else None
