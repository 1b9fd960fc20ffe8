"""The vision model's running text, in which a formula stands between dollars and so may a pair of prices."""

import re

from ocr.spans import Span
from ocr.vision.latex import tidy

_BETWEEN_DOLLARS = re.compile(r"\$(?=([^$]+)\$(?!\d))")
_MATHS = re.compile(r"[\\^_=]|^\s*[^\W\d_]\s*$")
_WORDS = re.compile(r"(?<![\\\w])[^\W\d_]{3,} [^\W\d_]{3,}")


def spans_in(text: str) -> list[Span]:
    spans, start = [], 0
    for match in _BETWEEN_DOLLARS.finditer(text):
        is_prose = _WORDS.search(match[1]) and "\\text" not in match[1]
        if match.start() >= start and _MATHS.search(match[1]) and not is_prose and (latex := tidy(match[1])):
            spans += [Span(text[start : match.start()]), Span(latex, "formula")]
            start = match.end(1) + 1
    return [*spans, Span(text[start:])]
