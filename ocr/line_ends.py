"""Decides what the end of a printed line stands for: a space, nothing, or a word broken by a hyphen."""

import re
from collections.abc import Iterable, Set

from ocr.sheet import Line
from ocr.spans import Span

_HYPHENS = "-\u2010\u2011\xad"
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


def vocabulary_of(lines: Iterable[Line]) -> frozenset[str]:
    """How a page spells its words, which settles whether a hyphen at the end of a line belongs to the word."""
    text = " ".join(word.text for line in lines for word in line.words if word.kind == "text")
    return frozenset(_COMPOUND.findall(text.lower()) + _SYLLABLE_PAIR.findall(text))


def mend_line_end(spans: list[Span], following: Span, vocabulary: Set[str]) -> bool:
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
