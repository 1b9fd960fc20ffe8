"""The Markdown dialect that Sidelight reads, from files and from models."""

import re
from collections.abc import Callable, Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_block_dollar

# A single dollar must hug its formula and have no digit after it, so "$5 and $10" stays text.
FORMULA = re.compile(
    r"\$\$(?P<display>[^$]+)\$\$"
    r"|\\\[(?P<bracketed>(?=[^\]]{0,200}[\\=^_+](?!\])).{1,2000}?)\\\]"
    r"|\\\((?P<parenthesised>.{1,2000}?)\\\)"
    r"|(?<!\\)\$(?P<inline>(?!\s)(?:\\\$|[^$\n])+?(?<![\s\\]))\$(?!\d)",
    re.DOTALL,
)


def formula_parts(match: re.Match[str]) -> tuple[str, bool]:
    """A FORMULA match's LaTeX, and whether it is displayed."""
    assert match.lastgroup
    return match[match.lastgroup].strip(), match.lastgroup in ("display", "bracketed")


def formula_element(latex: str, display: bool) -> str:
    return f'<math alttext="{escape(latex)}" display="{"block" if display else "inline"}"></math>'


def markdown_parser(*, html: bool, typeset: Callable[[str, bool], str] = formula_element) -> MarkdownIt:
    def render(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
        token = tokens[index]
        return typeset(token.content.strip(), token.meta.get("display", True))

    parser = MarkdownIt("commonmark", {"html": html}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "formula", _inline_formula)
    parser.block.ruler.before("fence", "math_block", math_block_dollar(allow_labels=False, allow_blank_lines=False))
    parser.add_render_rule("formula", render)
    parser.add_render_rule("math_block", render)
    return parser


def _inline_formula(state: StateInline, silent: bool) -> bool:
    if not (match := FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content, token.meta["display"] = formula_parts(match)
    state.pos = match.end()
    return True
