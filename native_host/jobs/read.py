"""Opens sources, and keeps the recent ones open."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from native_host.document import Document
from native_host.errors import FileError, NoTextError, UnknownDocumentError
from native_host.jobs import page_models
from native_host.jobs.pages import PageReader
from native_host.jobs.subject import Subject
from native_host.reading.dates import iso_date
from native_host.reading.pdf import PdfReading
from native_host.reading.reader import has_pages, is_picture, read_markup
from native_host.reading.workers import PagedFile
from native_host.settings import Settings
from native_host.source import MAX_BYTES, ReadOptions, Source, check_size
from native_host.source_names import is_on
from native_host.store import page_cache, web_cache
from native_host.store.page_cache import PageCache
from native_host.web.addresses import is_web_address

_KEPT_BYTES = 100_000_000
_INDEX_BYTES_PER_CHAR = 50


@dataclass(frozen=True, slots=True)
class Opened:
    key: str
    """Names the source in later requests to the same host."""
    subject: Subject

    @property
    def document(self) -> Document:
        return self.subject.documents[0]


class Shelf:
    def __init__(self, *, patient: bool = True) -> None:
        """`patient` is as in `Subject`."""
        self.reader = PageReader()
        self._patient = patient
        self._open: dict[str, Opened] = {}
        self._together: Subject | None = None

    def get(self, key: str) -> Opened:
        if key not in self._open:
            raise UnknownDocumentError("This document is no longer open. Read it again.")
        self._open[key] = self._open.pop(key)
        return self._open[key]

    def together(self, keys: Sequence[str]) -> Subject:
        """Several open sources as one subject. The last is remembered, so that it is not indexed again."""
        first, *others = (self.get(key).subject for key in dict.fromkeys(keys))
        sources = [source for subject in (first, *others) for source in subject.sources]
        if others and not (self._together and list(map(id, self._together.sources)) == list(map(id, sources))):
            self._together = replace(first, sources=sources)
        return self._together if others and self._together else first

    async def open(self, source: Source, options: ReadOptions, settings: Settings) -> Opened:
        """Reads a source that has no pages whole. Of a PDF or picture, no page is read yet."""
        if not source.data:
            raise NoTextError("The file is empty.")
        if is_never_kept(source, settings):
            options = replace(options, use_cache=False)
        content = hashlib.sha256(source.data).hexdigest()
        how = (content, replace(source, data=b""), options, settings.ocr, settings.cache)
        key = hashlib.sha256(ascii(how).encode()).hexdigest()
        if key in self._open:
            return self.get(key)
        if has_pages(source):
            subject = Subject([await self._open_paged(source, content, options, settings)], self.reader, self._patient)
        else:
            subject = Subject([await asyncio.to_thread(_read_markup, source, options)], self.reader, self._patient)
            subject.require_text()
        while (
            self._open and sum(map(_weight, [subject, *(each.subject for each in self._open.values())])) > _KEPT_BYTES
        ):
            del self._open[next(iter(self._open))]
        return self._open.setdefault(key, Opened(key, subject))

    async def aclose(self) -> None:
        await self.reader.aclose()

    async def _open_paged(self, source: Source, content: str, options: ReadOptions, settings: Settings) -> PdfReading:
        languages, engine = settings.ocr.languages, options.engine
        page_models.require(engine, settings)
        file = PagedFile(f"{content} {options.password}", source.data, options.password, is_picture(source))
        cache_key = f"{content} {engine} {languages} {page_models.identity(engine, settings)}"
        cache = PageCache(cache_key, settings.cache.max_megabytes * 10**6 * (options.use_cache and options.cache_pages))
        reading = PdfReading(source, file, options, languages, self.reader.workers, cache)
        await reading.open()
        return reading


def is_never_kept(source: Source, settings: Settings) -> bool:
    """By the address that was asked for, or the one that it led to."""
    return any(is_on(address, settings.privacy.never_keep) for address in (source.name, source.base_url))


def _read_markup(source: Source, options: ReadOptions) -> Document:
    document = replace(read_markup(source), private=not options.use_cache, final_url=source.base_url)
    published = document.published or iso_date(source.published)
    return replace(document, published=published, trouble=f"{document.trouble} {source.notice}".strip())


def _weight(subject: Subject) -> int:
    chars = sum(len(block.text) for document in subject.documents for block in document.blocks)
    return chars * _INDEX_BYTES_PER_CHAR + sum(len(reading.file.data) for reading in subject.readings)


def clear_caches() -> None:
    """Deletes every page that is kept on disk, from PDFs and from the web."""
    page_cache.clear()
    web_cache.clear()


async def open_typed(shelf: Shelf, name: str, options: ReadOptions, settings: Settings) -> Opened:
    """A file or URL from the command line. The extension never names one: it sends the bytes."""
    if is_web_address(name):
        from native_host.jobs.fetching import WebReader  # aiohttp is slow to load

        return await WebReader(shelf, command_line=True).open(name, settings, typed=True, options=options)
    return await shelf.open(await load_source(name), options, settings)


async def load_source(name: str) -> Source:
    try:
        with Path(name).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"Cannot open {name}: {error.strerror}.") from error
    check_size(len(data))
    return Source(name, data)
