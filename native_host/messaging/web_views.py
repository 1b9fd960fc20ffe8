"""Searches, their results and their citations in the shape that the panel shows."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict
from urllib.parse import urlsplit

from native_host.errors import SearchBlockedError
from native_host.jobs.events import BestPassage, KeySentences, Sources
from native_host.jobs.searching import search_events as web
from native_host.messaging.views import AnswerView, Reply, progress_reply, quote_view
from native_host.progress import Progress
from native_host.retrieval.passages import Passage, Sentence
from native_host.web.search.hits import Hit, is_page_address
from ocr.blocks import Block


async def web_replies(events: AsyncGenerator[web.WebEvent]) -> AsyncGenerator[Reply]:
    origins = Origins()
    answer = AnswerView(origins.quote)
    try:
        async with aclosing(events):
            async for event in events:
                origins.note(event)
                for reply in _replies(event, answer):
                    yield reply
    except SearchBlockedError as error:
        yield {"type": "blocked", "query": error.query, "url": error.browser_url}
        raise
    if not answer.is_done:
        yield {"type": "done"}


def linked_quote(source: web.WebSource, first: Sentence, text: str = "") -> Reply:
    link = source.link_to(first.text, first.block.page) if is_page_address(source.url) else None
    return quote_view(first, text) | {"link": link}


def _replies(event: web.WebEvent, answer: AnswerView) -> list[Reply]:
    match event:
        case web.QueryProposed():
            return [{"type": "proposed"} | asdict(event)]
        case web.Searching():
            return [{"type": "searching", "query": asdict(event.query)}, _progress("Searching")]
        case web.Results():
            results = [_result(hit) for hit in event.hits]
            found = {"type": "results", "backend": event.backend, "failures": event.failures, "results": results}
            return [found, _progress("Reading the results")]
        case web.Picked():
            return [{"type": "picked", "results": [_result(Hit(link.url, link.text)) for link in event.links]}]
        case web.SearchFailed():
            query = {"type": "search_failed", "message": event.message}
            return [query, *[{"type": "blocked", "url": event.browser_url}] * bool(event.browser_url)]
        case web.Fetch():
            result = {"url": event.url, "site": _site(event.url), "state": event.state, "detail": event.detail}
            return [{"type": "fetch", "result": result}]
        case web.Consulted():
            return [{"type": "fetch", "result": _about(source)} for source in event.sources]
        case web.Shortfall():
            return [{"type": "shortfall", "message": event.message}]
        case web.Trail():
            return [{"type": "trail", "trail": asdict(event)}]
        case web.Ranked() | web.Weighed():
            return []
        case _:
            return list(answer.replies(event))


def _progress(message: str) -> Reply:
    return progress_reply(Progress("reading", message))


def _site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.") if is_page_address(url) else ""


def _result(hit: Hit) -> Reply:
    return asdict(hit) | {"site": _site(hit.url)}


def _about(source: web.WebSource) -> Reply:
    return {"url": source.url, "title": source.title, "site": _site(source.url), "published": source.published}


class Origins:
    """Knows which page each quoted sentence is from."""

    def __init__(self) -> None:
        self._sources: dict[str, web.WebSource] = {}
        # By identity, since two pages may say the same. Holding the block keeps its id from being used again.
        self._urls: dict[int, tuple[Block, str]] = {}

    def note(self, event: web.WebEvent) -> None:
        match event:
            case web.Consulted(sources):
                self._sources = {source.url: source for source in sources}
            case BestPassage(passage):
                self._add(passage)
            case KeySentences(passages):
                self._add(*passages)
            case Sources(pack, documents):
                self._urls |= {id(block): (block, each.source) for each in documents for block in each.blocks}
                self._add(*pack.passages)

    def quote(self, first: Sentence, text: str) -> Reply:
        _, url = self._urls.get(id(first.block), (None, ""))
        source = self._sources.get(url) or web.WebSource(url, url)
        return linked_quote(source, first, text) | {"source": _about(source)}

    def _add(self, *passages: Passage) -> None:
        self._urls |= {id(line.block): (line.block, each.source) for each in passages for line in each.sentences}
