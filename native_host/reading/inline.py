"""Runs of text inside one block, as plain text and as Markdown."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple
from urllib.parse import quote, urljoin

from ocr.text import escape_inline, one_line


class Span(NamedTuple):
    text: str
    style: Literal["text", "code", "formula", "struck"] = "text"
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
    runs = groupby(spans, lambda span: span.style)
    return one_line("".join(_marked("".join(span.text for span in run), style) for style, run in runs))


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


def code_markdown(code: str, language: str = "") -> str:
    fence = _fence_for(code, 3)
    return f"{fence}{language}\n{code}\n{fence}"


def _fence_for(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", code))])


def _marked(text: str, style: str) -> str:
    """Struck text keeps its marks in plain text too, or an old price would read as the current one."""
    mark, core = {"formula": "$", "struck": "~~"}.get(style), text.strip()
    return text.replace(core, f"{mark}{core}{mark}", 1) if mark and core else text


def _styled(text: str, style: str) -> str:
    if style == "code" and (code := text.strip()):
        fence, pad = _fence_for(code, 1), " " * ("`" in code)
        return text.replace(code, f"{fence}{pad}{code}{pad}{fence}", 1)
    return _marked(inert_latex(text) if style == "formula" else escape_inline(text), style)
