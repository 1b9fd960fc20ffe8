"""An answer's text for the clipboard, from which it may be pasted into any Markdown viewer."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from ocr.inert import inert_markdown

_BLOCKS_AND_CODE = ["backticks", "blockquote", "code", "escape", "fence", "heading", "hr", "lheading", "list"]


def safe_to_paste(markdown: str) -> str:
    """Nothing in it links, loads or runs. Code stays exact where every viewer takes it for code."""
    if (inert := inert_markdown(markdown)) == markdown:
        return markdown
    exact, lines = markdown.split("\n"), inert.split("\n")
    for start, end in _harmless_lines(markdown):
        lines[start:end] = exact[start:end]
    return "\n".join(lines)


def _harmless_lines(markdown: str) -> Iterator[tuple[int, int]]:
    tokens = MarkdownIt("zero").enable(_BLOCKS_AND_CODE).parse(markdown)
    if any(_may_share_a_formula(token.info + token.content, markdown) for token in tokens if token.type == "fence"):
        return
    for token in tokens:
        if token.map and token.type == "fence":
            yield token.map[0] + 1, token.map[1]
        elif token.map and token.type == "inline" and not re.search(r"[$|]|\\[(\[]", token.content):
            prose = "`".join(each.content for each in token.children or () if each.type != "code_inline")
            if inert_markdown(prose) == prose:
                yield token.map[0], token.map[1]


def _may_share_a_formula(fenced: str, markdown: str) -> bool:
    """To a viewer with maths, a fence that opens inside a formula is none. That takes a mark outside the fence too."""
    has_mark = "$$" in fenced or "\\]" in fenced
    return has_mark and any(markdown.count(opening) > fenced.count(opening) for opening in ("$$", "\\["))
