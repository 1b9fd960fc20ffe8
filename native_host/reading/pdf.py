"""A PDF or picture that is being read: the best that is known of each page so far."""

import asyncio
import base64
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from native_host.document import Document
from native_host.errors import PdfFailedError
from native_host.page_ranges import numbers_in
from native_host.reading.workers import PagedFile, WorkerLostError, Workers
from native_host.source import ReadOptions, Source
from native_host.store.page_cache import PageCache
from ocr.blocks import Page
from ocr.geometry import Box
from ocr.layout.settling import settle

SECONDS_FOR_TEXT = 30.0
SECONDS_FOR_PAGE = 120.0
_DRAFTS_AT_ONCE = 16
_PAGES_THAT_SHOW_RUNNING_HEADS = 8
_FACTS = 0
"""Their number in the cache, which no page has."""


@dataclass(frozen=True, slots=True)
class Facts:
    title: str
    page_count: int
    damaged: bool
    locked: bool


class PdfReading:
    def __init__(
        self, source: Source, file: PagedFile, options: ReadOptions, languages: str, workers: Workers, cache: PageCache
    ) -> None:
        self.file, self.engine, self.workers = file, options.engine, workers
        self._name, self._final_url = source.name, source.base_url
        self._ranges, self._languages, self._cache = options.pages, languages, cache
        self.facts = Facts("", 0, damaged=False, locked=False)
        self.numbers: list[int] = []
        self.finished: dict[int, Page] = {}
        self.wanted_first: Sequence[int] = ()
        """The pages that the last question drew on."""
        self._drafts: dict[int, Page | None] = {}
        self._locks: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._private = not options.use_cache
        self._setback = ""
        self._document: Document | None = None

    async def open(self) -> None:
        parts = self._cache.load()
        if _FACTS in parts:
            self.facts = msgspec.msgpack.decode(parts.pop(_FACTS), type=Facts)
            self.finished = {number: msgspec.msgpack.decode(part, type=Page) for number, part in parts.items()}
        else:
            try:
                self.facts = Facts(**await self.workers.call(self.file, "describe", SECONDS_FOR_TEXT))
            except WorkerLostError as error:
                raise PdfFailedError(f"The file could not be opened, and may be damaged. {error}") from error
        self.numbers = numbers_in(self._ranges, self.facts.page_count)

    @property
    def document(self) -> Document:
        """The same object until a page changes."""
        if not self._document:
            pages = self.settled(self.numbers)
            pending = tuple(number for number in self.numbers if not self._best(number))
            blocks = tuple(block for page in pages for block in page.blocks)
            damage = "The PDF is damaged or cut off, so parts may be missing." * self.facts.damaged
            trouble = " ".join(filter(None, (damage, self._setback, self._cache.trouble)))
            document = Document(self._name, self.facts.title, blocks, pages, trouble=trouble, pending=pending)
            private, fingerprint = self._private or self.facts.locked, self._cache.fingerprint
            self._document = replace(document, private=private, fingerprint=fingerprint, final_url=self._final_url)
        return self._document

    def settled(self, numbers: Sequence[int]) -> tuple[Page, ...]:
        """The known pages among these, as they read beside their neighbours."""
        reach, wanted = _PAGES_THAT_SHOW_RUNNING_HEADS, set(numbers)
        first, last = min(wanted) - reach, max(wanted) + reach
        around = (number for number in self.numbers if first <= number <= last)
        pages = settle([page for number in around if (page := self._best(number))])
        return tuple(_labelled(page) for page in pages if page.number in wanted)

    async def draft(self, numbers: Iterable[int]) -> None:
        """Takes the plain text of those pages that are not known yet."""
        wanted = [number for number in numbers if number not in self.finished and number not in self._drafts]
        batches = [wanted[start : start + _DRAFTS_AT_ONCE] for start in range(0, len(wanted), _DRAFTS_AT_ONCE)]
        await asyncio.gather(*map(self._draft_batch, batches))

    async def finish(self, number: int, reread: Callable[[Page], Awaitable[Page]] | None = None) -> None:
        """Reads a page properly, once, however many jobs want it."""
        async with self._locks[number]:
            if number in self.finished:
                return
            page = await self._read(number)
            self.keep(await reread(page) if reread else page)

    def keep(self, page: Page) -> None:
        self.finished[page.number], self._document = page, None
        self._drafts.pop(page.number, None)
        # What is missing now may be readable next time, once the remedy in the notice is applied.
        if not page.notice and not self.facts.locked:
            self._cache.store({_FACTS: msgspec.msgpack.encode(self.facts), page.number: msgspec.msgpack.encode(page)})

    def note_setback(self, message: str) -> None:
        """Why some pages are worse than they could be, until the next attempt."""
        self._setback, self._document = message, None

    async def draw(self, number: int, turn: float, scale: float, box: Box | None, image_format: str = "png") -> bytes:
        how = {"number": number, "turn": turn, "scale": scale, "box": box, "image_format": image_format}
        return base64.b64decode(await self.workers.call(self.file, "draw", SECONDS_FOR_TEXT, **how))

    async def locate(self, text: str) -> tuple[int, list[Box]] | None:
        with suppress(WorkerLostError):
            found = await self.workers.call(self.file, "locate", SECONDS_FOR_TEXT, text=text)
            return msgspec.convert(found, tuple[int, list[Box]]) if found else None
        return None

    def _best(self, number: int) -> Page | None:
        return self.finished.get(number) or self._drafts.get(number)

    async def _draft_batch(self, numbers: list[int]) -> None:
        try:
            drafts = await self.workers.call(self.file, "draft", SECONDS_FOR_TEXT, numbers=numbers)
        except WorkerLostError:
            drafts = []
            for number in numbers if len(numbers) > 1 else ():
                await self._draft_batch([number])
        for number in numbers:
            self._drafts.setdefault(number, None)
        self._drafts |= {page.number: page for page in msgspec.convert(drafts, list[Page])}
        self._document = None

    async def _read(self, number: int) -> Page:
        languages = re.findall(r"\w+", self._languages)
        how = {"engine": self.engine, "languages": languages, "threads": self.workers.threads_each(len(self.numbers))}
        try:
            return msgspec.convert(
                await self.workers.call(self.file, "read", SECONDS_FOR_PAGE, number=number, **how), Page
            )
        except WorkerLostError as error:
            await self.draft([number])
            if draft := self._drafts.get(number):
                return replace(draft, notice=f"{error} Only its plain text is given.")
            return Page(number, "unread", notice=str(error))


def _labelled(page: Page) -> Page:
    if page.label in ("", str(page.number)):
        return page
    return replace(page, blocks=tuple(replace(block, page_label=page.label) for block in page.blocks))
