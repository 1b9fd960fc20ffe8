"""`sidelight read` and `sidelight cache`."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from itertools import islice
from pathlib import Path

from native_host import settings
from native_host.cli.progress import showing_progress
from native_host.cli.running import note, print_json, report
from native_host.cli.saving import save_markdown
from native_host.document import Document
from native_host.errors import SidelightError
from native_host.jobs import page_models
from native_host.jobs.read import Shelf, clear_caches, open_typed
from native_host.jobs.read_results import document_json, notice_of
from native_host.jobs.subject import Subject
from native_host.progress import Progress
from native_host.source import ReadOptions


async def open_searchable(shelf: Shelf, name: str, options: ReadOptions, *, whole: bool = False) -> Subject:
    """Reads enough of a source for questions, or all of it."""
    subject = (await open_typed(shelf, name, options, now := settings.load())).subject
    async for _ in showing_progress(subject.read_all(now) if whole else subject.make_searchable(now)):
        pass
    if notice := notice_of(subject.documents[0]):
        note(f"{name}: {notice}")
    return subject


class _Read:
    """Starts at once, so that the next sources fill idle cores; its progress waits until it is shown."""

    def __init__(self, shelf: Shelf, name: str, options: ReadOptions) -> None:
        self.name = name
        self._progress: asyncio.Queue[Progress | None] = asyncio.Queue()
        self.task = asyncio.create_task(self._run(shelf, options))
        self.task.add_done_callback(lambda _: self._progress.put_nowait(None))

    async def events(self) -> AsyncGenerator[Progress | Document]:
        while progress := await self._progress.get():
            yield progress
        yield await self.task

    async def _run(self, shelf: Shelf, options: ReadOptions) -> Document:
        opened = await open_typed(shelf, self.name, options, now := settings.load())
        async with aclosing(opened.subject.read_all(now)) as steps:
            async for progress in steps:
                self._progress.put_nowait(progress)
        return opened.document


async def _started_ahead(sources: Sequence[str], options: ReadOptions) -> AsyncGenerator[_Read]:
    names = iter(sources)
    async with aclosing(Shelf()) as shelf:
        started = deque(_Read(shelf, name, options) for name in islice(names, shelf.reader.workers.count + 1))
        try:
            while started:
                yield started[0]
                started.popleft()
                started += (_Read(shelf, name, options) for name in islice(names, 1))
        finally:
            for each in started:
                each.task.cancel()
            await asyncio.gather(*(each.task for each in started), return_exceptions=True)


async def read(
    sources: Sequence[str], options: ReadOptions, *, everything: bool, as_json: bool, folder: Path | None
) -> bool:
    succeeded, gap = True, ""
    with suppress(SidelightError):  # each source reports it
        if terms := page_models.require(options.engine, settings.load()):
            note(terms)
    async with aclosing(_started_ahead(sources, options)) as reads:
        async for each in reads:
            name = each.name
            try:
                (document,) = [event async for event in showing_progress(each.events())]
                result = document_json(document, everything)
                if result["notice"]:
                    note(f"{name}: {result['notice']}")
                if folder:
                    result["file"] = save_markdown(result["markdown"], document.markdown_name, folder, name, as_json)
                if folder and not result["file"]:
                    succeeded = False
                elif as_json:
                    print_json(result)
                else:
                    print(result["file"] if folder else gap + result["markdown"], flush=True)
                    gap = "\n"
            except Exception as error:
                report(error, name, as_json=as_json)
                succeeded = False
    return succeeded


async def clear_cache() -> None:
    clear_caches()
