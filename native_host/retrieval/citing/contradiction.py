"""Catches a claim that shares most of a sentence's words and yet says something else."""

import re
from collections.abc import Set
from difflib import SequenceMatcher
from itertools import pairwise, product, takewhile

from native_host.retrieval.citing.amounts import changes_amount, moves_number
from native_host.retrieval.words import terms, word_terms, words

_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?![.,])|never|none|neither|nor|cannot|without|nobody|nothing|unable|failed to"
    r"|\w+n['’]t|nicht|kein\w*|nie|pas|jamais|nunca|não|не|нет|لا|لم|ليس)\b|[不没未无]",
    re.IGNORECASE,
)
_OPPOSITES = [
    tuple(frozenset(terms(side)) for side in pair.split("/"))
    for pair in (
        "increase rise rose grow grew gain raise up / decrease fall fell drop decline reduce shrink down",
        "more most higher highest greater larger above / less least fewer lower lowest smaller below",
        "before earlier first / after later last",
        "win won succeed success / lose lost fail failure",
        "approve accept allow permit support / reject refuse deny forbid ban prohibit oppose",
        "better best improve / worse worst worsen",
        "faster / slower",
        "positive / negative",
        "severe / mild",
        "all every always / few rarely seldom sometimes",
        "open begin began start / close end stop",
    )
]
_PIVOT = re.compile(r"(?<= )(?:before|after|than|because|caused by|causes?|leads to|led to|instead of)(?= )")
_CONTRAST = re.compile(r",\s+(?:while|whereas|and(?= (?:his|her|their)\b))\s")
_LONGEST_SLOT = 3
_LONGEST_LINK = 4


def contradicts(claim: str, sentence: str, harmless: Set[str]) -> bool:
    """`harmless` terms may come and go."""
    claimed, stated = terms(claim), terms(sentence)
    if _negated_differently(claim, sentence) or _opposed(set(claimed), set(stated)):
        return True
    claimed, stated = ([term for term in each if term not in harmless] for each in (claimed, stated))
    rearranged = (_reverses_roles, _changes_sides, _mixes_contrasts, changes_amount)
    return moves_number(claimed, stated) or any(check(claim, sentence) for check in rearranged)


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def _negated(text: str) -> set[str]:
    """The word or two after each negation."""
    clauses = (re.split(r"[,;:.]\s", text[match.end() :], maxsplit=1)[0] for match in _NEGATION.finditer(text))
    return {term for clause in clauses for term in terms(clause)[:2]}


def _negated_differently(claim: str, sentence: str) -> bool:
    if is_negated(claim):
        return _negated(claim).isdisjoint(_negated(sentence))
    return not _negated(sentence).isdisjoint(terms(claim))


def _opposed(claimed: set[str], stated: set[str]) -> bool:
    return any(
        claimed & one and not stated & one and stated & other
        for pair in _OPPOSITES
        for one, other in (pair, pair[::-1])
    )


def substitutes(claimed: list[str], stated: list[str], known: Set[str]) -> bool:
    """Whether the claim follows the sentence but puts its own word in one slot: "doormat" for "flowerpot".

    `known` terms may stand where the sentence has a vaguer word.
    """
    for action, start, end, other_start, other_end in SequenceMatcher(None, claimed, stated, False).get_opcodes():
        # A claim that skips a sentence's long opening has not replaced it.
        skips_opening = start == 0 and other_end > _LONGEST_SLOT
        if action == "replace" and end - start <= _LONGEST_SLOT and not skips_opening:
            put_in, taken_out = set(claimed[start:end]) - set(stated), set(stated[other_start:other_end]) - set(claimed)
            if taken_out and put_in - known:
                return True
    return False


def _reverses_roles(claim: str, sentence: str) -> bool:
    """Whether "Ben paid Ada" became "Ada paid Ben" or "Ben was paid by Ada"."""
    claimed, stated = _relations(claim), _relations(sentence)
    return any((target, link, actor) in stated for actor, link, target in claimed - stated)


def _relations(text: str) -> set[tuple[str, str, str]]:
    """Each name, a word that links it to the next name, and that name; a passive is turned round."""
    sequence = words(text)
    names = [place for place, word in enumerate(sequence) if word[0].isupper() and word_terms(word)]
    relations = set()
    for before, after in pairwise(names):
        link = sequence[before + 1 : after]
        for one, other in product(_name_at(sequence, before, -1), _name_at(sequence, after, 1)):
            actor, target = (other, one) if "by" in link else (one, other)
            relations |= {(actor, term, target) for term in terms(" ".join(link)) if len(link) <= _LONGEST_LINK}
    return relations


def _name_at(sequence: list[str], place: int, step: int) -> list[str]:
    return list(takewhile(lambda word: word[0].isupper(), sequence[place::step]))


def _changes_sides(claim: str, sentence: str) -> bool:
    """Whether "A before B" became "B before A"."""
    for pivot in _PIVOT.findall(claim):
        if f" {pivot} " in sentence:
            left, right = _sides(claim, pivot)
            stated_left, stated_right = _sides(sentence, pivot)
            if left & stated_right and right & stated_left:
                return True
    return False


def _sides(text: str, pivot: str) -> tuple[set[str], set[str]]:
    left, right = (set(terms(side)) for side in text.split(f" {pivot} ", 1))
    return left - right, right - left


def _mixes_contrasts(claim: str, sentence: str) -> bool:
    """Whether "rents rose, while wages fell" became "wages rose"."""
    if len(halves := _CONTRAST.split(sentence)) != 2:
        return False
    one, other = (set(terms(half)) for half in halves)
    parts = (set(terms(part)) for part in re.split(r",|;| and | but | while | whereas ", claim))
    return any(part & (one - other) and part & (other - one) for part in parts)
