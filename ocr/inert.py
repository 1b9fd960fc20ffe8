"""Where Markdown cannot be escaped, as in code and formulas, a space takes apart whatever a viewer would act on."""

import re

# Every link, image, definition and tag needs one of these pairs.
_ACTIVE_PAIR = re.compile(r"(?<=\])(?=[(:])|(?<=<)(?=[A-Za-z/!?])")
# With these, MathJax or KaTeX makes a link, or loads a picture by itself or through a style.
_ACTIVE_COMMAND = re.compile(
    r"(?<!\\)((?:\\\\)*+\\)"
    r"(?=(?:href|url|includegraphics|style|htmlStyle|mmlToken)(?![A-Za-z])|unicode\s*\[|bbox\s*\[[^\]({\\]*+[({\\])"
)
# Viewers draw or run these code blocks, and a diagram can hold a remote picture.
_ACTIVE_LANGUAGE = re.compile(
    r"((?:```|~~~)[^\S\n]*)(?:mermaid|plantuml|puml|vega|echarts|markmap|dataview)[\w-]*", re.IGNORECASE
)


def _without_pairs(text: str) -> str:
    return _ACTIVE_PAIR.sub(" ", text)


def inert_latex(latex: str) -> str:
    """The same formula. Inside a link's text, a bare `![` would turn that link into an image."""
    return _without_commands(_without_pairs(latex)).replace("![", "! [")


def inert_fence(opening: str) -> str:
    return _ACTIVE_LANGUAGE.sub(r"\1text", opening)


def inert_markdown(markdown: str) -> str:
    """Code is not spared, since viewers differ on what is code."""
    return inert_fence(_without_commands(_without_pairs(markdown)))


def _without_commands(text: str) -> str:
    return _ACTIVE_COMMAND.sub(r"\1 ", text)
