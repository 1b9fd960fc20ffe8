"""Key sentences at once, then the model's summary."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from native_host.jobs.answer import answer
from native_host.jobs.events import AnswerEvent, KeySentences
from native_host.jobs.status import model_status
from native_host.llm.model import Model
from native_host.llm.prompts import summary_messages
from native_host.retrieval.index import Index
from native_host.retrieval.pack import summary_pack
from native_host.settings import Settings

# A weak model retells its input from the top and stops, so the choosing is done for it.
_SENTENCES_FOR_WEAK_MODEL = 6


async def summarize(index: Index, model: Model, settings: Settings) -> AsyncGenerator[AnswerEvent]:
    yield KeySentences.of(index)
    choose = partial(summary_pack, index)
    if model_status(settings.model).state == "weak":
        choose = partial(choose, most_sentences=_SENTENCES_FOR_WEAK_MODEL)
    events = answer(model, settings, choose, partial(summary_messages, index.title))
    async with aclosing(events):
        async for event in events:
            yield event
