"""One sheet's blocks."""

from ocr.blocks import Block
from ocr.sheet import Sheet
from ocr.tables.finding import take_tables
from ocr.text import escape


def arrange(sheet: Sheet, number: int) -> tuple[Block, ...]:
    tables, sheet = take_tables(sheet, number)
    blocks = []
    for line in sheet.lines:
        mark = "$$" if line.display else "$"
        tag = f"\\tag{{{line.tag}}}" if line.tag else ""
        text = "".join(
            " " * (not w.joined) + (escape(w.text) if w.kind == "text" else f"{mark}{w.text}{tag}{mark}") for w in line.words
        ).strip()
        blocks.append(Block("formula" if line.display else "paragraph", text, text, page=number, box=line.box))
    return (*blocks, *tables)
