"""A page's plain text in a few milliseconds, to search until the page has been read properly."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pymupdf

from ocr.blocks import Block, Page
from ocr.geometry import Box
from ocr.layout.markers import LEADERS
from ocr.pdf.trust import looks_unreliable
from ocr.phrases import phrase
from ocr.sheet import Word
from ocr.text import escape_line_start

_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_WHITESPACE
_LONGEST_HEADING = 140
_HEADING_SCALE = 1.15

_Lines = list[list[Word]]


def draft_page(page: pymupdf.Page, number: int) -> Page | None:
    """None where only OCR can tell what the page says."""
    matrix = page.rotation_matrix
    groups = [
        (lines, Box(*pymupdf.Rect(block["bbox"]) * matrix))
        for block in page.get_text("dict", flags=_FLAGS)["blocks"]
        if (lines := [words for line in block["lines"] if (words := list(_words(line)))])
    ]
    words = [word for lines, _ in groups for line in lines for word in line]
    if looks_unreliable(page, " ".join(word.text for word in words)):
        return None
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    blocks = tuple(block for lines, box in groups if (block := _block(lines, box, number, body_size)).text)
    return Page(number, "text", blocks, (page.rect.width, page.rect.height))


def _words(line: dict[str, Any]) -> Iterator[Word]:
    """A run in one font stands in for a word: nothing here needs finer."""
    spaced, largest = False, max((span["size"] for span in line["spans"]), default=0)
    for span in line["spans"]:
        if text := LEADERS.sub(" … ", span["text"]).strip():
            yield Word(
                text,
                Box(*span["bbox"]),
                round(span["size"], 1),
                joined=not (spaced or span["text"][0].isspace()),
                bold=bool(span["flags"] & pymupdf.TEXT_FONT_BOLD),
                # MuPDF also takes the prose after a subscript for raised, though it is full size.
                raised=bool(span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT) and span["size"] < largest,
            )
        spaced = span["text"][-1:].isspace()


def _block(lines: _Lines, box: Box, number: int, body_size: float) -> Block:
    text, markdown, _ = phrase(lines)
    words = [word for line in lines for word in line]
    size = min(word.size for word in words)
    stands_out = size > body_size * _HEADING_SCALE or (size >= body_size and all(word.bold for word in words))
    if stands_out and len(text) <= _LONGEST_HEADING and not text.endswith((".", ",")):
        return Block("heading", text, f"## {markdown}", 2, page=number, box=box, size=size)
    return Block("paragraph", text, escape_line_start(markdown), page=number, box=box)
