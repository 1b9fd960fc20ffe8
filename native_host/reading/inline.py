"""Runs of text inside one block, as plain text and as Markdown."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple
from urllib.parse import quote, urljoin

from ocr.text import escape_inline, one_line


class Span(NamedTuple):
    text: str
    style: Literal["text", "code", "formula"] = "text"
    link: str | None = None
    """None outside a link; empty for a link that leads nowhere worth keeping."""


def absolute_url(reference: str | None, base_url: str) -> str:
    """The web address that a reference leads to; empty for a script, a mail link or a place in the same page."""
    reference = (reference or "#").strip()
    try:
        url = "" if reference.startswith("#") else urljoin(base_url, reference)
    except ValueError:
        return ""
    return url if url.lower().startswith(("http://", "https://", "file://")) else ""


def plain_text(spans: Iterable[Span]) -> str:
    return one_line("".join(f"${span.text}$" if span.style == "formula" else span.text for span in spans))


def markdown_text(spans: Iterable[Span]) -> str:
    markdown = ""
    for link, linked in groupby(spans, lambda span: span.link):
        runs = groupby(linked, lambda span: span.style)
        text = "".join(_styled("".join(span.text for span in run), style) for style, run in runs)
        if link and (label := text.strip()):
            text = text.replace(label, f"[{label}]({quote(link, safe=':/?#&=%+,;@!~*')})", 1)
            if markdown.endswith("!") and text.startswith("["):  # or the link would become a remote image
                markdown = markdown[:-1] + "\\!"
        markdown += text
    return one_line(markdown)


def inert_latex(latex: str) -> str:
    """The same formula, spaced so that a viewer without maths support finds no tag or link in it."""
    return re.sub(r"<(?=[a-zA-Z/!?])|\](?=\()", r"\g<0> ", latex)


def fence_for(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", code))])


def _styled(text: str, style: str) -> str:
    if style == "formula":
        return f"${inert_latex(text)}$"
    if style == "code" and (code := text.strip()):
        fence, pad = fence_for(code, 1), " " * ("`" in code)
        return text.replace(code, f"{fence}{pad}{code}{pad}{fence}", 1)
    return escape_inline(text)
