"""Reads the pages of a PDF or picture properly, several at a time, and says how long is left."""

import asyncio
import time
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
from ocr.blocks import Page
from ocr.geometry import Box


@dataclass(frozen=True, slots=True)
class PagesRead:
    """These pages are finished, or better than they were."""

    numbers: Sequence[int]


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
        yield PagesRead([number for number in numbers if number in reading.finished])
        at_once = 1 if by_model else self.workers.count
        async with aclosing(self._each(reading, left, step, at_once, background)) as steps:
            async for read, count, seconds_left in steps:
                yield read
                done = len(numbers) - len(left) + count
                if done < len(numbers):
                    yield Progress(
                        "reading", f"Reading page {done + 1} of {len(numbers)}", done / len(numbers), seconds_left
                    )

    async def read_regions(
        self, reading: PdfReading, numbers: Sequence[int], settings: Settings, *, background: bool = False
    ) -> AsyncGenerator[Progress | PagesRead]:
        """Has the vision model, if there is one, read the formulas and tables that these finished pages lack."""

        async def draw(number: int, turn: float, scale: float, box: Box | None) -> bytes:
            if background:
                await self.workers.unpaused.wait()
            return await reading.draw(number, turn, scale, box)

        async def step(number: int) -> None:
            page = await self._models.read_regions(reading.finished[number], partial(draw, number), settings)
            # What the model failed on, it would fail on again.
            reading.keep(replace(page, blocks=tuple(replace(block, regions=()) for block in page.blocks)))

        left = [number for number in numbers if any(block.regions for block in reading.finished[number].blocks)]
        if reading.engine == "text" or not left or not has_vision(settings):
            return
        reading.note_setback("")
        try:
            async with aclosing(self._each(reading, left, step, 1, background)) as steps:
                async for read, count, seconds_left in steps:
                    yield read
                    if count < len(left):
                        yield Progress("reading", "Reading with the vision model", count / len(left), seconds_left)
        except (ModelServerError, ModelLoadError, NoModelError, WorkerLostError) as error:
            reading.note_setback(f"The vision model failed. {error}")

    async def read_all(
        self, reading: PdfReading, numbers: Sequence[int], settings: Settings, *, background: bool = False
    ) -> AsyncGenerator[Progress | PagesRead]:
        for job in (self.read, self.read_regions):
            async with aclosing(job(reading, numbers, settings, background=background)) as events:
                async for event in events:
                    yield event

    async def aclose(self) -> None:
        await self._models.aclose()
        await self.workers.aclose()

    async def _each(
        self,
        reading: PdfReading,
        numbers: Sequence[int],
        step: Callable[[int], Awaitable[None]],
        at_once: int,
        background: bool,
    ) -> AsyncGenerator[tuple[PagesRead, int, float | None]]:
        """Yields the pages just done, the count so far and the seconds left; first of all, with none done."""
        waiting = dict.fromkeys(numbers)
        running: dict[asyncio.Future[None], int] = {}
        count, working = 0, 0.0
        yield PagesRead(()), count, None
        try:
            while waiting or running:
                if background:
                    await self.workers.unpaused.wait()
                started = time.monotonic()
                while waiting and len(running) < at_once:
                    number = next((n for n in reading.wanted_first if n in waiting), None) or next(iter(waiting))
                    del waiting[number]
                    running[asyncio.ensure_future(step(number))] = number
                ended, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in ended:
                    task.result()
                count, working = count + len(ended), working + time.monotonic() - started
                seconds_left = working / count * (len(numbers) - count) if count >= 2 * at_once else None
                yield PagesRead([running.pop(task) for task in ended]), count, seconds_left
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
