"""The step that every question and summary ends with: a pack goes in, checked claims come out."""

import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from functools import partial

from native_host.errors import ContextError, ModelServerError, SidelightError
from native_host.jobs.events import AnswerEvent, Done, Sources
from native_host.jobs.subject import Subject
from native_host.llm import speed
from native_host.llm.messages import CutShort, Message
from native_host.llm.model import Model
from native_host.llm.runtime import Launch
from native_host.retrieval.index import Index
from native_host.retrieval.pack import Budget, Pack
from native_host.retrieval.statements import Statement, StatementSplitter, Text
from native_host.retrieval.support import Claim, check_claim
from native_host.settings import Settings
from native_host.tokens import estimate_tokens
from ocr.text import clean

_TEMPLATE_TOKENS_PER_MESSAGE = 12
_UNMEASURED_SERVER_CHARS = 4000


async def answer(
    subject: Subject,
    model: Model | None,
    settings: Settings,
    choose: Callable[[Index, Budget], Pack],
    prompt: Callable[[str, Sequence[str]], list[Message]],
    question: str = "",
) -> AsyncGenerator[AnswerEvent]:
    """With no model, it ends once the pack is chosen."""
    start = time.perf_counter()

    async def best_pack() -> Pack:
        index = await subject.index()
        return choose(index, _budget(settings, prompt(index.title, [])))

    async with aclosing(subject.make_searchable(settings, question)) as steps:
        async for progress in steps:
            yield progress
    pack = await best_pack()
    if subject.readings:
        async with aclosing(subject.read_pages_of(pack, settings)) as steps:
            async for progress in steps:
                yield progress
        pack = await best_pack()
    if not pack.passages:
        raise ContextError(
            "No passage fits beside the question. Shorten the question, raise model.context_size or pack.max_chars, "
            "or lower model.max_tokens."
        )
    yield Sources(pack, tuple(subject.documents))
    if model is None:
        yield Done(None, time.perf_counter() - start)
        return
    splitter = StatementSplitter("\n".join(passage.text for passage in pack.passages))
    first_token_s, cut_short = None, False

    async def checked(piece: Text | Statement) -> Text | Claim:
        if isinstance(piece, Text):
            return piece
        return await check_claim(piece.text, pack, question, partial(_entailment, model, settings))

    messages = prompt(pack.title, [each.text for each in pack.passages])
    async with aclosing(model.generate(settings.model, messages)) as events:
        async for event in events:
            if isinstance(event, CutShort):
                cut_short = True
            elif isinstance(event, str):
                first_token_s = first_token_s or time.perf_counter() - start
                for piece in splitter.feed(clean(event)):
                    yield await checked(piece)
                if splitter.looping:
                    break
            else:
                yield event
    if first_token_s is None:
        raise ModelServerError("The model gave no answer. Try again; if it thinks at length, raise model.max_tokens.")
    for piece in splitter.finish(cut_short=cut_short):
        yield await checked(piece)
    yield Done(first_token_s, time.perf_counter() - start, cut_short or splitter.looping)


async def _entailment(model: Model, settings: Settings, premise: str, claim: str) -> float | None:
    try:
        return await model.entailment(settings.model, premise, claim)
    except SidelightError:  # a broken checker must not cost the answer; `doctor` reports it
        return None


def _budget(settings: Settings, frame: Sequence[Message]) -> Budget:
    used = sum(estimate_tokens(message["content"]) + _TEMPLATE_TOKENS_PER_MESSAGE for message in frame)
    tokens = settings.model.context_size - settings.model.max_tokens - used
    return Budget(settings.pack.max_chars or _chars_by_speed(settings), tokens)


def _chars_by_speed(settings: Settings) -> int:
    if settings.model.url:
        return _UNMEASURED_SERVER_CHARS
    try:
        return speed.pack_chars(speed.recorded(Launch.of(settings.model)) or 0)
    except SidelightError:  # a pack can be made with no model at all
        return speed.pack_chars(0)
