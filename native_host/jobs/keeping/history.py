"""Lists, loads and deletes what is kept."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from sqlite3 import Connection
from typing import TypeVar

from native_host.errors import BadRequestError, StoreError
from native_host.jobs.keeping.recording import abandon
from native_host.jobs.read import clear_caches
from native_host.source_names import address_of, is_on, site_named
from native_host.store import conversations, database, library, page_cache, redirects, web_cache
from native_host.store.records import Conversation
from ocr.text import clean

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Deleted:
    conversations: int
    documents: int
    notice: str = ""


async def list_conversations(search: str = "", limit: int = -1, offset: int = 0) -> list[conversations.Listed]:
    return await _read(lambda connection: conversations.listed(connection, clean(search), None, limit, offset))


async def list_documents(search: str = "") -> list[library.Entry]:
    """Those with each word of `search` in their title or address."""
    words = search.casefold().split()
    entries = await _read(library.entries)
    return [each for each in entries if all(word in f"{each.title} {each.address}".casefold() for word in words)]


def entry_json(entry: library.Entry) -> dict[str, object]:
    return {"address": entry.address, "title": entry.title, "time": entry.time, "bytes": entry.bytes}


async def knows(name: str) -> bool:
    address = address_of(name)
    return await _read(lambda each: bool(library.entry(each, address)) or address in conversations.addresses(each))


async def load(conversation: str) -> Conversation:
    return await _read(lambda connection: conversations.load(connection, clean(conversation)))


async def latest(address: str) -> Conversation | None:
    def find(connection: Connection) -> Conversation | None:
        found = conversations.listed(connection, address=address_of(address), limit=1)
        return conversations.load(connection, found[0].id) if found else None

    return await _read(find)


async def drop_turns(conversation: str, first: str, *, only: bool = False) -> None:
    def drop() -> None:
        with database.writing(create=False) as connection:
            conversations.drop_turns(connection, conversation, first, only=only)

    abandon(lambda recording: recording.conversation == conversation and (not only or recording.turn == first))
    await database.in_background(drop)


async def delete_conversation(conversation: str, *, keep_library: bool = False) -> Deleted:
    """The pages that no other conversation asked about go with it."""

    def delete(connection: Connection) -> int:
        asked_about = conversations.subjects(connection)
        sources = conversations.delete(connection, clean(conversation))
        if keep_library:
            return 0
        orphans = asked_about - conversations.subjects(connection)
        count = _delete_pages(connection, orphans)
        in_use = conversations.addresses(connection)
        unused = {address for address, _ in sources if address not in in_use and not library.entry(connection, address)}
        page_cache.forget(fingerprint for address, fingerprint in sources if address in unused)
        web_cache.forget(unused)
        return count

    abandon(lambda recording: recording.conversation == conversation)
    return await database.in_background(partial(_delete, delete))


async def delete_page(name: str) -> Deleted:
    """From the library and the caches, with its conversations and every other turn that draws on it."""
    if not (address := address_of(name)):
        raise BadRequestError("Name the page to delete.")
    abandon(lambda recording: address in recording.addresses)
    return await database.in_background(partial(_delete, lambda connection: _delete_pages(connection, {address})))


async def delete_site(name: str) -> Deleted:
    try:
        sites = [site_named(name)]
    except ValueError as error:
        raise BadRequestError(f"{error}.") from error

    def delete(connection: Connection) -> int:
        known = conversations.addresses(connection) | {each.address for each in library.entries(connection)}
        web_cache.forget(sites)
        own = {address for address in known if is_on(address, sites)}
        return _delete_pages(connection, own | redirects.leading_to(connection, sites))

    abandon(lambda recording: any(is_on(address, sites) for address in recording.addresses))
    return await database.in_background(partial(_delete, delete))


async def delete_all(*, keep_library: bool = False) -> Deleted:
    def delete(connection: Connection) -> int:
        conversations.delete_all(connection)
        if keep_library:
            return 0
        clear_caches()
        return library.delete_all(connection)

    abandon(lambda _: True)
    return await database.in_background(partial(_delete, delete))


async def _read(query: Callable[[Connection], Result]) -> Result:
    def read() -> Result:
        with database.reading() as connection:
            return query(connection)

    return await database.in_background(read)


def _delete(delete: Callable[[Connection], int]) -> Deleted:
    """`delete` returns how many documents it took from the library."""
    with database.writing(create=False) as connection:
        before = conversations.count(connection)
        documents = delete(connection)
        redirects.drop_unused(connection)
        library.purge_index(connection)
        gone = before - conversations.count(connection)
    notices = [
        f"The damaged {file} may still hold this text: delete it yourself." for file in database.set_aside_files()
    ]
    try:
        database.scrub()
    except StoreError as error:
        notices.append(f"Traces of the text may stay in the file until the next deletion. {error}")
    return Deleted(gone, documents, " ".join(notices))


def _delete_pages(connection: Connection, addresses: set[str]) -> int:
    fingerprints = {each for address in addresses for each in conversations.fingerprints(connection, address)}
    fingerprints |= {entry.fingerprint for address in addresses if (entry := library.entry(connection, address))}
    page_cache.forget(fingerprints)
    web_cache.forget(addresses)
    conversations.delete_about(connection, addresses)
    return library.delete(connection, addresses)
