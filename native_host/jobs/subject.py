"""What a question is about: one or more sources, of which PDFs may be only partly read."""

import asyncio
import operator
import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from native_host.document import Document
from native_host.errors import NoTextError
from native_host.jobs.pages import PageReader, PagesRead
from native_host.progress import Progress
from native_host.reading.pdf import PdfReading
from native_host.retrieval.index import Index
from native_host.retrieval.pack import Pack
from native_host.retrieval.selection import Selection, with_formulas
from native_host.settings import Settings

_NAMED_PAGE = re.compile(r"\b(?:page|p\.)\s*(\d{1,5})\b", re.IGNORECASE)
_OPENING_PAGES = 4
_SCANNED_PAGES_WORTH_THE_WAIT = 6
_LONGEST_LOCATED_SELECTION = 1000


@dataclass
class Subject:
    sources: Sequence[Document | PdfReading]
    reader: PageReader
    patient: bool
    """Wait for every scanned page and for the vision model, since nothing will read them in the background."""
    _index: Index | None = field(default=None, init=False)

    @property
    def documents(self) -> list[Document]:
        return [source if isinstance(source, Document) else source.document for source in self.sources]

    @property
    def readings(self) -> list[PdfReading]:
        return [source for source in self.sources if isinstance(source, PdfReading)]

    async def index(self) -> Index:
        documents = self.documents
        if not self._index or not all(map(operator.is_, documents, self._index.documents)):
            self._index = await asyncio.to_thread(Index, *documents)
        return self._index

    async def read_opening(self) -> None:
        for reading in self.readings:
            is_short = len(reading.numbers) <= 2 * _OPENING_PAGES
            await reading.draft(reading.numbers if is_short else reading.numbers[:_OPENING_PAGES])

    async def read_all(self, settings: Settings) -> AsyncGenerator[Progress]:
        for reading in self.readings:
            async with aclosing(_progress(self.reader.read_all(reading, reading.numbers, settings))) as steps:
                async for progress in steps:
                    yield progress
        self.require_text()

    async def make_searchable(self, settings: Settings, question: str = "") -> AsyncGenerator[Progress]:
        """Takes the text layer, and reads as many of the pages that have none as the user would wait for."""
        for reading in self.readings:
            await reading.draft(reading.numbers)
            while numbers := self._scans_to_read(reading, question):
                async with aclosing(_progress(self.reader.read(reading, numbers, settings))) as steps:
                    async for progress in steps:
                        yield progress
        self.require_text()

    async def read_pages_of(self, pack: Pack, settings: Settings) -> AsyncGenerator[Progress]:
        """Reads properly the pages that a pack draws on, so that the model sees their formulas and tables."""
        for reading in self.readings:
            name = reading.document.source
            blocks = [line.block for each in reversed(pack.passages) if each.source == name for line in each.sentences]
            reading.wanted_first = numbers = list(dict.fromkeys(block.page for block in blocks if block.page))
            for job in (
                self.reader.read(reading, numbers, settings),
                self.reader.read_regions(reading, blocks if self.patient else (), settings),
            ):
                async with aclosing(_progress(job)) as steps:
                    async for progress in steps:
                        yield progress

    async def resolve(self, selection: Selection | None) -> Selection | None:
        """A viewer copies a formula as scattered characters; this puts its LaTeX in their place."""
        if not selection or len(selection.text) > _LONGEST_LOCATED_SELECTION:
            return selection
        for reading in self.readings:
            if (found := await reading.locate(selection.text)) and found[0] in reading.numbers:
                number, boxes = found
                await reading.finish(number)
                (page,) = reading.settled([number])
                touched = [each for each in page.blocks if each.box and any(map(each.box.holds_centre_of, boxes))]
                return selection if page.turn else with_formulas(selection, touched)
        return selection

    def require_text(self) -> None:
        for document in self.documents:
            if not any(block.text for block in document.blocks):
                raise NoTextError(f"There is no text to read here. {document.notice}".strip())

    def _scans_to_read(self, reading: PdfReading, question: str) -> Sequence[int]:
        document = reading.document
        if self.patient or len(document.pending) <= _SCANNED_PAGES_WORTH_THE_WAIT:
            return document.pending
        named = [number for number in map(int, _NAMED_PAGE.findall(question)) if number in document.pending]
        known = sum(any(block.text for block in page.blocks) for page in document.pages)
        return named[:_SCANNED_PAGES_WORTH_THE_WAIT] or document.pending[: max(_OPENING_PAGES - known, 0)]


async def _progress(events: AsyncGenerator[Progress | PagesRead]) -> AsyncGenerator[Progress]:
    async with aclosing(events):
        async for event in events:
            if isinstance(event, Progress):
                yield event
