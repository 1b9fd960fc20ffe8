"""Ranks passages for a query: words and meaning choose the candidates, and a reranker orders them."""

import math
from collections import defaultdict
from collections.abc import AsyncGenerator, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Protocol

from native_host.retrieval.citing.overlap import refers_back
from native_host.retrieval.index import Index
from native_host.retrieval.passages import Passage
from native_host.retrieval.query import Query

DEPTH, WIDER_DEPTH = 32, 64
_FIRST_BATCH = 10
_LEAD_CANDIDATES = 2
_RANK_SOFTENING, _MEANING_WEIGHT = 10, 0.7
_SHARE_OF_BEST_SENTENCE, _NUMBER_WEIGHT = 0.6, 1.7
# The rest are on the scale of the reranker's logits.
_PRIOR_WEIGHT = 0.5
_ASIDE_COST = 1
_SURE, _LIKELY, _UNLIKELY = 7, 3, -3
_WORTH_OF_KNOWN_WORDS = 5.5
_WITHOUT_RERANKER = -2.2


class Rankers(Protocol):
    async def relevance(self, query: str, texts: Sequence[str]) -> list[float] | None: ...

    async def similarity(self, query: str, texts: Sequence[str]) -> list[float | None]: ...


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    excerpt: Passage
    score: float | None = None
    """The reranker's logit, where there is a reranker."""


@dataclass(frozen=True, slots=True)
class Ranking:
    query: Query
    hits: Sequence[Hit]
    """Best first."""

    @property
    def best_score(self) -> float | None:
        return max((hit.score for hit in self.hits if hit.score is not None), default=None)

    @property
    def off_topic(self) -> bool:
        """No passage looks like an answer, and too few of the question's words occur to doubt that."""
        score = self.best_score
        if score is not None and score > _UNLIKELY:
            return False
        return (_WITHOUT_RERANKER if score is None else score) + _WORTH_OF_KNOWN_WORDS * self.query.known_share < 0

    @property
    def needs_meaning(self) -> bool:
        """Matching words has failed, as it must for a question in another language."""
        return self.off_topic or (self.query.known_share <= 0.6 and (self.best_score or 0) < _LIKELY)

    @property
    def has_no_lead(self) -> bool:
        """Nothing found looks like an answer, and the question's words give no hint where one might be."""
        return (self.best_score or 0) < 0 and self.query.known_share < 0.5


async def rank(
    index: Index, query: Query, rankers: Rankers, depth: int = DEPTH, *, fair: bool = False
) -> AsyncGenerator[Ranking]:
    """Yields a first ranking, of the likeliest few, and then a fuller one unless the first is sure.

    With `fair`, the sources take turns among the candidates.
    """
    matches = _fused(index.search(query.weights), await by_meaning(index, query, rankers))
    candidates = list(dict.fromkeys(chain(matches[: depth - _LEAD_CANDIDATES], index.lead[:_LEAD_CANDIDATES], matches)))
    candidates = _in_turns(candidates) if fair else candidates
    hits = [Hit(passage, _excerpt(index, query, passage)) for passage in candidates[:depth]]
    worth: dict[Hit, float] = {}
    for batch in filter(None, (hits[:_FIRST_BATCH], hits[_FIRST_BATCH:])):
        texts = [f"{index.titles[hit.passage.source][:80]}\n{hit.excerpt.with_heading}" for hit in batch]
        if not (scores := await rankers.relevance(query.text, texts)):
            break
        for hit, score in zip(batch, scores, strict=True):
            cost = _PRIOR_WEIGHT * math.log(1 + len(worth)) + _ASIDE_COST * index.is_aside(hit.passage)
            worth[replace(hit, score=score)] = score - cost
        yield Ranking(query, sorted(worth, key=lambda hit: -worth[hit]))
        if max(scores) >= _SURE and not fair:
            return
    if not worth:
        yield Ranking(query, hits)


async def by_meaning(index: Index, query: Query, rankers: Rankers) -> list[Passage]:
    cosines = await rankers.similarity(query.text, [passage.with_heading for passage in index.passages])
    known = {passage: cosine for passage, cosine in zip(index.passages, cosines, strict=True) if cosine is not None}
    return sorted(known, key=lambda passage: -known[passage])


def _in_turns(passages: Sequence[Passage]) -> list[Passage]:
    """Each source's best, then each one's second, and so on."""
    turns: dict[str, Iterator[int]] = defaultdict(count)
    return sorted(passages, key=lambda passage: next(turns[passage.source]))


def _fused(by_words: Sequence[Passage], by_meaning: Sequence[Passage]) -> list[Passage]:
    scores: dict[Passage, float] = defaultdict(float)
    for weight, ranked in ((1, by_words), (_MEANING_WEIGHT, by_meaning)):
        for place, passage in enumerate(ranked):
            scores[passage] += weight / (_RANK_SOFTENING + place)
    return sorted(scores, key=lambda passage: -scores[passage])


def _excerpt(index: Index, query: Query, passage: Passage) -> Passage:
    """The run of sentences that holds the query's words. Excerpts rerank as well as passages, in half the time."""
    sentences = passage.sentences
    scores = [
        sum(query.weights[term] * index.rarity(term) for term in query.weights.keys() & each.terms)
        * (_NUMBER_WEIGHT if query.wants_number and any(map(str.isdigit, each.text)) else 1)
        * (each.block.kind != "heading")
        for each in sentences
    ]
    kept = [place for place, score in enumerate(scores) if score >= max(scores) * _SHARE_OF_BEST_SENTENCE]
    first = kept[0] - (kept[0] > 0 and refers_back(sentences[kept[0]]))
    # A formula belongs to the sentence that leads up to it.
    last = kept[-1] + any(each.block.kind == "formula" for each in sentences[kept[-1] + 1 : kept[-1] + 2])
    return passage.part(first, last + 1)
