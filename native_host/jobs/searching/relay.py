"""Replies in another program's chat: from the web after the trigger, and otherwise from the model alone."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

from native_host.errors import ContextError
from native_host.jobs.events import AnswerEvent
from native_host.jobs.results import Answer
from native_host.jobs.searching import relayed_text
from native_host.jobs.searching.relayed_request import search_request
from native_host.jobs.searching.search import SearchRequest, search
from native_host.jobs.searching.search_events import QueryProposed
from native_host.jobs.searching.web import Web
from native_host.jobs.searching.web_results import WebRecord
from native_host.llm.messages import CutShort, Exchange, Message, Restart
from native_host.settings import ModelSettings, Settings
from native_host.tokens import estimate_prompt_tokens


@dataclass(frozen=True, slots=True)
class Ended:
    cut_short: bool = False
    usage: dict[str, Any] = field(default_factory=dict)
    """As the model's server counted it; empty if unknown."""


ChatEvent = str | Restart | Ended


def relay(
    web: Web, settings: Settings, messages: Sequence[Message], fields: dict[str, Any]
) -> AsyncGenerator[ChatEvent]:
    """`fields` go to the model's server with a conversation that is passed on."""
    if request := search_request(messages, settings.search):
        return _from_web(web, settings, request)
    return _from_model(web, settings.model, messages, Exchange(fields))


async def _from_model(
    web: Web, model: ModelSettings, messages: Sequence[Message], exchange: Exchange
) -> AsyncGenerator[ChatEvent]:
    if model.url:  # such a server may cut a prompt silently; the local one counts exactly, and refuses
        size = min(model.context_size, web.model.server_contexts.get(model.url, model.context_size))
        if (used := estimate_prompt_tokens(each["content"] for each in messages)) >= size:
            raise ContextError(
                f"The conversation may take {used} tokens, and the context holds {size}. "
                "Start a new one, or raise model.context_size to what the server has."
            )
        model = model.model_copy(update={"max_tokens": min(model.max_tokens, size - used)})
    cut_short = False
    async with aclosing(web.model.generate(model, messages, exchange=exchange)) as events:
        async for event in events:
            cut_short |= isinstance(event, CutShort)
            if isinstance(event, str | Restart):
                yield event
    yield Ended(cut_short, exchange.usage)


async def _from_web(web: Web, settings: Settings, request: SearchRequest) -> AsyncGenerator[ChatEvent]:
    # Clients ask for long replies by habit, which would leave no room for the pack.
    model = settings.model.model_copy(
        update={"max_tokens": min(settings.model.max_tokens, settings.model.context_size // 3)}
    )
    # A chat cannot show a query before it goes out, so the model adds no words of its own.
    searching = settings.search.model_copy(update={"rewrite": "never"})
    settings = settings.model_copy(update={"model": model, "search": searching})
    answer, record, sent = Answer(), WebRecord(), ""
    async with aclosing(search(web, settings, request)) as events:
        async for event in events:
            record.keep(event)
            if isinstance(event, QueryProposed):
                yield relayed_text.proposal(event.query.text, searching.trigger)
                yield Ended()
                return
            if isinstance(event, Restart):
                answer.add(event)
                sent = ""
                yield event
            elif isinstance(event, AnswerEvent):
                answer.add(event)
                if added := relayed_text.defused_so_far(answer.text)[len(sent) :]:
                    sent += added
                    yield added
    yield relayed_text.defused(answer.text)[len(sent) :] + relayed_text.sources(answer, record)
    yield Ended(answer.done.cut_short)
