"""Markdown and LaTeX to HTML that is safe to put in the panel."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape, unescape
from xml.etree import ElementTree

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

from native_host.markdown import FORMULA, formula_parts, markdown_parser
from native_host.messaging.mathml_core import mend

# Noncharacters carry the host's marks through Markdown. The model's text is cleared of them first.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
# A mark starts with a space, or "**bold.**" just before it would not close.
_MARK = re.compile(rf" ?{_OPEN}(\??)(\d+){_CLOSE}")
_MATHML_TAGS = set(
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover "
    "mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom menclose".split()
)
_MATHML_ATTRIBUTES = set(
    "display displaystyle scriptlevel mathvariant stretchy fence form accent largeop movablelimits "
    "linethickness columnalign minsize maxsize lspace rspace width columnspacing columnlines rowlines notation".split()
)
_DOCUMENT_TAGS = set("h1 h2 h3 h4 h5 h6 p ul ol li pre code a s br table thead tbody tr th td button span".split())
_TAG = re.compile(r"\\tag\{([^{}]*)\}")


def citation_mark(number: int) -> str:
    return f" {_OPEN}{number}{_CLOSE}"


def unsupported_mark(number: int) -> str:
    return f" {_OPEN}?{number}{_CLOSE}"


def without_marks(text: str) -> str:
    return _MARK.sub("", text).replace(_OPEN, "").replace(_CLOSE, "")


def render_answer(markdown: str) -> str:
    return without_marks(_parser().render(markdown))


def render_quote(text: str, *, formulas: bool = True) -> str:
    html, position = "", 0
    for match in FORMULA.finditer(text) if formulas else ():
        html += escape(text[position : match.start()]) + _typeset(formula_parts(match)[0], False)
        position = match.end()
    return html + escape(text[position:])


def render_blocks(markdown: str) -> str:
    """Part of a document, for the reader view. Each formula is a button that holds its LaTeX."""
    markdown = without_marks(markdown)
    if markdown.startswith("<table>"):  # Markdown does not look inside HTML
        html = FORMULA.sub(lambda match: _copyable(unescape(formula_parts(match)[0]), False), markdown)
    else:
        html = _document_parser().render(markdown)
    return _document_cleaner().clean(html)


def _copyable(latex: str, display: bool) -> str:
    tags = _TAG.findall(latex)
    # A lone number stands apart, so that it stays in sight when a wide formula scrolls.
    number = f'<span class="tag">({escape(tags[0])})</span>' if len(tags) == 1 else ""
    typeset = _typeset(_TAG.sub("", latex) if number else latex, display)
    return f'<button class="formula{" display" * display}" data-latex="{escape(latex)}">{typeset}{number}</button>'


@cache
def _document_parser() -> MarkdownIt:
    return markdown_parser(html=False, typeset=_copyable).disable("image")


@cache
def _document_cleaner() -> nh3.Cleaner:
    own = {"a": {"href"}, "ol": {"start"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}}
    return nh3.Cleaner(
        tags=_MATHML_TAGS | _DOCUMENT_TAGS,
        attributes=dict.fromkeys(_MATHML_TAGS, _MATHML_ATTRIBUTES) | own | {"button": {"data-latex"}},
        allowed_classes={"button": {"formula", "display"}, "span": {"tag"}},
        set_tag_attribute_values={"a": {"target": "_blank"}},
        url_schemes={"http", "https", "mailto"},
        url_relative="deny",
    )


@cache
def _parser() -> MarkdownIt:
    # No links or images: a page could talk the model into writing one that carries the page's text away.
    parser = markdown_parser(html=False, typeset=_typeset).disable(["image", "link", "autolink", "reference"])
    parser.options["breaks"] = True
    parser.add_render_rule("text", _text_with_marks)
    return parser


def _text_with_marks(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return _MARK.sub(lambda mark: f'<span class="mark">{_mark_element(mark)}</span>', escape(tokens[index].content))


def _mark_element(mark: re.Match[str]) -> str:
    """Empty elements, labelled by the style sheet, so that an answer's text is the model's words alone."""
    if not mark[1]:
        return f'<button type="button" class="cite" data-cite="{mark[2]}" aria-label="Show source {mark[2]}"></button>'
    label = "No passage confirms all of this"
    return f'<button type="button" class="unsupported" data-unsupported="{mark[2]}" aria-label="{label}"></button>'


@lru_cache(maxsize=256)
def _typeset(latex: str, display: bool) -> str:
    from latex2mathml.converter import convert_to_element  # slow to load, and most pages have no formula

    # The converter lays out `aligned` only under its other name, and would number `align` from (1) each time.
    source = re.sub(r"(\\(?:begin|end))\{align(?:ed)?\}", r"\1{align*}", without_marks(latex))
    source = _TAG.sub(r"\\qquad\\text{(\1)}", source)
    try:
        element = convert_to_element(source, display="block" if display else "inline")
    except Exception:  # its errors share no base class, and half a formula is normal while streaming
        return f"<code>{escape(latex)}</code>"
    mend(element)
    mathml = ElementTree.tostring(element, encoding="unicode")
    return nh3.clean(mathml, tags=_MATHML_TAGS, attributes={"*": _MATHML_ATTRIBUTES})
