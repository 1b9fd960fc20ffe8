"""Key sentences at once, then the model's summary."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from native_host.jobs.answer import answer
from native_host.jobs.events import AnswerEvent, KeySentences, Sources
from native_host.jobs.status import model_status
from native_host.jobs.subject import Subject
from native_host.llm.model import Model
from native_host.llm.prompts import summary_messages
from native_host.retrieval.pack import summary_pack
from native_host.settings import Settings

# A weak model retells its input from the top and stops, so the choosing is done for it.
_SENTENCES_FOR_WEAK_MODEL = 6


async def summarize(subject: Subject, model: Model, settings: Settings) -> AsyncGenerator[AnswerEvent]:
    choose = partial(summary_pack)
    if model_status(settings.model).state == "weak":
        choose = partial(choose, most_sentences=_SENTENCES_FOR_WEAK_MODEL)
    with subject.reader.workers.paused():
        # A long PDF's key sentences come from its opening, and a scan's once there is text to choose from.
        await subject.read_opening()
        if (key_sentences := KeySentences.of(await subject.index())).passages:
            yield key_sentences
        async with aclosing(answer(subject, model, settings, choose, summary_messages)) as events:
            async for event in events:
                if isinstance(event, Sources) and not key_sentences.passages:
                    yield KeySentences.of(await subject.index())
                yield event
