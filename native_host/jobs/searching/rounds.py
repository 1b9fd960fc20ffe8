"""The rounds of one search: each asks an engine, ranks its results and reads the best."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from native_host.errors import FetchError, NothingFoundError, SearchBlockedError, SearchError
from native_host.jobs.searching.search_events import (
    Chooser,
    Fetch,
    Ranked,
    Results,
    SearchFailed,
    Shortfall,
    Trail,
    WebEvent,
    Weighed,
)
from native_host.jobs.searching.web import Errand, Web
from native_host.jobs.searching.web_evidence import Brief, Weight
from native_host.jobs.searching.web_pages import WebPage, page_of, read_pages, snippet_of
from native_host.settings import Settings
from native_host.web.search.backends import Reply
from native_host.web.search.hits import Hit, Query, page_key


@dataclass
class Rounds:
    """What the rounds of one search have found."""

    web: Web
    errand: Errand
    settings: Settings
    brief: Brief
    ask: Callable[[Query], Awaitable[Reply]]
    private: bool
    tried: list[Query] = field(default_factory=list)
    hits: dict[str, Hit] = field(default_factory=dict)
    """By `page_key`, the latest round's first."""
    fetched: set[str] = field(default_factory=set)
    pages: list[WebPage] = field(default_factory=list)
    failure: str = ""

    @property
    def weight(self) -> Weight:
        return max((page.weight for page in self.pages), default=Weight())

    @property
    def are_over(self) -> bool:
        is_last = len(self.tried) >= self.settings.search.rounds or bool(self.failure)
        return is_last or self.weight.enough

    async def run(self, query: Query) -> AsyncGenerator[WebEvent]:
        self.tried.append(query)
        number = len(self.tried)
        try:
            reply = await self.ask(query)
        except SearchError as error:
            if not self.hits:
                raise
            self.failure = str(error)
            way_round = error.browser_url if isinstance(error, SearchBlockedError) else ""
            yield SearchFailed(number, error.code, str(error), way_round)
            return
        yield Results(number, reply.backend, reply.hits, reply.failures, reply.cached)
        self.hits = {page_key(hit.url): hit for hit in reply.hits} | self.hits
        if unread := [hit for hit in self.hits.values() if hit.url not in self.fetched]:
            yield (ranked := await self._ranked(number, unread))
            async with aclosing(self._read(ranked.hits)) as events:
                async for event in events:
                    yield event
        yield Weighed(number, self.weight.enough, self.weight.missing)

    async def answer(self, trail: Trail) -> AsyncGenerator[WebEvent]:
        if not self.hits:
            queries = "; ".join(dict.fromkeys(f"“{query.text}”" for query in self.tried))
            raise NothingFoundError(f"The search found nothing for {queries}. Try other words.")
        self.pages = [await self._snippet_if_walled(page) for page in self.pages]
        read, best = list(self.pages), self.weight
        if best.doubt:  # the snippet of a page that could not be read may hold the answer
            unread = [hit for hit in self.hits.values() if all(hit.url != page.about.url for page in read)]
            self.pages += [each for each in await self._snippets(unread) if not best.enough or each.weight > best]
        if not (read or self.weight.enough or any(hit.snippet for hit in self.hits.values())):
            raise FetchError("No result could be read, and the search engine gave none of their text.")
        if shortfall := self._shortfall():
            yield Shortfall(shortfall)
        opened = [page.document for page in read if page.about.key]
        yield trail.after(self.brief.question, self.hits.values(), opened)
        brief = replace(self.brief, falls_short=not self.weight.enough)
        pages = sorted(self.pages, key=lambda page: -page.weight.score)
        async with aclosing(self.errand.answer(pages, brief)) as events:
            async for event in events:
                yield event

    async def _ranked(self, number: int, hits: list[Hit]) -> Ranked:
        texts = [f"{hit.title}: {hit.snippet}" for hit in hits]
        order = await self.errand.evidence.rank(self.brief.wanted, texts, in_order=True)
        by: Chooser = "retrieval"
        if self.settings.search.ranking == "model":
            chosen, by = await self.errand.model_choice(self.tried[0].text, texts, order)
            order = list(dict.fromkeys([*chosen, *order]))
        return Ranked(number, tuple(hits[place] for place in order), by)

    async def _read(self, hits: tuple[Hit, ...]) -> AsyncGenerator[Fetch]:
        search = self.settings.search
        if search.depth == "snippets":
            self.fetched.update(hit.url for hit in hits)
            self.pages += await self._snippets(hits)
            return
        async with aclosing(read_pages(hits, self._page, search.pages, search.read_seconds)) as events:
            async for event in events:
                if isinstance(event, Fetch):
                    self.fetched.add(event.url)
                    yield event
                elif all(event.document.blocks != page.document.blocks for page in self.pages):  # not a mirror
                    self.pages.append(event)

    async def _snippets(self, hits: Sequence[Hit]) -> list[WebPage]:
        return [await snippet_of(hit, self.errand.evidence, self.brief.wanted) for hit in hits]

    async def _snippet_if_walled(self, page: WebPage) -> WebPage:
        """A page with not one of the keywords, whose snippet answers, was a login or consent form in its place."""
        if page.weight.enough or page.weight.missing != self.brief.wanted.words:
            return page
        (snippet,) = await self._snippets([self.hits[page_key(page.about.url)]])
        return snippet if snippet.weight.enough else page

    async def _page(self, hit: Hit) -> WebPage:
        opened = await self.web.reader.open(hit.url, self.settings, typed=False, private=self.private)
        return await page_of(opened, hit, self.errand.evidence, self.brief.wanted)

    def _shortfall(self) -> str:
        as_planned = self.settings.search.depth == "snippets" or any(page.about.key for page in self.pages)
        notes = [] if as_planned else ["No page could be read, so the answer rests on the results' snippets."]
        if not self.weight.enough:
            searches = "One search" if len(self.tried) == 1 else f"{len(self.tried)} searches"
            notes.append(f"{searches} found no passage that covers the whole question.")
            notes.append(f"The closest lacks: {', '.join(self.weight.missing)}." if self.weight.missing else "")
        return " ".join(filter(None, [*notes, self.failure]))
