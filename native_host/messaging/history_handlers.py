"""Translates the requests about conversations and the library, and records the answers to all others."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import asdict
from hashlib import sha256
from typing import TypeVar

from native_host import settings
from native_host.document import Document
from native_host.errors import UnknownConversationError
from native_host.jobs.keeping import export, history
from native_host.jobs.keeping.recording import Recording, new_id
from native_host.jobs.read import Shelf
from native_host.jobs.subject import Subject
from native_host.messaging import history_requests as requests
from native_host.messaging.history_views import conversation_view
from native_host.messaging.views import Reply
from native_host.store.records import Scope

Event = TypeVar("Event")


async def recorded(
    request: requests.Kept,
    events: AsyncGenerator[Event],
    show: Callable[[AsyncGenerator[Event]], AsyncGenerator[Reply]],
    question: str | None,
    scope: Scope,
    subject: Subject | None = None,
    selection: str = "",
    action: str = "",
) -> AsyncGenerator[Reply]:
    """Only `done` waits for the turn to be stored."""
    place = (request.conversation or new_id(), request.turn or new_id(), request.address, request.title)
    recording = Recording(settings.load(), question, scope, subject, selection, *place, request.private, action)
    done: Reply = {"type": "done"}
    async with aclosing(show(recording.watch(events))) as replies:
        async for reply in replies:
            if reply["type"] == "done":
                done = reply
            else:
                yield reply
    stored = {"kept": recording.kept, "store_notice": recording.trouble}
    yield done | {"conversation": recording.conversation, "turn": recording.turn} | stored


async def history_replies(request: requests.HistoryRequest, shelf: Shelf) -> AsyncGenerator[Reply]:
    yield {"type": "done"} | await _outcome(request, shelf)


def _digest(document: Document) -> str:
    """Of what a summary draws on, so a changed menu or advertisement is no change."""
    text = document.fingerprint or ascii([block.text for block in document.blocks if block.main])
    return sha256(text.encode()).hexdigest()[:24]


async def _outcome(request: requests.HistoryRequest, shelf: Shelf) -> Reply:
    match request:
        case requests.Listing() if request.type == "list_conversations":
            found = await history.list_conversations(request.search, request.limit, request.offset)
            return {"conversations": list(map(asdict, found))}
        case requests.Listing():
            entries = await history.list_documents(request.search)
            shown = list(map(history.entry_json, entries[request.offset : request.offset + request.limit]))
            return {"documents": shown, "count": len(entries), "bytes": sum(each.bytes for each in entries)}
        case requests.LatestConversation():
            latest = await history.latest(request.address)
            return {"conversation": latest and await asyncio.to_thread(conversation_view, latest)}
        case requests.TextDigest():
            return {"digest": _digest(shelf.get(request.document).document)}
        case requests.NeverKeep():
            settings.append("privacy.never_keep", request.address)
            return {}
        case requests.OneConversation() if request.type == "kept_turns":
            with suppress(UnknownConversationError):
                return {"turns": [turn.id for turn in (await history.load(request.conversation)).turns]}
            return {"turns": []}
        case requests.OneConversation():
            conversation = await history.load(request.conversation)
            if request.type == "load_conversation":
                return {"conversation": await asyncio.to_thread(conversation_view, conversation, request.elsewhere)}
            return {"name": export.file_name(conversation), "markdown": export.as_markdown(conversation)}
        case requests.DropTurns():
            await history.drop_turns(request.conversation, request.turn, only=request.only)
            return {}
        case requests.DeleteConversation():
            return asdict(await history.delete_conversation(request.conversation, keep_library=request.keep_library))
        case requests.DeleteSource():
            delete = history.delete_page if request.type == "delete_page" else history.delete_site
            return asdict(await delete(request.address))
        case requests.DeleteHistory():
            return asdict(await history.delete_all(keep_library=request.keep_library))
