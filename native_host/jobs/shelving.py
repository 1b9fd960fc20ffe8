"""Puts a document into the library."""

import time
from collections.abc import Iterator
from hashlib import sha256
from itertools import groupby

from native_host.document import Document
from native_host.errors import StoreError
from native_host.retrieval.passages import Passage, split_passages
from native_host.retrieval.words import terms
from native_host.settings import LibrarySettings
from native_host.source_names import address_of
from native_host.store import database, library, page_cache
from native_host.store.records import Excerpt


def shelve(document: Document, settings: LibrarySettings) -> None:
    """It replaces an older version, and the documents asked about longest ago give way. This blocks."""
    address, max_bytes = address_of(document.source), int(settings.max_megabytes * 10**6)
    with database.reading() as connection:
        old = library.entry(connection, address)
    is_same_file = old and old.fingerprint == document.fingerprint
    is_known = old and (old.digest == _digest(document) or (is_same_file and old.unread_pages < len(document.pending)))
    new = None if is_known else prepared(document)
    with database.writing() as connection:
        if not new:
            library.touch(connection, address, time.time())
        elif new[0].bytes <= max_bytes:
            library.put(connection, *new)
        else:
            raise StoreError(f"“{document.title}” is larger than library.max_megabytes.")
        library.delete(connection, library.beyond(connection, max_bytes))
    if old and not is_same_file:  # nothing would lead a later deletion to these pages
        page_cache.forget([old.fingerprint])


def prepared(document: Document) -> tuple[library.Entry, list[library.Row]]:
    passages = split_passages(document.blocks, document.source)
    rows = [library.Row.of(list(_excerpts(each)), _terms(each, document.title)) for each in passages]
    names = (address_of(document.source), document.title, document.published, document.fingerprint, _digest(document))
    sizes = (len(document.pending), sum(each.length for each in passages), sum(row.bytes for row in rows))
    return library.Entry(*names, *sizes, time.time()), rows


def _digest(document: Document) -> str:
    return sha256(ascii([document.title, *((each.text, each.anchor) for each in document.blocks)]).encode()).hexdigest()


def _terms(passage: Passage, title: str) -> Iterator[str]:
    yield from terms(f"{title * (not passage.position)} {passage.heading * passage.lacks_heading}")
    for sentence in passage.sentences:
        yield from sentence.terms


def _excerpts(passage: Passage) -> Iterator[Excerpt]:
    """A passage is found by itself, so its heading and its table's first row go with it."""
    first = passage.sentences[0].block
    if passage.lacks_heading:
        yield Excerpt(passage.heading, "heading", first.main, first.page, first.page_label, first.anchor)
    for _, run in groupby(passage.sentences, lambda sentence: id(sentence.block)):
        sentences = list(run)
        block = sentences[0].block
        texts = [passage.table_header * (block is first), *(sentence.text for sentence in sentences)]
        yield Excerpt.of(("\n" if block.kind in ("table", "code") else " ").join(filter(None, texts)), block)
