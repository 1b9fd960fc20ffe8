"""The one place where the web jobs use retrieval and the answer step."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import inf

from native_host.document import Document
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.ask import ask
from native_host.jobs.answering.honesty import declining_with
from native_host.jobs.answering.question import Question
from native_host.jobs.answering.summarize import summarize
from native_host.jobs.events import AnswerEvent
from native_host.jobs.pages import PageReader
from native_host.jobs.searching.query_words import topic
from native_host.jobs.subject import Subject
from native_host.llm.model import Model
from native_host.llm.prompts import Turn
from native_host.reading.pdf import PdfReading
from native_host.retrieval.index import Index
from native_host.retrieval.passages import Passage
from native_host.retrieval.query import Query
from native_host.retrieval.ranking import rank
from native_host.retrieval.words import terms, words
from native_host.settings import Settings
from ocr.blocks import Block
from ocr.text import escape

NOT_ON_THE_WEB = "The pages found do not tell."
# Scores are on the scale of the reranker's logits.
_ENOUGH, _SURE = -2, 5
# Without a reranker, a passage is weighed by its share of the keywords.
_ENOUGH_SHARE, _WORTH_OF_ALL_KEYWORDS = 0.55, 10
# In a script without spaces the terms are pairs of characters, and the others straddle two words.
_SHARE_OF_PAIRS_THAT_ARE_WORDS = 0.6
_PASSAGES_WEIGHED, _PASSAGES_RERANKED, _RESULTS_RERANKED = 5, 10, 30
_RANK_SOFTENING = 5


@dataclass(frozen=True, slots=True, order=True)
class Weight:
    """How well a source answers a query."""

    score: float = -inf
    missing: tuple[str, ...] = ()

    @property
    def enough(self) -> bool:
        return self.score >= _ENOUGH

    @property
    def doubt(self) -> float:
        """0 where no other source is likely to do better, and 1 where this one is only just enough."""
        return max(_SURE - self.score, 0) / (_SURE - _ENOUGH)


@dataclass(frozen=True, slots=True)
class Wanted:
    """What sources are measured against."""

    question: str
    """In the answer step's wording, so that the reranker meets pairs there that it has scored already."""
    keywords: str

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(filter(terms, words(self.keywords)))


@dataclass(frozen=True, slots=True)
class Brief:
    """What the answer is to do. With no question it summarises."""

    question: str
    query: str = ""
    """The question as it stands without the conversation."""
    instruction: str = ""
    earlier: Sequence[Turn] = ()
    timely: bool = False
    falls_short: bool = False

    @property
    def wanted(self) -> Wanted:
        keywords = " ".join(topic(self.query or self.question))
        return Wanted(f"{self.question} {self.query}".strip(), keywords or self.question)


@dataclass(frozen=True, slots=True)
class WebEvidence:
    model: Model
    reader: PageReader
    settings: Settings

    async def rank(self, wanted: Wanted, texts: Sequence[str], *, in_order: bool) -> list[int]:
        """Places in `texts`, best first. `in_order`: an engine has ranked them, and that counts as much."""
        index = await asyncio.to_thread(Index, *(text_document(str(n), "", text) for n, text in enumerate(texts)))
        found = index.search(dict.fromkeys(terms(wanted.keywords), 1.0))
        best = list(dict.fromkeys(int(each.source) for each in found))
        likely = list(dict.fromkeys([*best, *range(len(texts))]))[: _RESULTS_RERANKED * bool(wanted.question)]
        if logits := await self.model.rankers.relevance(wanted.question, [texts[place] for place in likely]):
            best = [place for _, place in sorted(zip(logits, likely, strict=True), key=lambda pair: -pair[0])]
        scores = [in_order / (_RANK_SOFTENING + place) for place in range(len(texts))]
        for nth, place in enumerate(best):
            scores[place] += 1 / (_RANK_SOFTENING + nth)
        return sorted(range(len(texts)), key=lambda place: -scores[place])

    async def weigh(self, wanted: Wanted, source: Document | PdfReading) -> Weight:
        """By the reranker's score for the best passage. With no reranker, by the keywords that one passage holds."""
        index = await self._subject([source]).index()
        query = Query.of(index, wanted.question)
        *_, ranking = [each async for each in rank(index, query, self.model.rankers, _PASSAGES_RERANKED)]
        if ranking.best_score is not None:
            return replace(_by_keywords(wanted.keywords, index, ranking.hits[0].passage), score=ranking.best_score)
        matches = index.search(dict.fromkeys(terms(wanted.keywords), 1.0))[:_PASSAGES_WEIGHED]
        nothing = Weight(missing=wanted.words)
        return max((_by_keywords(wanted.keywords, index, passage) for passage in matches), default=nothing)

    def answer(
        self, sources: Sequence[Document | PdfReading], brief: Brief, *, pack_only: bool
    ) -> AsyncGenerator[AnswerEvent]:
        job = Answering(self._subject(sources), self.model, self.settings)
        if not brief.question:
            return summarize(job)
        notes = [
            f"Today is {date.today().isoformat()}." * brief.timely,
            "If the text does not tell all of this, say what it does not tell." * brief.falls_short,
            brief.instruction,
        ]
        note = "\n".join(filter(None, notes))
        question = Question(brief.question, brief.earlier, mode="found", note=note, searched_as=brief.query)
        return declining_with(NOT_ON_THE_WEB, ask(job, question, pack_only=pack_only))

    def _subject(self, sources: Sequence[Document | PdfReading]) -> Subject:
        return Subject(sources, self.reader, patient=False)


def _by_keywords(keywords: str, index: Index, passage: Passage) -> Weight:
    """The passage's heading and its page's title count too."""
    wanted = set(terms(keywords))
    possible = len(wanted) * (_SHARE_OF_PAIRS_THAT_ARE_WORDS if len(wanted) > len(words(keywords)) else 1)
    held = wanted.intersection(terms(f"{index.title} {passage.heading} {passage.text}"))
    missing = tuple(word for word in words(keywords) if not held.issuperset(terms(word)))
    return Weight(_ENOUGH + (len(held) / (possible or 1) - _ENOUGH_SHARE) * _WORTH_OF_ALL_KEYWORDS, missing)


def text_document(source: str, title: str, text: str, published: str = "") -> Document:
    heading = [Block("heading", title, f"# {escape(title)}", level=1)] if title else []
    return Document(source, title, (*heading, Block("paragraph", text, escape(text))), published=published)
