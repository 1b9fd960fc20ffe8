"""`sidelight summarize` and `sidelight ask`."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import aclosing, asynccontextmanager
from typing import Any

from native_host import settings
from native_host.cli.answers import print_answer
from native_host.cli.history import recorded
from native_host.cli.progress import showing_progress
from native_host.cli.reading import open_searchable
from native_host.cli.running import print_json, report
from native_host.jobs.answering import ask as ask_job
from native_host.jobs.answering import summarize as summarize_job
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.embedding import embed
from native_host.jobs.answering.prepare import load_models
from native_host.jobs.answering.question import Question
from native_host.jobs.answering.summary_plan import Length
from native_host.jobs.keeping.recording import Recording, new_id
from native_host.jobs.read import Shelf
from native_host.languages import system_language
from native_host.llm.model import Model
from native_host.settings import Settings
from native_host.source import ReadOptions


async def summarize(source: str, options: ReadOptions, length: Length | None, *, as_json: bool) -> bool:
    try:
        async with _job(source, options, lambda model, now: model.read_ahead(now.model)) as job:
            events = summarize_job.summarize(job, length, system_language())
            answer = await print_answer(
                recorded(Recording(job.settings, None, subject=job.subject), events), quiet=as_json
            )
    except Exception as error:
        report(error, source, as_json=as_json)
        return False
    if as_json:
        print_json(answer.as_json())
    return True


async def ask(
    source: str, options: ReadOptions, questions: Iterable[Question], *, as_json: bool, pack_only: bool
) -> bool:
    succeeded, conversation = True, new_id()
    try:
        async with _job(source, options, None if pack_only else load_models) as job:
            for nth, question in enumerate(questions):
                if nth and not as_json:
                    print()
                try:
                    events = ask_job.ask(job, question, pack_only=pack_only)
                    recording = Recording(job.settings, question.text, subject=job.subject, conversation=conversation)
                    events = events if pack_only else recorded(recording, events)
                    answer = await print_answer(events, quiet=as_json or pack_only)
                    if as_json:
                        print_json({"question": question.text} | answer.as_json())
                    elif pack_only:
                        print(answer.evidence_text(), flush=True)
                except Exception as error:
                    report(error, source, as_json=as_json, question=question.text)
                    succeeded = False
    except Exception as error:
        report(error, source, as_json=as_json)
        return False
    return succeeded


@asynccontextmanager
async def _job(
    source: str, options: ReadOptions, load: Callable[[Model, Settings], Coroutine[Any, Any, None]] | None
) -> AsyncIterator[Answering]:
    """Models load while the source is read. With none to load, all of the source is read and embedded first."""
    now = settings.load()
    async with aclosing(Model()) as model, aclosing(Shelf()) as shelf:
        loading = asyncio.create_task(load(model, now) if load else asyncio.sleep(0))
        try:
            subject = await open_searchable(shelf, source, options, whole=not load)
            if not load:
                async for _ in showing_progress(embed(await subject.index(), model.rankers)):
                    pass
            yield Answering(subject, model, now)
        finally:
            loading.cancel()
            await asyncio.wait([loading])
