"""Answers a question from the web: search, rank, read, and search again while the evidence falls short."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial

from native_host.errors import BadRequestError, NothingFoundError, SearchOffError
from native_host.jobs.searching.queries import Planner
from native_host.jobs.searching.query_words import Conversation
from native_host.jobs.searching.rounds import Rounds
from native_host.jobs.searching.search_events import QueryProposed, Searching, Trail, WebEvent
from native_host.jobs.searching.time_cues import is_timely
from native_host.jobs.searching.web import Web
from native_host.jobs.searching.web_evidence import Brief
from native_host.settings import Settings
from native_host.web.search.backends import Reply
from native_host.web.search.hits import Query
from native_host.web.search.results_page import read_results
from ocr.text import clean, one_line


@dataclass(frozen=True, slots=True)
class ResultsPage:
    """An engine's page, captured from the tab that a `SearchBlockedError` offered."""

    url: str
    html: str


@dataclass(frozen=True, slots=True)
class SearchRequest:
    question: str
    instruction: str = ""
    """For the model. No engine sees it."""
    conversation: Conversation = field(default_factory=Conversation)
    trail: Trail = field(default_factory=Trail)
    query: Query | None = None
    """One that the user has approved, to send as it is."""
    results_page: ResultsPage | None = None
    """Stands in for the back ends, so there is one round."""
    private: bool = False
    """From an incognito window: no cache is used."""
    pack_only: bool = False


async def search(web: Web, settings: Settings, request: SearchRequest) -> AsyncGenerator[WebEvent]:
    if not settings.search.enabled:
        raise SearchOffError("Web search is off. Turn it on with `sidelight config set search.enabled true`.")
    question = one_line(request.question)
    if not question or (request.query and not one_line(request.query.text)):
        raise BadRequestError("There is nothing to search for.")
    async with web.errand(settings, pack_only=request.pack_only) as errand:
        planner = Planner(errand.model, settings)
        if request.query or request.results_page:
            planned = planner.approved(request.query or Query(question))
        else:
            planned = await planner.first(question, request.conversation)
        if planned.borrowed:
            yield QueryProposed(planned.query, planned.borrowed)
            return
        first = planned.query
        brief = Brief(
            question,
            "" if first.text == question else first.text,
            clean(request.instruction).strip(),
            request.conversation.earlier,
            timely=is_timely(question) or first.time_range != "none",
        )
        rounds = Rounds(web, errand, settings, brief, partial(_ask, web, settings, request), request.private)
        while True:
            yield Searching(len(rounds.tried) + 1, planned.query, planned.author)
            async with aclosing(rounds.run(planned.query)) as events:
                async for event in events:
                    yield event
            if rounds.are_over or request.results_page:
                break
            if not (another := await planner.another(rounds.tried, rounds.weight.missing, found_any=bool(rounds.hits))):
                break
            planned = another
        async with aclosing(rounds.answer(request.trail)) as events:
            async for event in events:
                yield event


async def _ask(web: Web, settings: Settings, request: SearchRequest, query: Query) -> Reply:
    if not (page := request.results_page):
        return await web.backends.search(query, settings, private=request.private)
    if not (hits := await asyncio.to_thread(read_results, page.html, page.url)):
        raise NothingFoundError("The tab shows no results. If it asks you something, answer, and read it again.")
    return Reply("the browser tab", tuple(hits[: settings.search.results]))
