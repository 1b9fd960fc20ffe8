"""`sidelight summarize` and `sidelight ask`."""

from collections.abc import Iterable
from contextlib import aclosing

from native_host import settings
from native_host.cli.answers import print_answer
from native_host.cli.reading import open_searchable
from native_host.cli.running import print_json, report
from native_host.jobs import ask as ask_job
from native_host.jobs import summarize as summarize_job
from native_host.jobs.read import Shelf
from native_host.llm.model import Model
from native_host.source import ReadOptions


async def summarize(source: str, options: ReadOptions, *, as_json: bool) -> bool:
    async with aclosing(Model()) as model, aclosing(Shelf()) as shelf:
        try:
            subject = await open_searchable(shelf, source, options)
            answer = await print_answer(summarize_job.summarize(subject, model, settings.load()), quiet=as_json)
        except Exception as error:
            report(error, source, as_json=as_json)
            return False
    if as_json:
        print_json(answer.as_json())
    return True


async def ask(source: str, options: ReadOptions, questions: Iterable[str], *, as_json: bool, pack_only: bool) -> bool:
    succeeded = True
    async with aclosing(Model()) as model, aclosing(Shelf()) as shelf:
        try:
            subject = await open_searchable(shelf, source, options, whole=pack_only)
        except Exception as error:
            report(error, source, as_json=as_json)
            return False
        for nth, question in enumerate(questions):
            if nth and not as_json:
                print()
            try:
                events = ask_job.ask(subject, None if pack_only else model, settings.load(), question)
                answer = await print_answer(events, quiet=as_json or pack_only)
                if as_json:
                    print_json({"question": question} | answer.as_json())
                elif pack_only:
                    print(answer.evidence_text(), flush=True)
            except Exception as error:
                report(error, source, as_json=as_json, question=question)
                succeeded = False
    return succeeded
