"""Finds the passages for one question, and finds more of them if those will not do."""

import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from functools import partial

from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.embedding import embed, embed_likeliest
from native_host.jobs.answering.question import Question
from native_host.jobs.events import BestPassage, Step
from native_host.llm.prompts import Prompt
from native_host.retrieval.index import Index
from native_host.retrieval.intent import asks_for_gist, asks_to_compare, compares_wholes, speaks_of_document
from native_host.retrieval.pack import Pack
from native_host.retrieval.parts.labels import labelled_passages
from native_host.retrieval.passages import Passage
from native_host.retrieval.question_pack import question_pack, shared_pack, wider_ranking
from native_host.retrieval.ranking import DEPTH, WIDER_DEPTH, Ranking, rank
from native_host.retrieval.selection import selected_passages
from native_host.retrieval.summary_pack import summary_pack
from native_host.retrieval.topicality import Verdict, judge

_LONGEST_WAIT_FOR_EMBEDDING = 15
_WIDER_FACTOR = 2
_MOSTLY_KNOWN = 0.6


@dataclass
class Evidence:
    """`ranking` and `pack` are set once `find` has run."""

    job: Answering
    question: Question
    prompt: Prompt
    ranking: Ranking = field(init=False)
    pack: Pack = field(init=False)
    _index: Index = field(init=False)
    _pinned: list[Passage] = field(init=False)
    _depth: int = DEPTH
    _declined: Pack | None = None
    _best_shown: int | None = None

    async def verdict(self) -> Verdict:
        is_weak = self.job.model_is_weak
        if self.question.may_be_unrelated and (self.ranking.off_topic or not is_weak):
            return "doubtful"
        if not self.ranking.off_topic or self._is_anchored or (self.pack.coverage >= 1 and not is_weak):
            return "on topic"
        return await judge(self._index, self.ranking, self.job.model.rankers.compare)

    async def find(self) -> AsyncGenerator[Step]:
        async with aclosing(self._choose()) as steps:
            async for step in steps:
                yield step
        if self.ranking.needs_meaning and not self._is_anchored and self.pack.coverage < 1:
            async with aclosing(self.widen()) as steps:
                async for step in steps:
                    yield step

    async def widen(self, *, after_refusal: bool = False) -> AsyncGenerator[Step]:
        """Waits for the search by meaning, and reranks more. After the model's refusal it also shows more."""
        deadline, rankers = time.monotonic() + _LONGEST_WAIT_FOR_EMBEDDING, self.job.model.rankers
        self._depth, self._declined = WIDER_DEPTH, self.pack if after_refusal else None
        for search in (partial(embed_likeliest, query=self.ranking.query), embed):
            async with aclosing(search(await self.job.subject.index(), rankers)) as batches:
                async for progress in batches:
                    if time.monotonic() > deadline:
                        break
                    yield progress
            async with aclosing(self._choose()) as steps:
                async for step in steps:
                    yield step
            if not self.ranking.has_no_lead:
                return

    async def _choose(self) -> AsyncGenerator[Step]:
        """A PDF's pages are read properly once they are chosen, and then the choice is made again."""
        subject = self.job.subject
        for is_first in (True, False):
            index = self._index = await subject.index()
            selected = selected_passages(index, self.question.selection) if self.question.selection else []
            pinned = self._pinned = selected + labelled_passages(index, self.question.text)
            query, rankers = self.question.query(index), self.job.model.rankers
            if not rankers.reranker.loaded and query.known_share >= _MOSTLY_KNOWN:  # it takes half a second to load
                for step in self._best_of([*pinned, *index.search(query.weights)]):
                    yield step
            async for ranking in rank(index, query, rankers, self._depth, fair=self._shares):
                self.ranking = ranking
                for step in self._best_of([*pinned, *(hit.passage for hit in ranking.hits if not ranking.off_topic)]):
                    yield step
            self.pack = self._pack()
            if is_first:
                async with aclosing(subject.read_pages_of(self.pack, self.job.settings)) as steps:
                    async for progress in steps:
                        yield progress
            if await subject.index() is index:
                return

    def _best_of(self, passages: list[Passage]) -> Iterator[BestPassage]:
        if passages and passages[0].position != self._best_shown and not self.question.selection:
            self._best_shown = passages[0].position
            yield BestPassage(passages[0])

    @property
    def _shares(self) -> bool:
        """Each source that the user chose gets its share. Those that a search found compete."""
        return len(self._index.titles) > 1 and self.question.mode != "found"

    @property
    def _wants_gist(self) -> bool:
        text, follows_on = self.question.text, self.ranking.query.follows_on
        return not self._pinned and (
            (asks_for_gist(text) and not follows_on) or (self._shares and compares_wholes(text))
        )

    @property
    def _is_anchored(self) -> bool:
        """The question is about these sources, however few of its words they hold."""
        text = self.question.text
        return (
            bool(self._pinned)
            or self.ranking.query.follows_on
            or self.question.mode == "found"
            or self._wants_gist
            or speaks_of_document(text, self._index.holds)
            or (self._shares and asks_to_compare(text))
        )

    def _pack(self) -> Pack:
        index, pinned, is_capped = self._index, self._pinned, bool(self.job.settings.pack.max_chars)
        budget = self.job.budget(index.title, self.prompt)
        if self.question.selection and not is_capped:  # the user chose all of it
            budget = replace(budget, chars=budget.chars + sum(len(each.text) + 1 for each in pinned))
        choose = shared_pack if self._shares else question_pack
        if self._declined:
            chars = budget.chars if is_capped else budget.chars * _WIDER_FACTOR
            ranking = wider_ranking(self.ranking, self._declined)
            return choose(index, replace(budget, chars=chars, unfelt_chars=chars), ranking, pinned)
        return summary_pack(index, budget) if self._wants_gist else choose(index, budget, self.ranking, pinned)
