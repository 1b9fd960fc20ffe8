"""Kept conversations, and answers from several sources, in the shape that the panel shows."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing

from native_host.document import Document
from native_host.jobs.events import AnswerEvent, Sources
from native_host.jobs.keeping.export import title_of
from native_host.jobs.keeping.transcript import replay
from native_host.jobs.searching.search_events import Consulted, WebSource
from native_host.messaging.views import AnswerView, Reply, quote_view
from native_host.messaging.web_views import Origins
from native_host.store.records import Conversation, TurnRecord


async def sourced_replies(
    events: AsyncGenerator[AnswerEvent], documents: Iterable[Document] = ()
) -> AsyncGenerator[Reply]:
    """Each quote names its source. Without `documents` that is known only from the pack on."""
    origins = Origins()
    answer, is_known = AnswerView(origins.quote), bool(documents)
    origins.note(_consulted(documents))
    async with aclosing(events):
        async for event in events:
            if isinstance(event, Sources):
                origins.note(_consulted(event.documents))
                is_known = True
            origins.note(event)
            for reply in answer.replies(event):
                if is_known or reply["type"] != "best_passage":
                    yield reply


def conversation_view(conversation: Conversation, elsewhere: bool = False) -> Reply:
    turns = [_turn_view(turn, None if elsewhere else conversation.address) for turn in conversation.turns]
    return {"id": conversation.id, "address": conversation.address, "title": title_of(conversation), "turns": turns}


def _turn_view(turn: TurnRecord, address: str | None) -> Reply:
    is_of_own_page = turn.scope == "page" and [each.address for each in turn.sources] == [address]
    origins, replies = Origins(), dict[str, Reply]()
    origins.note(_consulted(Document(each.address, each.title, (), published=each.published) for each in turn.sources))
    answer = AnswerView(quote_view if is_of_own_page else origins.quote)
    for event in replay(turn):
        origins.note(event)
        replies |= {reply["type"]: reply for reply in answer.replies(event)}
    return {
        "id": turn.id,
        "time": turn.time,
        "scope": turn.scope,
        "question": turn.question,
        "selection": turn.selection,
        "action": turn.action,
        "sources": [{"url": each.address, "title": each.title} for each in turn.sources],
        "stopped": turn.stopped,
        "replies": list(replies.values()),
    }


def _consulted(documents: Iterable[Document]) -> Consulted:
    # With any key, a link leads to the sentence and not just to the page.
    return Consulted(tuple(WebSource(each.source, each.title, each.published, key="read") for each in documents))
