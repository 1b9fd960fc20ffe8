"""Runs of text inside one block, as plain text and as Markdown."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple
from urllib.parse import quote

from ocr.inert import inert_fence, inert_latex
from ocr.text import clean, escape_inline, one_line


class Span(NamedTuple):
    text: str
    style: Literal["text", "code", "formula", "struck"] = "text"
    link: str | None = None
    """None outside a link; empty for a link that leads nowhere worth keeping."""


def plain_text(spans: Iterable[Span]) -> str:
    return one_line("".join(_marked(text, style) for text, style in _runs(_formulas_apart(spans))))


def markdown_text(spans: Iterable[Span]) -> str:
    # Cleaned first: an invisible character could hold two marks apart, and U+1FEF turns into a backtick.
    markdown, cleaned = "", list(_formulas_apart(span._replace(text=clean(span.text)) for span in spans))
    has_formula = any(span.style == "formula" for span in cleaned)
    for link, linked in groupby(cleaned, lambda span: span.link or None):
        text = "".join(_styled(*run, beside_formula=has_formula) for run in _runs(linked))
        if link and (label := text.strip()):
            text = text.replace(label, f"[{label}]({quote(link, safe=':/?#&=%+,;@!~*')})", 1)
            if markdown.endswith("!") and text.startswith("["):  # or the link would become a remote image
                markdown = markdown[:-1] + "\\!"
        markdown += text
    return one_line(markdown)


def code_markdown(code: str, language: str = "") -> str:
    fence = _fence_for(code, 3)
    return f"{inert_fence(fence + language)}\n{code}\n{fence}"


def _formulas_apart(spans: Iterable[Span]) -> Iterator[Span]:
    """A closing dollar that touches another dollar, or a digit, would not end its formula."""
    after_formula = False
    for span in spans:
        if span.text:
            if after_formula and (span.style == "formula" or span.text[0].isdigit() or span.text[0] == "$"):
                yield Span(" ", link=span.link)
            after_formula = span.style == "formula"
            yield span


def _runs(spans: Iterable[Span]) -> Iterator[tuple[str, str]]:
    for style, run in groupby(spans, lambda span: span.style):
        yield "".join(span.text for span in run), style


def _fence_for(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", code))])


def _marked(text: str, style: str) -> str:
    """Struck text keeps its marks in plain text too, or an old price would read as the current one."""
    mark, core = {"formula": "$", "struck": "~~"}.get(style), text.strip()
    return text.replace(core, f"{mark}{core}{mark}", 1) if mark and core else text


def _stays_code(code: str, beside_formula: bool) -> bool:
    """In some viewers a formula's backtick or dollar, or a table's pipe, ends code early. Then it is set as text."""
    return not (beside_formula or "\\|" in code) or inert_latex(code) == code


def _styled(text: str, style: str, *, beside_formula: bool) -> str:
    if style == "code" and (code := text.strip()) and _stays_code(code, beside_formula):
        fence, pad = _fence_for(code, 1), " " * ("`" in code)
        return text.replace(code, f"{fence}{pad}{code}{pad}{fence}", 1)
    return _marked(inert_latex(text) if style == "formula" else escape_inline(text), style)
