"""Text and Markdown files."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from html import escape as escape_html
from itertools import pairwise

from markdown_it.token import Token

from native_host.document import Document
from native_host.markdown import markdown_parser
from native_host.reading.html import all_blocks
from ocr.blocks import Block
from ocr.spans import code_markdown
from ocr.text import clean, escape

_LIST_ITEM = re.compile(r"[-*•]\s|\d+[.)]\s")
_COLUMN_GAP = re.compile(r"[^\s.](?: {3,}|\t)\S")
_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:)(.*?)\n---\n", re.DOTALL)
_INLINE_TAG = re.compile(r"<!--|</?(?:a|b|br|code|del|em|i|img|ins|kbd|mark|s|small|span|strong|su[bp]|u)(?:\s|/?>)")


def read_text(text: str, name: str) -> Document:
    paragraphs = (each for each in re.split(r"\n(?:[^\S\n]*\n)+", clean(text)) if each.strip())
    return Document(name, "", tuple(block for paragraph in paragraphs for block in _blocks(paragraph)))


def _blocks(paragraph: str) -> Iterator[Block]:
    laid_out = textwrap.dedent(paragraph).strip("\n").rstrip()
    lines = [line for line in laid_out.splitlines() if line.strip()]
    has_columns = sum(bool(_COLUMN_GAP.search(line)) for line in lines) * 2 > len(lines) > 1
    is_indented = any(line[0].isspace() for line in lines[1:]) and not any(map(_LIST_ITEM.match, lines))
    if has_columns or is_indented:
        yield Block("code", laid_out, code_markdown(laid_out))
    else:
        for line in _unwrapped([" ".join(line.split()) for line in lines]):
            yield Block("paragraph", line, escape(line))


def _unwrapped(lines: list[str]) -> list[str]:
    """Joins lines that were broken only to fit a width; other line breaks mean something and stay."""
    width = max(map(len, lines))
    if not 40 <= width <= 130 or all(re.match(r"\[?\d", line) for line in lines):
        return lines
    joined = lines[:1]
    for previous, line in pairwise(lines):
        was_full = len(previous) + len(line.split()[0]) >= width * 0.85
        if was_full and not _LIST_ITEM.match(line) and "|" not in line:
            joined[-1] += " " + line
        else:
            joined.append(line)
    return joined


def read_markdown(text: str, name: str) -> Document:
    front_matter = _FRONT_MATTER.match(text := clean(text))
    parser = markdown_parser(html=True)
    parser.add_render_rule("html_inline", _formatting_or_text)
    blocks = all_blocks(parser.render(text[front_matter.end() if front_matter else 0 :]))
    aside = [Block("code", front_matter[1], code_markdown(front_matter[1]), main=False)] if front_matter else []
    return Document(name, "", (*aside, *blocks))


def _formatting_or_text(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    """In a sentence, "List<String>" and "a <script> tag" are words, not markup."""
    tag = tokens[index].content
    return tag if _INLINE_TAG.match(tag) else escape_html(tag)
