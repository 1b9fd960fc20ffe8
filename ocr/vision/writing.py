"""Blocks from what a model wrote. Its text stays text: only formulas pass as markup."""

import re
from dataclasses import replace

from ocr.blocks import Block
from ocr.displays import as_display, as_unread_display
from ocr.spans import Span, markdown_text, plain_text
from ocr.tables.writing import Cell, table_markdown, table_text
from ocr.text import escape_line_start
from ocr.vision.latex import tidy, without_number

DEEPEST_HEADING = 6


def as_prose(block: Block, spans: list[Span], marker: str = "") -> Block:
    """`marker` is the Markdown that starts a list item."""
    text, markdown = plain_text(spans), escape_line_start(markdown_text(spans))
    if block.kind == "heading":
        return replace(block, text=text, markdown="#" * block.level + " " + re.sub(r" (#+)$", r" \\\1", markdown))
    return replace(block, text=marker.lstrip() + text if text else "", markdown=marker + markdown)


def as_formula(block: Block, written: str, tag: str = "") -> Block:
    """A displayed formula, marked as unread if its LaTeX is broken."""
    bare, written_tag = without_number(written)
    tag = re.sub(r"[\\{}$%]", "", tag or written_tag)
    return as_display(block, latex, tag) if (latex := tidy(bare)) else as_unread_display(block, block.box, tag)


def as_table(block: Block, rows: list[list[Cell]]) -> Block:
    return replace(block, text=table_text(rows), markdown=table_markdown(rows), regions=())
