"""What every question and summary shares: a budget, the step from a pack to checked claims, and the frame around it."""

import sys
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from native_host.errors import ContextError, ModelServerError, ServerContextError, SidelightError
from native_host.jobs.events import AnswerEvent, CutShort, Done, Draft, Restart, Sources, Step
from native_host.jobs.status import model_status
from native_host.jobs.subject import Subject
from native_host.llm import speed
from native_host.llm.messages import Message
from native_host.llm.model import Model
from native_host.llm.prompts import Prompt
from native_host.retrieval.citing.statements import Statement, StatementSplitter, Text
from native_host.retrieval.citing.support import Claim, check_claim
from native_host.retrieval.citing.translations import check_translation
from native_host.retrieval.index import Index
from native_host.retrieval.pack import Budget, Pack
from native_host.retrieval.passages import Passage
from native_host.settings import Settings
from native_host.tokens import estimate_prompt_tokens
from ocr.text import clean

NO_ANSWER = "The model gave no answer. Try again; if it thinks at length, raise model.max_tokens."
_NO_ROOM = (
    "No passage fits beside the question. Shorten the question, raise model.context_size or pack.max_chars, "
    "or lower model.max_tokens."
)
_SECONDS_TO_READ_PACK, _UNFELT_SECONDS = 2, 0.25
_SMALLEST_PACK, _LARGEST_PACK = 2000, 24_000
# Sizes move in steps, so that a speed that wavers does not change the opening that the server has cached.
_PACK_STEP = 1000
_SMALLEST_RUN = 4000
_SMALLEST_CONTEXT = 512
_TOKENS_KEPT_FOR_TEXT, _TOKENS_KEPT_FOR_PROMPT = 300, 1200


@dataclass(frozen=True, slots=True)
class Answering:
    subject: Subject
    model: Model
    settings: Settings

    @property
    def model_is_weak(self) -> bool:
        return model_status(self.settings.model).state == "weak"

    async def run(self, steps: Callable[["Answering"], AsyncGenerator[Step]]) -> AsyncGenerator[AnswerEvent]:
        """Gives the job the cores, times it, and starts it again if the server has less context than was set."""
        start, first_token_s, cut_short = time.perf_counter(), None, False
        self.model.rankers.unload_after(self.settings.model.idle_seconds)
        with self.subject.reader.workers.paused():
            while True:
                job = self.within_server()
                try:
                    async with aclosing(steps(job)) as events:
                        async for event in events:
                            if isinstance(event, Text | Draft):
                                first_token_s = first_token_s or time.perf_counter() - start
                            if isinstance(event, CutShort):
                                cut_short = True
                            else:
                                yield event
                    break
                except ServerContextError:
                    if (smaller := job.settings.model.context_size // 2) < _SMALLEST_CONTEXT:
                        self.model.server_contexts.pop(self.settings.model.url, None)
                        raise
                    self.model.server_contexts[self.settings.model.url] = smaller
                    if first_token_s:
                        yield Restart()
        yield Done(first_token_s, time.perf_counter() - start, cut_short, self.model.notice)

    def within_server(self) -> "Answering":
        model = self.settings.model
        size = min(self.model.server_contexts.get(model.url, model.context_size), model.context_size)
        # The answer's share gives way where it would leave no room for the text.
        max_tokens = min(model.max_tokens, max(size // 4, size - _TOKENS_KEPT_FOR_PROMPT))
        model = model.model_copy(update={"context_size": size, "max_tokens": max_tokens})
        return replace(self, settings=self.settings.model_copy(update={"model": model}))

    def budget(self, title: str, prompt: Prompt) -> Budget:
        used = estimate_prompt_tokens(each["content"] for each in prompt.messages(title))
        tokens = self.settings.model.context_size - self.settings.model.max_tokens - used
        if self.settings.pack.max_chars:
            return Budget(self.settings.pack.max_chars, tokens)
        rate = speed.chars_per_second(self.settings.model)
        chars = int(rate * _SECONDS_TO_READ_PACK) // _PACK_STEP * _PACK_STEP
        return Budget(min(max(chars, _SMALLEST_PACK), _LARGEST_PACK), tokens, int(rate * _UNFELT_SECONDS))

    def runs(self, index: Index, prompt: Prompt, passages: Sequence[Passage]) -> list[list[Passage]]:
        """Divides passages among calls, where the model is to read every one."""
        budget = self.budget(index.title, prompt)
        budget = replace(budget, chars=self.settings.pack.max_chars or max(budget.chars, _SMALLEST_RUN))
        runs = budget.runs(index.sourced(passages))
        if not all(map(replace(budget, chars=sys.maxsize).holds, runs)):
            raise ContextError(_NO_ROOM)
        return runs

    def fitted(self, title: str, prompt: Prompt) -> Prompt:
        """Earlier turns give way where they would leave no room for the text."""
        while prompt.earlier and self.budget(title, prompt).tokens < _TOKENS_KEPT_FOR_TEXT:
            prompt = prompt.without_oldest_turn()
        return prompt

    def sources(self, pack: Pack, *, seen_by_model: bool = True) -> Sources:
        if seen_by_model and not pack.passages:
            raise ContextError(_NO_ROOM)
        return Sources(pack, tuple(self.subject.documents), seen_by_model)

    async def write(self, pack: Pack, prompt: Prompt, question: str = "") -> AsyncGenerator[Step]:
        """The model's reply as it streams, with a Claim after each sentence that needs support."""
        evidence = "\n".join(passage.text for passage in pack.passages)
        splitter, has_written, cut_short = StatementSplitter(evidence), False, False
        async with aclosing(self.model.generate(self.settings.model, messages_for(pack, prompt))) as events:
            async for event in events:
                if isinstance(event, str):
                    has_written = True
                    for piece in splitter.feed(clean(event)):
                        yield await self._checked(piece, pack, question)
                    if splitter.looping:
                        break
                elif isinstance(event, CutShort):
                    cut_short = True
                else:
                    if isinstance(event, Restart):
                        splitter, has_written = StatementSplitter(evidence), False
                    yield event
        if not has_written:
            raise ModelServerError(NO_ANSWER)
        for piece in splitter.finish(cut_short=cut_short):
            yield await self._checked(piece, pack, question)
        if cut_short or splitter.looping:
            yield CutShort()

    async def _checked(self, piece: Text | Statement, pack: Pack, question: str) -> Text | Claim:
        if isinstance(piece, Text):
            return piece
        claim = await check_claim(piece.text, pack, question, self._entailment)
        return (
            claim
            if claim.citations or not pack.passages
            else await check_translation(claim, pack, self.model.rankers.compare)
        )

    async def _entailment(self, premise: str, claim: str) -> float | None:
        try:
            return await self.model.entailment(self.settings.model, premise, claim)
        except SidelightError:  # a broken checker must not cost the answer; `Model.notice` tells of it
            return None


def messages_for(pack: Pack, prompt: Prompt) -> list[Message]:
    texts = [passage.text for passage in pack.passages]
    return prompt.messages(pack.title, texts[: pack.opening], texts[pack.opening :])
