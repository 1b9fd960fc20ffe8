"""Turns the LaTeX that a model writes into what a person would, and refuses what is plainly broken."""

import re
from collections.abc import Sequence

from ocr.text import one_line

_TOKEN = re.compile(
    r"\\(?:begin|end) ?\{[^{}]*\}|\\(?:text(?:bf|it|rm|sf|tt)?|mbox) ?\{[^{}$]*\}|\\[a-zA-Z]+|\\.?|\S", re.DOTALL
)
_SPACES = frozenset(["\\ ", "\\,", "\\;", "\\:", "\\!", "~", "\\quad", "\\qquad"])
_FILLERS = _SPACES | {"&", "\\\\"}
_NUMBER = re.compile(r"(?:(?:\\q?quad|&|\\eqno)(?:\\[ ,;])*)+\((?P<tag>[A-Z]?[\d.]*\d[a-z]?)\)$")
# A dollar would end the formula early, and the model writes \intertext where it has lost its way.
_FORBIDDEN = frozenset(["$", "\\intertext"])
_CLOSERS = {"{": "}", "\\left": "\\right"}
_SHORTEST_ECHO = 4


def tidy(latex: str) -> str:
    """Empty for LaTeX that is not one whole formula."""
    tokens = _tokens(latex)
    if not _depths(tokens) or _FORBIDDEN.intersection(tokens):
        return ""
    tokens = _trimmed(_unwrapped(_trimmed(tokens)))
    depths = _depths(tokens)
    has_rows = any(token in ("&", "\\\\") and not depth for token, depth in zip(tokens, depths, strict=True))
    return f"\\begin{{aligned}}{_joined(tokens)}\\end{{aligned}}" if has_rows else _joined(tokens)


def without_number(latex: str) -> tuple[str, str]:
    """Parts a formula from the equation number at its end, which comes without its brackets."""
    joined = _joined(_trimmed(_tokens(latex)))
    number = _NUMBER.search(joined)
    return (joined[: number.start()], number["tag"]) if number else (joined, "")


def is_echo(latex: str) -> bool:
    """Whether it is one formula written twice."""
    marks = [token for token in _tokens(latex) if token not in _FILLERS and token not in ".,"]
    half = len(marks) // 2
    return half >= _SHORTEST_ECHO and marks[:half] == marks[half:]


def _tokens(latex: str) -> Sequence[str]:
    # The model spells \pmb as plus or minus b.
    tokens = _TOKEN.findall(one_line(latex).replace("\\pm b {", "\\pmb {") + " ")
    return [
        token.replace(" ", "") if token.startswith(("\\begin", "\\end")) else token.replace(" {", "{", 1)
        for token in tokens
        if token != "\\nonumber"
    ]


def _joined(tokens: Sequence[str]) -> str:
    """Only a command's name needs a space after it, and only before a letter."""
    pieces = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        pieces.append(f" {token}" if before[:1] == "\\" and before[1:].isalpha() and token[0].isalpha() else token)
    return "".join(pieces)


def _trimmed(tokens: Sequence[str]) -> Sequence[str]:
    kept = [index for index, token in enumerate(tokens) if token not in _FILLERS]
    if not kept:
        return []
    starts_aligned = tokens[0] == "&" and "\\\\" in tokens[kept[0] : kept[-1]]
    return tokens[0 if starts_aligned else kept[0] : kept[-1] + 1]


def _depths(tokens: Sequence[str]) -> list[int]:
    """How many groups hold each token; empty if they do not all close in order."""
    awaited: list[str] = []
    depths = []
    for token in tokens:
        if (token in _CLOSERS.values() or token.startswith("\\end{")) and (not awaited or awaited.pop() != token):
            return []
        depths.append(len(awaited))
        if token in _CLOSERS or token.startswith("\\begin{"):
            awaited.append(_CLOSERS.get(token) or token.replace("begin", "end", 1))
    return [] if awaited else depths


def _unwrapped(tokens: Sequence[str]) -> Sequence[str]:
    """The model at times sets a formula of one line as an array of one cell."""
    if tokens and tokens[0] == "\\begin{array}" and "}" in tokens and all(_depths(tokens)[1:-1]):
        cell = _trimmed(tokens[tokens.index("}") + 1 : -1])
        if "&" not in cell and "\\\\" not in cell:
            tokens = cell
    while tokens and tokens[0] == "{" and tokens[-1] == "}" and all(_depths(tokens)[1:-1]):
        tokens = tokens[1:-1]
    return tokens
