"""Text files."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby, pairwise

from native_host.document import Document
from native_host.reading.limits import check_text
from native_host.reading.plain_headings import Piece, mark_headings
from native_host.reading.plain_tables import GRID_LINE, pipe_table
from ocr.blocks import Block
from ocr.spans import code_markdown
from ocr.text import clean, escape

_LIST_ITEM = re.compile(r"[-*•]\s|\d+[.)]\s")
_COLUMN_GAP = re.compile(r"[^\s.](?: {3,}|\t)\S")
_UNDERLINE = re.compile(r"([-=~^*#+])\1{2,}")
_MARKED_HEADING = re.compile(r"(={2,6}) ?([^=\s][^=]{0,150}?) ?\1|(#{1,6}) +(\w.{0,150})")


def read_text(text: str, name: str) -> Document:
    check_text(text)
    paragraphs = (each for each in re.split(r"\n(?:[^\S\n]*\n)+", clean(text)) if each.strip())
    underlines: list[str] = []
    return Document(name, "", mark_headings([piece for each in paragraphs for piece in _pieces(each, underlines)]))


def _pieces(paragraph: str, underlines: list[str]) -> Iterator[Piece]:
    """`underlines` gathers the file's styles of underlining, which rank in the order of their first use."""
    lines = [line.rstrip() for line in textwrap.dedent(paragraph).splitlines() if line.strip()]
    top = int(len(lines) > 2 and lines[0] == lines[2] and bool(_UNDERLINE.fullmatch(lines[0])))
    if len(lines) > top + 1 and _is_underlined(lines[top], lines[top + 1]):
        if (style := lines[top + 1][0] * (1 + top)) not in underlines:
            underlines.append(style)
        yield Piece(_paragraph(lines[top]), level=underlines.index(style) + 1)
        lines = lines[top + 2 :]
    elif (marked := _MARKED_HEADING.fullmatch(lines[0])) and (marked[1] or len(lines) == 1):
        yield Piece(_paragraph(marked[2] or marked[4]), level=len(marked[1] or marked[3]))
        lines = lines[1:]
    text: list[str] = []
    for _, run in groupby(lines, lambda line: "|" in line or bool(GRID_LINE.fullmatch(line))):
        if table := pipe_table(rows := list(run)):
            yield from _text(text, alone=False)
            yield Piece(table)
            text = []
        else:
            text += rows
    yield from _text(text, alone="\n" not in paragraph.strip())


def _is_underlined(line: str, rule: str) -> bool:
    fits = abs(len(rule) - len(line)) <= 4 or rule[0] == "="
    return fits and bool(_UNDERLINE.fullmatch(rule)) and any(map(str.isalpha, line)) and not _COLUMN_GAP.search(line)


def _text(lines: list[str], *, alone: bool) -> Iterator[Piece]:
    if not lines:
        return
    laid_out = textwrap.dedent("\n".join(lines))
    lines = laid_out.splitlines()
    column_lines = sum(bool(_COLUMN_GAP.search(line)) for line in lines)
    is_indented = any(line[0].isspace() for line in lines[1:]) and not any(map(_LIST_ITEM.match, lines))
    if column_lines * 2 > len(lines) > 1 or is_indented:
        yield Piece(Block("code", laid_out, code_markdown(laid_out)))
        return
    is_verse = len(lines) > 2 and all(len(line) < 80 and line[0].isupper() for line in lines)
    is_running_head = column_lines == len(lines) == 1 and not laid_out[0].isdigit()
    unwrapped = _unwrapped([" ".join(line.split()) for line in lines])
    for nth, line in enumerate(unwrapped, 1):
        yield Piece(_paragraph(line), alone=alone, last=nth == len(unwrapped) > 1, fixed=is_verse or is_running_head)


def _paragraph(line: str) -> Block:
    text = " ".join(line.split())
    return Block("paragraph", text, escape(text))


def _unwrapped(lines: list[str]) -> list[str]:
    """Joins lines that were broken only to fit a width; other line breaks mean something and stay."""
    width = max(map(len, lines))
    if not 40 <= width <= 130 or all(re.match(r"\[?\d", line) for line in lines):
        return lines
    joined = [lines[:1]]
    for previous, line in pairwise(lines):
        was_full = len(previous) + len(line.split()[0]) >= width * 0.85
        if was_full and not _LIST_ITEM.match(line) and "|" not in line:
            joined[-1].append(line)
        else:
            joined.append([line])
    return [" ".join(run) for run in joined]
