"""Puts a document into the library, and keeps the index in step with how terms are made."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import groupby

from native_host.document import Document
from native_host.errors import StoreError
from native_host.retrieval.passages import Passage, split_passages
from native_host.retrieval.words import terms, terms_version
from native_host.settings import LibrarySettings
from native_host.source_names import address_of
from native_host.store import database, library, page_cache, redirects
from native_host.store.records import Excerpt

_DOCUMENTS_REINDEXED_AT_ONCE = 50  # other processes get their turn in between
_SHARE_LEFT_AFTER_GIVING_WAY = 0.9  # the file is then rewritten, which is too slow to do for each new document


def shelve(document: Document, settings: LibrarySettings) -> None:
    """It replaces an older version, and the documents asked about longest ago give way. This blocks."""
    address, max_bytes = address_of(document.source), int(settings.max_megabytes * 10**6)
    with database.reading() as connection:
        old = library.entry(connection, address)
    is_same_file = old and old.fingerprint == document.fingerprint
    is_known = old and is_same_file and (old.digest == _digest(document) or old.unread_pages < len(document.pending))
    new = None if is_known else _prepared(document)
    with database.writing() as connection:
        if not new:
            library.touch(connection, address, time.time())
        elif new[0].bytes <= max_bytes:
            library.put(connection, *new)
        else:
            raise StoreError(f"“{document.title}” is larger than library.max_megabytes.")
        redirects.note(connection, document)
        is_full = bool(library.beyond(connection, max_bytes))
    if old and not is_same_file:  # nothing would lead a later deletion to these pages
        page_cache.forget([old.fingerprint])
    if is_full:
        _make_room(int(max_bytes * _SHARE_LEFT_AFTER_GIVING_WAY), address)


def _make_room(max_bytes: int, newest: str) -> None:
    """The oldest documents go, and leave no trace."""
    with database.writing() as connection:
        oldest = set(library.beyond(connection, max_bytes)) - {newest}
        fingerprints = [each.fingerprint for each in library.entries(connection) if each.address in oldest]
        library.delete(connection, oldest)
        redirects.drop_unused(connection)
        library.purge_index(connection)
    page_cache.forget(fingerprints)
    with suppress(StoreError):  # the new document is kept, and the next deletion rewrites the file
        database.scrub()


def refresh_index() -> None:
    """Makes anew the terms that another stemmer or another Sidelight made, since a query's would miss them."""
    with database.reading() as connection:
        outdated = library.indexed_otherwise(connection, terms_version())
    for _ in outdated[::_DOCUMENTS_REINDEXED_AT_ONCE]:
        with database.writing(create=False) as connection:
            for document, title in library.indexed_otherwise(connection, terms_version(), _DOCUMENTS_REINDEXED_AT_ONCE):
                library.reindex(connection, document, terms_version(), partial(_terms, title))


def _prepared(document: Document) -> tuple[library.Entry, list[library.Row]]:
    passages = split_passages(document.blocks, document.source)
    excerpts = (list(_excerpts(each)) for each in passages)
    rows = [library.Row.of(each, _terms(document.title, nth, each)) for nth, each in enumerate(excerpts)]
    names = (address_of(document.source), document.title, document.published, document.fingerprint, _digest(document))
    sizes = (len(document.pending), sum(each.length for each in passages), sum(row.bytes for row in rows))
    return library.Entry(*names, *sizes, time.time(), terms_version()), rows


def _digest(document: Document) -> str:
    return sha256(ascii([document.title, *((each.text, each.anchor) for each in document.blocks)]).encode()).hexdigest()


def _terms(title: str, nth: int, excerpts: list[Excerpt]) -> list[str]:
    """From what is stored alone, so that they can be made again. The first passage stands for the title too."""
    return terms(" ".join([title * (not nth), *(each.text for each in excerpts)]))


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
