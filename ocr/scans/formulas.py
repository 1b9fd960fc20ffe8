"""Tells mathematics from prose in scanned lines. OCR flattens formulas into nonsense, so they are marked as unread."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from ocr.geometry import Box
from ocr.scans.cuts import EAST_ASIAN
from ocr.scans.ink import mark_boxes, marks
from ocr.scans.lines import Index
from ocr.scans.networks import Pixels
from ocr.scans.words import Run, Seen
from ocr.sheet import Word

_FUNCTIONS = (
    "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log exp lim max min sup inf det dim arg mod var cov"
)
_FUNCTION = re.compile(rf"(?:{'|'.join(_FUNCTIONS.split())})[a-z]?", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_α-ωΑ-Ω]{3,}|[α-ωά-ώ]{4,}")
_VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]", re.IGNORECASE)
_SHORT_WORDS = frozenset(
    "a an as at be by do if in is it no of on or so to we de la le et en un es im zu el se".split()
)
_OPENING = re.compile(r"[A-Z][a-zß-ÿ]{2,},?")
_OTHER_SCRIPT = re.compile("[\u0590-\u1cff\u3000-\ud7af]")
_OPERATOR = re.compile(r"[=<>+×÷±^\u2200-\u22ff→←↔⇒⇔↦]")
_SYMBOL = re.compile(r"[α-ωΑ-Ωϑϕϵµℏ\u2200-\u2211\u2213-\u2263\u2266-\u22ff]")
_VARIABLE = re.compile(r"[A-Za-zα-ωΑ-Ωµ∑∫∏√∞]")
_SURE = 0.85


def is_mathematical(run: Run) -> bool:
    text = run.text
    return bool(_VARIABLE.search(text) and (_OPERATOR.search(text) or _SYMBOL.search(text))) and not is_prose(run)


def could_be_mathematical(run: Run) -> bool:
    """With no operator to prove it, but with scripts or brackets that prose does not have."""
    bracketed = _VARIABLE.search(run.text) and "(" in run.text[1:]
    return bool(bracketed) and any(seen.scripted for seen in run.seen) and not is_prose(run)


def is_hard(seen: Seen) -> bool:
    return seen.scripted or seen.word.raised or seen.score < _SURE or bool(_SYMBOL.search(seen.word.text))


def is_one_formula(runs: Sequence[Run]) -> bool:
    mathematical = sum(len(run.text) for run in runs if is_mathematical(run) and _OPERATOR.search(run.text))
    return mathematical > 0.3 * sum(len(run.text) for run in runs) and not any(map(is_prose, runs))


def is_prose(run: Run) -> bool:
    if run.is_code:
        return True
    words = [
        each.word.text
        for each in run.seen
        if _is_word(each) and len(each.word.text) > 1 and (not each.scripted or EAST_ASIAN.search(each.word.text))
    ]
    opens = len(run.seen) > 2 and bool(_OPENING.fullmatch(run.seen[0].word.text)) and _is_word(run.seen[0])
    letters, total = sum(map(_letters_in_words, words)), len(run.text.replace(" ", ""))
    return letters > (0.5 if _OPERATOR.search(run.text) else 0.3) * total or letters > 22 or len(words) >= 3 or opens


def with_inline_formulas(run: Run) -> Run:
    """Only where a symbol proves the mathematics and the reading is sure to be wrong: a flat "p < 0.05" stays."""
    if run.direction != "ltr" or run.is_code:
        return run
    seen: list[Seen] = []
    for is_word, group in groupby(run.seen, _is_word):
        tokens = list(group)
        text = "".join(each.word.text for each in tokens)
        proven = _SYMBOL.search(text) or (_OPERATOR.search(text) and _VARIABLE.search(text))
        if is_word or not proven or not any(each.scripted or (each.score < 0.6 and len(text) > 2) for each in tokens):
            seen += tokens
            continue
        box = Box.around(each.word.box for each in tokens)
        stop = text[-1] if text[-1] in ".,;:" else ""
        seen.append(Seen(Word("", box.grown(0.15 * run.size), run.size, "unread", tokens[0].word.joined)))
        seen += [Seen(Word(stop, box._replace(left=box.right), run.size, joined=True))] if stop else []
    return replace(run, seen=tuple(seen))


def with_fractions(runs: Sequence[Run], ink: Pixels, em: float) -> list[Run]:
    """Small stacked fractions become unread words, where they would be two numbers on lines of their own."""
    found = mark_boxes(marks(ink))
    bars = [box for box in found if 0.35 * em < box.width < 3 * em and box.height < 0.17 * em]
    index = Index([box for box in found if 0.35 * em < box.height < 1.1 * em])
    # Many ideographs and Indic letters are built like a fraction.
    others = Index([seen.word.box for run in runs for seen in run.seen if _OTHER_SCRIPT.search(seen.word.text)])
    fractions = [fraction for bar in bars if not others.touching(bar) and (fraction := _fraction(bar, index, em))]
    if not fractions:
        return list(runs)
    taken, kept = Index(fractions), []
    for run in runs:
        for inside, group in groupby(run.seen, lambda seen: _lies_in(seen.word.box, taken)):
            kept += [] if inside else [replace(Run.of(list(group), run.direction), size=run.size)]
    return kept + [Run.of([Seen(Word("", box.grown(0.1 * em), em, "unread"))]) for box in fractions]


def _fraction(bar: Box, letters: Index, em: float) -> Box | None:
    """A bar with a few letters centred close above it and below it, and none that stick out."""
    parts = [bar]
    for top, bottom in ((bar.top - 0.45 * em, bar.top - 1), (bar.bottom + 1, bar.bottom + 0.45 * em)):
        near = letters.touching(Box(bar.left - 0.15 * em, top, bar.right + 0.15 * em, bottom))
        near = [box for box in near if box.overlap_y(bar) < 0]
        if not near:
            return None
        part = Box.around(near)
        if part.width > bar.width + 0.1 * em or abs(part.centre_x - bar.centre_x) > 0.15 * em:
            return None
        parts.append(part)
    return Box.around(parts)


def _lies_in(box: Box, others: Index) -> bool:
    return any(other.shared_area(box) > 0.5 * min(box.area, 3 * other.area) for other in others.touching(box))


@lru_cache(4096)
def _letters_in_words(text: str) -> int:
    words = [word for word in _WORD.findall(EAST_ASIAN.sub(" ", text)) if _VOWEL.search(word)]
    spelt = [word for word in words if not _FUNCTION.fullmatch(word) and (word[1:].islower() or len(word) > 4)]
    return sum(map(len, spelt)) + 2 * len(EAST_ASIAN.findall(text))


def _is_word(seen: Seen) -> bool:
    bare = seen.word.text.strip(".,;:()[]\"'“”‘’")
    return bare.lower() in _SHORT_WORDS or _letters_in_words(bare) > len(bare) / 2 or bool(EAST_ASIAN.search(bare))
