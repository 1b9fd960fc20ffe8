"""The one place where the web jobs use retrieval and the answer step."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from datetime import date

from native_host.document import Document
from native_host.jobs.answer import Answering
from native_host.jobs.ask import ask
from native_host.jobs.events import AnswerEvent
from native_host.jobs.pages import PageReader
from native_host.jobs.question import Question
from native_host.jobs.subject import Subject
from native_host.jobs.summarize import summarize
from native_host.llm.model import Model
from native_host.llm.prompts import Turn
from native_host.reading.pdf import PdfReading
from native_host.retrieval.index import Index
from native_host.retrieval.words import terms, words
from native_host.settings import Settings
from ocr.blocks import Block
from ocr.text import escape

_ENOUGH = 0.55
# In a script without spaces the terms are pairs of characters, and the others straddle two words.
_SHARE_OF_PAIRS_THAT_ARE_WORDS = 0.6
_PASSAGES_WEIGHED = 5
_RANK_SOFTENING = 5


@dataclass(frozen=True, slots=True, order=True)
class Weight:
    """How well a source answers a query."""

    score: float = 0
    missing: tuple[str, ...] = ()

    @property
    def enough(self) -> bool:
        return self.score >= _ENOUGH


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


@dataclass(frozen=True, slots=True)
class Evidence:
    model: Model
    reader: PageReader
    settings: Settings

    async def rank(self, wanted: str, texts: Sequence[str], *, in_order: bool) -> list[int]:
        """Places in `texts`, best first. `in_order`: an engine has ranked them, and that counts as much."""
        index = await asyncio.to_thread(Index, *(text_document(str(n), "", text) for n, text in enumerate(texts)))
        matching = dict.fromkeys(int(each.source) for each in index.search(dict.fromkeys(terms(wanted), 1.0)))
        scores = [in_order / (_RANK_SOFTENING + place) for place in range(len(texts))]
        for rank, place in enumerate(matching):
            scores[place] += 1 / (_RANK_SOFTENING + rank)
        return sorted(range(len(texts)), key=lambda place: -scores[place])

    async def weigh(self, query: str, source: Document | PdfReading) -> Weight:
        """The share of the query's words that the best passage holds, with its headings and its page's title."""
        index = await self._subject([source]).index()
        wanted = dict.fromkeys(terms(query), 1.0)
        possible = len(wanted) * (_SHARE_OF_PAIRS_THAT_ARE_WORDS if len(wanted) > len(words(query)) else 1)
        best = Weight(0, tuple(word for word in words(query) if terms(word)))
        for passage in index.search(wanted)[:_PASSAGES_WEIGHED]:
            held = wanted.keys() & terms(f"{index.title} {passage.heading} {passage.text}")
            missing = tuple(word for word in words(query) if not held.issuperset(terms(word)))
            best = max(best, Weight(len(held) / possible, missing))
        return best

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
        return ask(job, question, pack_only=pack_only)

    def _subject(self, sources: Sequence[Document | PdfReading]) -> Subject:
        return Subject(sources, self.reader, patient=False)


def text_document(source: str, title: str, text: str, published: str = "") -> Document:
    heading = [Block("heading", title, f"# {escape(title)}", level=1)] if title else []
    return Document(source, title, (*heading, Block("paragraph", text, escape(text))), published=published)
