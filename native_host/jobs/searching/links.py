"""`additional links`, `please expand` and `go to`."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from math import inf

from native_host.errors import BadRequestError, FetchError
from native_host.jobs.read import Opened
from native_host.jobs.searching.search_events import Fetch, Picked, Shortfall, Trail, WebEvent
from native_host.jobs.searching.time_cues import is_timely
from native_host.jobs.searching.web import Web
from native_host.jobs.searching.web_evidence import Brief, Wanted
from native_host.jobs.searching.web_pages import WebPage, page_of, read_pages
from native_host.jobs.status import model_status
from native_host.llm.prompts import Turn
from native_host.retrieval.words import terms
from native_host.settings import Settings
from native_host.web.search.hits import Hit
from ocr.text import clean


async def more_links(web: Web, settings: Settings, trail: Trail, criteria: str = "") -> AsyncGenerator[WebEvent]:
    """Picks among the links seen and not yet read. It fetches nothing: the user sees them first."""
    if not (links := trail.unread):
        raise BadRequestError("There are no unread links to choose from. Search, or go to a page, first.")
    wanted = clean(criteria).strip() or trail.question
    texts = [f"{link.text} {link.url.partition('://')[2]}" for link in links]
    async with web.errand(settings) as errand:
        order = await errand.evidence.rank(Wanted(wanted, wanted), texts, in_order=False)
        if model_status(settings.model).state == "weak":  # it fills its list from the top, whatever is wanted
            order = [place for place in order if set(terms(wanted)).intersection(terms(texts[place]))] or order
        chosen, by = await errand.model_choice(wanted or "more on the subject", texts, order)
    picked = tuple(links[place] for place in chosen)
    yield Picked(picked, by)
    yield replace(trail, question=wanted, picked=picked)


def expand(
    web: Web,
    settings: Settings,
    trail: Trail,
    request: str = "",
    earlier: Sequence[Turn] = (),
    *,
    private: bool = False,
) -> AsyncGenerator[WebEvent]:
    """Reads the picked links and answers the request from them. With no request it summarises them."""
    if not trail.picked:
        raise BadRequestError("No links are picked yet. Type `additional links` first.")

    async def fetch(url: str) -> Opened:
        return await web.reader.open(url, settings, typed=False, private=private)

    urls = [link.url for link in trail.picked]
    return _answer_from(web, settings, trail, urls, fetch, request, earlier, settings.search.read_seconds)


def go_to(
    web: Web,
    settings: Settings,
    trail: Trail,
    urls: Sequence[str],
    request: str = "",
    earlier: Sequence[Turn] = (),
    *,
    private: bool = False,
    tabs: Mapping[str, Opened] | None = None,
) -> AsyncGenerator[WebEvent]:
    """The user typed these URLs. `tabs` holds those that the browser has opened and captured."""

    async def fetch(url: str) -> Opened:
        return (tabs or {}).get(url) or await web.reader.open(url, settings, typed=True, private=private)

    return _answer_from(web, settings, trail, urls, fetch, request, earlier, inf)


async def _answer_from(
    web: Web,
    settings: Settings,
    trail: Trail,
    urls: Sequence[str],
    fetch: Callable[[str], Awaitable[Opened]],
    request: str,
    earlier: Sequence[Turn],
    seconds: float,
) -> AsyncGenerator[WebEvent]:
    request = clean(request).strip()
    pages: dict[str, WebPage] = {}
    failures: list[str] = []
    async with web.errand(settings) as errand:

        async def read(hit: Hit) -> WebPage:
            pages[hit.url] = await page_of(await fetch(hit.url), hit, errand.evidence)
            return pages[hit.url]

        async with aclosing(read_pages([Hit(url, "") for url in urls], read, len(urls), seconds)) as steps:
            async for step in steps:
                if isinstance(step, Fetch):
                    failures += [f"{step.url}: {step.detail}"] if step.detail else []
                    yield step
        if not (in_order := [pages[url] for url in urls if url in pages]):
            raise FetchError(" ".join(failures) or "There is no address to go to.")
        if failures:
            yield Shortfall(f"Not read: {' '.join(failures)}")
        trail = replace(trail, visited=(*urls, *trail.visited))
        yield trail.after(request, documents=[page.document for page in in_order])
        brief = Brief(request, earlier=earlier, timely=is_timely(request))
        async with aclosing(errand.answer(in_order, brief)) as events:
            async for event in events:
                yield event
