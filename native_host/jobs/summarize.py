"""Key sentences at once, then the model's summary."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from native_host.jobs.answer import answer
from native_host.jobs.events import AnswerEvent, KeySentences
from native_host.llm.model import Model
from native_host.llm.prompts import summary_messages
from native_host.retrieval.index import Index
from native_host.retrieval.key_sentences import key_sentences
from native_host.retrieval.pack import summary_pack
from native_host.settings import Settings

_KEY_SENTENCES = 3


async def summarize(index: Index, model: Model, settings: Settings) -> AsyncGenerator[AnswerEvent]:
    yield KeySentences(tuple(key_sentences(index, _KEY_SENTENCES)))
    events = answer(model, settings, partial(summary_pack, index), partial(summary_messages, index.title))
    async with aclosing(events):
        async for event in events:
            yield event
