"""Text and Markdown files."""

import re
from itertools import pairwise

from mdit_py_plugins.front_matter import front_matter_plugin

from native_host.document import Document
from native_host.markdown import markdown_parser
from native_host.reading.html import all_blocks
from ocr.blocks import Block
from ocr.text import clean, escape


def read_text(text: str, name: str) -> Document:
    paragraphs = (
        [" ".join(line.split()) for line in lines.splitlines()] for lines in re.split(r"\n\s*\n", clean(text))
    )
    blocks = (
        Block("paragraph", line, escape(line)) for lines in paragraphs for line in _unwrapped([*filter(None, lines)])
    )
    return Document(name, "", tuple(blocks))


def _unwrapped(lines: list[str]) -> list[str]:
    """Joins lines that were broken only to fit a width; other line breaks mean something and stay."""
    width = max(map(len, lines), default=0)
    joined = lines[:1]
    for previous, line in pairwise(lines):
        was_full = len(previous) + len(line.split()[0]) >= width * 0.85
        if 40 <= width <= 130 and was_full and not re.match(r"[-*•]\s|\d+[.)]\s|.*\|", line):
            joined[-1] += " " + line
        else:
            joined.append(line)
    return joined


def read_markdown(text: str, name: str) -> Document:
    parser = markdown_parser(html=True).use(front_matter_plugin)
    return Document(name, "", all_blocks(parser.render(text)))
