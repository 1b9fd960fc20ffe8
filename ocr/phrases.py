"""The words of one or more printed lines, as plain text and as Markdown."""

import re
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from ocr.blocks import UNREAD_FORMULA, Region
from ocr.sheet import Line, Word
from ocr.spans import Span, markdown_text, plain_text

_HYPHENS = "-\u2010\u2011\xad"
_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_ADDRESS = re.compile(r"\W*(?:https?:|www\.|doi:)", re.IGNORECASE)
_ADDRESS_GOES_ON = re.compile(r"[\w%~#?-]*[/._=&]\w|/")
# Chinese, Japanese and Thai put no space between words. Korean does.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
# It breaks lines inside words too, so a pair of syllables that the page has in one word is taken to be one again.
_SYLLABLE_PAIR = re.compile("(?=([가-힣]{2}))")
_KOREAN_ENDING = re.compile(
    r"[을를은는니며]\b|(?:[의에가와과로도다고서게]|으로|에서|에게|[하되][는고여며어게]|[한된했였]다)\b"
)
_LAST_LETTERS = re.compile(r"(?<![^\W\d_])[^\W\d_]+$")
_FIRST_LETTERS = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_CONJUNCTIONS = frozenset("and or und oder bzw".split())
# Words that make hyphenated compounds far more often than they are a syllable of a longer word.
_COMPOUND_HEADS = frozenset(
    "self well cross quasi half low high long short large small fine real open closed first second third two three "
    "four five state full ill zero few".split()
)
_COMPOUND_TAILS = frozenset(
    "based specific related driven level scale term dimensional dependent independent free known defined oriented "
    "aware order quality source year old purpose owned income making grained valued".split()
)
_SUFFIXES = frozenset("er ers est ly ing ed ness ment ments ary ties ty teen teenth th ful less ish some".split())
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


def vocabulary_of(lines: Iterable[Line]) -> frozenset[str]:
    """How a page spells its words, which settles whether a hyphen at the end of a line belongs to the word."""
    text = " ".join(word.text for line in lines for word in line.words if word.kind == "text")
    return frozenset(_COMPOUND.findall(text.lower()) + _SYLLABLE_PAIR.findall(text))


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
            elif spans and (not word.joined if index else _mend_line_end(spans, span, vocabulary)):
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


def _mend_line_end(spans: list[Span], following: Span, vocabulary: Set[str]) -> bool:
    """Drops a hyphen that only the line break put there. True if a space belongs between the lines."""
    last = spans[-1]
    before, after = last.text, following.text
    if not before or not after or last.style == "formula":
        return True
    if _ADDRESS.match(before):
        return not (before[-1] in "-_=" or _ADDRESS_GOES_ON.match(after) or (last.link and last.link == following.link))
    if before[-1] not in _HYPHENS:
        if _SYLLABLE_PAIR.match(pair := before[-1] + after[0]):
            return not (pair in vocabulary or _KOREAN_ENDING.match(after))
        dash = before[-1] in "–—/" and before[-2:-1].isalnum()
        return not (dash or (_UNSPACED.match(before[-1]) and _UNSPACED.match(after)))
    if len(before) == 1 and (len(spans) == 1 or spans[-2].text == " "):
        return True  # a dash that stands by itself
    stem = before[:-1]
    broken = following.style != "formula" and _is_broken_word(stem, after, vocabulary)
    spans[-1] = last._replace(text=stem if broken else f"{stem}-")
    return not broken and after.rstrip(".") in _CONJUNCTIONS


def _is_broken_word(before: str, after: str, vocabulary: Set[str]) -> bool:
    ending, start = _LAST_LETTERS.search(before), _FIRST_LETTERS.match(after)
    if not ending or not start:
        return False
    head, tail = ending[0].lower(), start[0].lower()
    if f"{head}-{tail}" in vocabulary:
        return False
    if head + tail in vocabulary:
        return True
    if ending[0].isupper() and start[0].isupper():
        return len(head) > 1 and len(tail) > 1
    if start[0][0].isupper() or ending[0].isupper() or len(head) < 2 or tail in _CONJUNCTIONS - {"or"}:
        return False
    if tail in _SUFFIXES:
        return True
    in_chain = before[: ending.start()].endswith("-") or after[start.end() :].startswith("-")
    if in_chain and {head, tail} & {"of", "the", "to", "by", "and"}:
        return False
    return not (head in _COMPOUND_HEADS or (tail in _COMPOUND_TAILS and len(head) > 3))
