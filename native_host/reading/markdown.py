"""Markdown files, by way of HTML."""

import re
from collections.abc import Sequence
from html import escape as escape_html

from markdown_it.token import Token

from native_host.document import Document
from native_host.markdown import markdown_parser
from native_host.reading.html import all_blocks
from native_host.reading.limits import DEEPEST_MARKDOWN, check_markdown_depth, check_text
from ocr.blocks import Block
from ocr.spans import code_markdown
from ocr.text import clean

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(.*?)\n---[ \t]*\n", re.DOTALL)
_INLINE_TAG = re.compile(r"<!--|</?(?:a|b|br|code|del|em|i|img|ins|kbd|mark|s|small|span|strong|su[bp]|u)(?:\s|/?>)")


def read_markdown(text: str, name: str) -> Document:
    check_text(text)
    front_matter = _FRONT_MATTER.match(text := clean(text))
    blocks = all_blocks(_rendered(text[front_matter.end() if front_matter else 0 :]))
    aside = [Block("code", front_matter[1], code_markdown(front_matter[1]), main=False)] if front_matter else []
    return Document(name, "", (*aside, *blocks))


def _rendered(markdown: str) -> str:
    parser = markdown_parser(html=True)
    parser.add_render_rule("html_inline", _formatting_or_text)
    parser.options["maxNesting"] = DEEPEST_MARKDOWN + 1  # there the parser drops text in silence
    tokens = parser.parse(markdown)
    containers = (token for token in tokens if token.type in ("list_item_open", "blockquote_open"))
    check_markdown_depth(max((token.level + 1 for token in containers), default=0))
    html: str = parser.renderer.render(tokens, parser.options, {})
    return html


def _formatting_or_text(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    """In a sentence, "List<String>" and "a <script> tag" are words, not markup."""
    tag = tokens[index].content
    return tag if _INLINE_TAG.match(tag) else escape_html(tag)
