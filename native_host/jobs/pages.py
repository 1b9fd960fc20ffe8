"""Reads the pages of a PDF or picture properly, several at a time, and says how long is left."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from native_host.errors import ModelLoadError, ModelServerError, NoModelError
from native_host.jobs.page_models import PageModels, has_vision
from native_host.progress import Progress
from native_host.reading.pdf import PdfReading
from native_host.reading.workers import WorkerLostError, Workers
from native_host.settings import Settings
from ocr.blocks import Block, Page
from ocr.geometry import Box


@dataclass(frozen=True, slots=True)
class PagesRead:
    """These pages are finished, or better than they were."""

    numbers: Sequence[int]


@dataclass(frozen=True, slots=True)
class _Work:
    step: Callable[[int], Awaitable[None]]
    numbers: Sequence[int]
    """A page for each step."""
    at_once: int
    unit: str
    done_before: int = 0


class PageReader:
    def __init__(self) -> None:
        self.workers = Workers()
        self._models = PageModels()

    async def read(
        self, reading: PdfReading, numbers: Sequence[int], settings: Settings, *, background: bool = False
    ) -> AsyncGenerator[Progress | PagesRead]:
        """Finished pages are not read again, so a job that was stopped resumes at its next page."""

        async def reread(page: Page) -> Page:
            return await self._models.read_whole(page, reading.engine, partial(reading.draw, page.number), settings)

        by_model = reading.engine in ("vision", "nougat")
        step = partial(reading.finish, reread=reread if by_model else None)
        left = [number for number in numbers if number not in reading.finished]
        work = _Work(step, left, 1 if by_model else self.workers.count, "page", len(numbers) - len(left))
        yield PagesRead([number for number in numbers if number in reading.finished])
        async with aclosing(self._run(reading, work, background)) as events:
            async for event in events:
                yield event

    async def read_regions(
        self, reading: PdfReading, blocks: Sequence[Block], settings: Settings, *, background: bool = False
    ) -> AsyncGenerator[Progress | PagesRead]:
        """Has the vision model, if there is one, read the formulas and tables that these blocks lack."""
        wanted = {(block.page, block.regions) for block in blocks if block.regions}
        if reading.engine == "text" or not wanted or not has_vision(settings):
            return

        async def step(number: int) -> None:
            page = reading.finished[number]
            if block := next((each for each in page.blocks if (number, each.regions) in wanted), None):
                read = await self._read_block(reading, block, page, settings, background)
                page = reading.finished[number]
                reading.keep(replace(page, blocks=tuple(read if each is block else each for each in page.blocks)))

        work = _Work(step, sorted(number for number, _ in wanted if number), 1, "formula or table")
        reading.note_setback("")
        try:
            async with aclosing(self._run(reading, work, background)) as events:
                async for event in events:
                    yield event
        except (ModelServerError, ModelLoadError, NoModelError, WorkerLostError) as error:
            reading.note_setback(f"The vision model failed. {error}")

    async def read_all(
        self, reading: PdfReading, numbers: Sequence[int], settings: Settings, *, background: bool = False
    ) -> AsyncGenerator[Progress | PagesRead]:
        async with aclosing(self.read(reading, numbers, settings, background=background)) as events:
            async for event in events:
                yield event
        blocks = [block for number in numbers for block in reading.finished[number].blocks]
        async with aclosing(self.read_regions(reading, blocks, settings, background=background)) as events:
            async for event in events:
                yield event

    async def aclose(self) -> None:
        await self._models.aclose()
        await self.workers.aclose()

    async def _read_block(
        self, reading: PdfReading, block: Block, page: Page, settings: Settings, background: bool
    ) -> Block:
        async def draw(turn: float, scale: float, box: Box | None) -> bytes:
            if background:
                await self.workers.unpaused.wait()
            return await reading.draw(page.number, turn, scale, box)

        (read,) = (await self._models.read_regions(replace(page, blocks=(block,)), draw, settings)).blocks
        return replace(read, regions=())  # what the model failed on, it would fail on again

    async def _run(self, reading: PdfReading, work: _Work, background: bool) -> AsyncGenerator[Progress | PagesRead]:
        waiting = Counter(work.numbers)
        running: dict[asyncio.Future[None], int] = {}
        count, working = 0, 0.0
        try:
            while waiting or running:
                done, total = work.done_before + count, work.done_before + len(work.numbers)
                seconds_left = working / count * (total - done) if count >= 2 * work.at_once else None
                yield Progress("reading", f"Reading {work.unit} {done + 1} of {total}", done / total, seconds_left)
                if background:
                    await self.workers.unpaused.wait()
                started = time.monotonic()
                while waiting and len(running) < work.at_once:
                    number = next((n for n in reading.wanted_first if n in waiting), None) or next(iter(waiting))
                    waiting[number] -= 1
                    if not waiting[number]:
                        del waiting[number]
                    running[asyncio.ensure_future(work.step(number))] = number
                ended, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in ended:
                    task.result()
                count, working = count + len(ended), working + time.monotonic() - started
                yield PagesRead([running.pop(task) for task in ended])
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
