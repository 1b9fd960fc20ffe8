"""The words of one or more printed lines, as plain text and as Markdown."""

import re
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from ocr.blocks import UNREAD_FORMULA, Region
from ocr.line_ends import mend_line_end
from ocr.sheet import Word
from ocr.spans import Span, markdown_text, plain_text

_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_OPERATOR = re.compile(
    r"[=<>+]|\\(?:[lgn]eq?|approx|sim|simeq|cong|equiv|in|notin|su[bp]set(?:eq)?|to|mapsto|times|cdot|circ|pm|cup|cap"
    r"|wedge|vee|oplus|otimes|setminus|mid|coloneqq|(?:[lL]eft)?[rR]ightarrow)(?![a-zA-Z])"
)
_ENDS_IN_OPERATOR = re.compile(rf"(?<![_^])(?:{_OPERATOR.pattern}|-)$")
_SUPERSCRIPTS = str.maketrans(
    "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
)
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


class Phrase(NamedTuple):
    text: str
    markdown: str
    """Inline only: a caller that starts a line with it applies `escape_line_start`."""
    regions: tuple[Region, ...]


def phrase(lines: Sequence[Sequence[Word]], vocabulary: Set[str] = frozenset()) -> Phrase:
    spans = spans_of(lines, vocabulary)
    return Phrase(plain_text(spans), markdown_text(spans), unread_regions(word for line in lines for word in line))


def unread_regions(words: Iterable[Word]) -> tuple[Region, ...]:
    return tuple(Region("formula", word.box) for word in words if word.kind == "unread")


def spans_of(lines: Sequence[Sequence[Word]], vocabulary: Set[str] = frozenset()) -> list[Span]:
    # Where everything is in a typewriter face, the face does not mark code.
    marks_code = not all(word.mono for line in lines for word in line if word.kind == "text")
    spans: list[Span] = []
    for line in lines:
        for index, word in enumerate(line):
            span = _span(word, marks_code)
            if spans and not index and spans[-1].style == span.style == "formula" and _is_one_formula(spans[-1], span):
                span = span._replace(text=f"{spans.pop().text} {span.text}")
            elif spans and (not word.joined if index else mend_line_end(spans, span, vocabulary)):
                spans.append(_space_between(spans[-1], span))
            spans.append(span)
    return spans


def _span(word: Word, marks_code: bool) -> Span:
    link = word.link if _LINK.match(word.link) else None
    if word.kind == "unread":
        return Span(UNREAD_FORMULA)
    if word.kind == "formula":
        return Span(word.text, "formula", link)
    if word.raised:
        return Span(_raised(word.text), "text", link)
    if word.mono and marks_code:
        return Span(word.text, "code", link)
    return Span(word.text.replace("‘‘", "“").replace("’’", "”"), "text", link)


def _is_one_formula(before: Span, after: Span) -> bool:
    """A line breaks a formula at an operator or a relation."""
    return bool(_ENDS_IN_OPERATOR.search(before.text) or _OPERATOR.match(after.text))


def _raised(text: str) -> str:
    if text in _ORDINAL_ENDINGS or "[" in text or "]" in text:
        return text
    raised = text.translate(_SUPERSCRIPTS)
    return f"^({text})" if re.search("[a-zA-Z]", raised) else raised


def _space_between(before: Span, after: Span) -> Span:
    in_code = before.style == after.style == "code"
    return Span(" ", "code" if in_code else "text", before.link if before.link == after.link else None)
