"""Reads a source and indexes it."""

import asyncio
import hashlib
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from native_host.document import Opening
from native_host.errors import FileError, UnknownDocumentError
from native_host.jobs.events import KeySentences, Opened
from native_host.progress import Progress
from native_host.reading.reader import read_source
from native_host.retrieval.index import Index
from native_host.source import MAX_BYTES, ReadOptions, Source, check_size

_KEPT_CHARS = 2_000_000


class Shelf:
    """The documents read most recently. It lives in memory: nothing that Sidelight reads reaches the disk."""

    def __init__(self) -> None:
        self._indexes: dict[str, Index] = {}

    def get(self, key: str) -> Index:
        if key not in self._indexes:
            raise UnknownDocumentError("This document is no longer open. Read it again.")
        self._indexes[key] = self._indexes.pop(key)
        return self._indexes[key]

    async def read(self, source: Source, options: ReadOptions) -> AsyncGenerator[Progress | KeySentences | Opened]:
        how = (source.name, source.media_type, source.charset, options.pages, options.password)
        key = hashlib.sha256(ascii(how).encode() + source.data).hexdigest()
        if not (options.use_cache and key in self._indexes):
            async with aclosing(read_source(source, options)) as events:
                async for event in events:
                    if isinstance(event, Progress):
                        yield event
                    elif isinstance(event, Opening):
                        yield KeySentences.of(Index(event.document))
                    else:
                        self._keep(key, await asyncio.to_thread(Index, event))
        index = self.get(key)
        yield Opened(key, index.documents[0], index)

    def _keep(self, key: str, index: Index) -> None:
        while self._indexes and sum(kept.chars for kept in self._indexes.values()) + index.chars > _KEPT_CHARS:
            del self._indexes[next(iter(self._indexes))]
        self._indexes[key] = index


async def load_source(name: str) -> Source:
    """The file or URL that the user typed. The extension never names one: it sends the bytes."""
    if name.lower().startswith(("http://", "https://")):
        from native_host.web.fetch import fetch  # aiohttp is slow to load

        return await fetch(name)
    try:
        with Path(name).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"Cannot open {name}: {error.strerror}.") from error
    check_size(len(data))
    return Source(name, data)
