"""Uses the time in which the user reads or types: loads the models, has the opening read, and embeds the rest."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing

from native_host.jobs.answering.answer import Answering, messages_for
from native_host.jobs.answering.embedding import embed
from native_host.jobs.answering.question import turns_for_model
from native_host.jobs.status import model_status
from native_host.llm.model import Model
from native_host.llm.prompts import Prompt, Turn
from native_host.retrieval.pack import Pack
from native_host.retrieval.question_pack import opening
from native_host.settings import Settings


async def load_models(model: Model, settings: Settings) -> None:
    model.rankers.unload_after(settings.model.idle_seconds)
    await asyncio.gather(model.read_ahead(settings.model), model.rankers.relevance("", []))


async def prepare(job: Answering, earlier: Sequence[Turn] = ()) -> None:
    job, subject, workers = job.within_server(), job.subject, job.subject.reader.workers
    await load_models(job.model, job.settings)

    async def start_of_prompt() -> tuple[Pack, Prompt]:
        index = await subject.index()
        prompt = job.fitted(index.title, Prompt("", turns_for_model(job, earlier, follows_on=False)))
        passages = opening(index, job.budget(index.title, prompt))
        return Pack.of(index, passages, len(passages)), prompt

    async for _ in subject.make_searchable(job.settings):
        pass
    async for _ in subject.read_pages_of((await start_of_prompt())[0], job.settings):
        pass
    await workers.unpaused.wait()
    # Nothing goes to a server elsewhere before the user asks.
    if model_status(job.settings.model).state != "remote":
        with workers.paused():
            await job.model.read_ahead(job.settings.model, messages_for(*await start_of_prompt()))
    async with aclosing(embed(await subject.index(), job.model.rankers)) as batches:
        async for _ in batches:
            await workers.unpaused.wait()
