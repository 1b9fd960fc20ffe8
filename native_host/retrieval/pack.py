"""Chooses what the model is shown, within a budget."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from native_host.retrieval.index import Index
from native_host.retrieval.key_sentences import key_sentences
from native_host.retrieval.passages import Passage
from native_host.retrieval.selection import Selection, selected_passages
from native_host.retrieval.words import terms
from native_host.tokens import estimate_tokens

_REFERS_BACK = re.compile(
    r"^\W*and\b|\b(?:it|its|that|this|these|those|they|them|their|he|him|his|she|her|there)\b", re.I
)
_ABOUT_THE_WHOLE = frozenset(
    terms("page article document paper text pdf summarise summarize summary main key point idea topic tell say give")
)
_EARLIER_TURN_WEIGHT = 0.6
_TYPICAL_SENTENCE = 130
_FRAMING_TOKENS = 3


@dataclass(frozen=True, slots=True)
class Budget:
    chars: int
    tokens: int


@dataclass(frozen=True, slots=True)
class Pack:
    """Passages in the order that the model reads them; a passage's number is its place here, from 1."""

    title: str
    passages: tuple[Passage, ...]
    coverage: float
    """The share of the document's main content that is in the pack."""


def summary_pack(index: Index, budget: Budget, most_sentences: int = sys.maxsize) -> Pack:
    sentence_count = sum(len(passage.sentences) for passage in index.main_passages)
    if sentence_count <= most_sentences and _fits(index.main_passages, budget):
        return _pack(index, index.main_passages)
    count = min(max(budget.chars // _TYPICAL_SENTENCE, 1), most_sentences)
    while not _fits(sentences := key_sentences(index, count), budget) and count > 1:
        count = int(count * 0.9)
    return _pack(index, _filled(sentences, budget))


def question_pack(
    index: Index, budget: Budget, question: str, earlier: str = "", selection: Selection | None = None
) -> Pack:
    """`earlier` is the previous question and answer, where a follow-up finds its subject."""
    query = dict.fromkeys(terms(question), 1.0)
    if not selection and not earlier and query.keys() <= _ABOUT_THE_WHOLE:
        return summary_pack(index, budget)
    if earlier and (len(query) < 2 or _REFERS_BACK.search(question)):
        query = dict.fromkeys(terms(earlier), _EARLIER_TURN_WEIGHT) | query
    ranked = index.search(query)
    if selection:
        selected = selected_passages(index, selection)
        return _pack(index, _in_order(_filled(chain(selected, _neighbours(index, selected), ranked), budget)))
    if _fits(index.main_passages, budget):
        return _pack(index, _in_order(_filled(chain(ranked[:2], index.main_passages, ranked), budget)))
    opening = index.main_passages
    chosen = _filled(chain(ranked[:3], opening[:1], ranked, _neighbours(index, ranked[:1]), opening[:4]), budget)
    # The best goes last, next to the question: small models lean on what they read most recently.
    rank = {passage.position: place for place, passage in enumerate(ranked)}
    return _pack(index, sorted(_in_order(chosen), key=lambda passage: -rank.get(passage.position, len(rank))))


def _in_order(passages: Iterable[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: passage.position)


def _neighbours(index: Index, passages: Sequence[Passage]) -> list[Passage]:
    if not passages or passages[0].position < 0:
        return []
    places = (passages[0].position - 1, passages[-1].position + 1)
    return [index.passages[place] for place in places if 0 <= place < len(index.passages)]


def _fits(passages: Sequence[Passage], budget: Budget) -> bool:
    return sum(len(each.text) + 1 for each in passages) <= budget.chars and sum(map(_tokens, passages)) <= budget.tokens


def _tokens(passage: Passage) -> int:
    return estimate_tokens(passage.text) + _FRAMING_TOKENS


def _filled(wanted: Iterable[Passage], budget: Budget) -> list[Passage]:
    chosen: list[Passage] = []
    misses = 0
    for passage in dict.fromkeys(wanted):
        while not chosen and len(passage.sentences) > 1 and not _fits([passage], budget):
            passage = replace(passage, sentences=passage.sentences[:-1])
        if _fits([passage], budget):
            chosen.append(passage)
            budget = Budget(budget.chars - len(passage.text) - 1, budget.tokens - _tokens(passage))
        elif (misses := misses + 1) > 3:
            break
    return chosen


def _pack(index: Index, passages: Sequence[Passage]) -> Pack:
    main = {passage.position for passage in index.main_passages}
    seen = sum(passage.length for passage in passages if passage.position in main)
    total = sum(passage.length for passage in index.main_passages)
    return Pack(index.title, tuple(passages), seen / max(total, 1))
