"""Translates the requests about conversations and the library, and records the answers to all others."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import asdict
from typing import TypeVar

from native_host import settings
from native_host.jobs import export, history
from native_host.jobs.recording import Recording, new_id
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
) -> AsyncGenerator[Reply]:
    """Only `done` waits for the turn to be stored."""
    place = (request.conversation or new_id(), request.turn or new_id(), request.address, request.title)
    recording = Recording(settings.load(), question, scope, subject, selection, *place, request.private)
    done: Reply = {"type": "done"}
    async with aclosing(show(recording.watch(events))) as replies:
        async for reply in replies:
            if reply["type"] == "done":
                done = reply
            else:
                yield reply
    stored = {"kept": recording.kept, "store_notice": recording.trouble}
    yield done | {"conversation": recording.conversation, "turn": recording.turn} | stored


async def history_replies(request: requests.HistoryRequest) -> AsyncGenerator[Reply]:
    yield {"type": "done"} | await _outcome(request)


async def _outcome(request: requests.HistoryRequest) -> Reply:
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
        case requests.OneConversation():
            conversation = await history.load(request.conversation)
            if request.type == "load_conversation":
                return {"conversation": await asyncio.to_thread(conversation_view, conversation)}
            return {"name": export.file_name(conversation), "markdown": export.as_markdown(conversation)}
        case requests.DropTurns():
            await history.drop_turns(request.conversation, request.turn)
            return {}
        case requests.DeleteConversation():
            return asdict(await history.delete_conversation(request.conversation, keep_library=request.keep_library))
        case requests.DeleteSource():
            delete = history.delete_page if request.type == "delete_page" else history.delete_site
            return asdict(await delete(request.address))
        case requests.DeleteHistory():
            return asdict(await history.delete_all(keep_library=request.keep_library))
