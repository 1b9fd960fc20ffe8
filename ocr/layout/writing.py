"""Writes a paragraph as a block."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace
from statistics import median

from ocr.blocks import Block
from ocr.displays import as_display, as_unread_display
from ocr.layout import markers
from ocr.layout.paragraphs import Paragraph, is_contents_entry
from ocr.layout.rows import Row, page_box, spelling
from ocr.phrases import phrase, unread_regions
from ocr.sheet import Word
from ocr.spans import code_markdown
from ocr.text import clean, escape_line_start

_DECIMAL_COUNTER = re.compile(r"\d{1,3}[.)] ")
_DEEPEST_INDENT = 120


def block_of(paragraph: Paragraph, number: int, vocabulary: Set[str]) -> Block:
    rows = paragraph.rows
    block = Block(paragraph.kind, "", "", page=number, box=page_box(rows), method="scan" if rows[0].scanned else "text")
    if paragraph.kind == "formula":
        return _formula(block, rows[0])
    if paragraph.kind == "code":
        return _code(block, rows)
    lines = [_without_leaders(row, listed=paragraph.kind == "list") for row in rows]
    if paragraph.kind == "list":
        lines[0] = _without_bullet(lines[0])
    if paragraph.kind == "heading":
        lines = [[replace(word, link="") for word in line] for line in lines]
    text, markdown, regions = phrase(lines, vocabulary)
    if paragraph.kind == "heading":
        markdown = "#" * paragraph.level + " " + re.sub(r"(?<= )#+$", r"\\\g<0>", markdown)
        return replace(block, text=text, markdown=markdown, regions=regions, level=paragraph.level, size=paragraph.size)
    markdown = _item(markdown, paragraph.level) if paragraph.kind == "list" else escape_line_start(markdown)
    return replace(block, text=text, markdown=markdown, regions=regions)


def _item(markdown: str, depth: int) -> str:
    counter = _DECIMAL_COUNTER.match(markdown)
    marker, rest = (counter[0], markdown[counter.end() :]) if counter else ("- ", markdown)
    # Four spaces nest under both "- " and "10. ".
    return "    " * depth + marker + escape_line_start(rest)


def _without_bullet(words: Sequence[Word]) -> Sequence[Word]:
    first = spelling(words[0])
    bullet = markers.BULLET.match(first)
    if not bullet:
        return words
    rest = first[bullet.end() :]
    return [replace(words[0], text=rest), *words[1:]] if rest else words[1:]


def _without_leaders(row: Row, *, listed: bool) -> Sequence[Word]:
    """A row of dots becomes one ellipsis."""
    if not markers.LEADERS.search(row.text):
        *title, last = row.words
        return [*title, replace(last, text="…"), last] if listed and is_contents_entry(row) else row.words
    words: list[Word] = []
    for word in row.words:
        text = markers.LEADERS.sub(" … ", word.text).strip() if word.kind == "text" else word.text
        if word.kind == "text" and not text.strip(".·…․‥ ") and words and not (word.joined and text == "."):
            if not words[-1].text.endswith("…"):
                words.append(replace(word, text="…", joined=False, mono=False))
        else:
            words.append(replace(word, text=text, joined=word.joined and not (words and words[-1].text.endswith("…"))))
    return words


def _formula(block: Block, row: Row) -> Block:
    word, tag = row.words[0], row.lines[0].tag
    if word.kind == "unread":
        return as_unread_display(block, word.box, tag)
    return as_display(block, " ".join(word.text.split()), tag)


def _code(block: Block, rows: Sequence[Row]) -> Block:
    """A typewriter face has one width for every letter, which gives back the spaces."""
    words = [word for row in rows for word in row.words]
    width = max(median(word.box.width / len(word.text) for word in words if word.kind == "text" and word.text), 1)
    margin = min(word.box.left for word in words)
    lines = []
    for index, row in enumerate(rows):
        if index and row.middle - rows[index - 1].middle > 1.9 * row.size:
            lines.append("")
        line, right = "", margin
        for word in row.words:
            spaces = min(round((word.box.left - right) / width), _DEEPEST_INDENT)
            line += " " * max(spaces, bool(line) and not word.joined) + spelling(word)
            right = word.box.right
        lines.append(line)
    text = clean("\n".join(lines))
    return replace(block, text=text, markdown=code_markdown(text), regions=unread_regions(words))
