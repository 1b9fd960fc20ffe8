"""Reads pages in parallel under one deadline, passing over those that are dead or slow."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from itertools import accumulate
from math import inf
from time import perf_counter

from native_host.document import Document
from native_host.errors import FetchTimeoutError, as_reported
from native_host.jobs.read import Opened
from native_host.jobs.searching.search_events import Fetch, WebSource
from native_host.jobs.searching.web_evidence import Wanted, WebEvidence, Weight, text_document
from native_host.reading.pdf import PdfReading
from native_host.web.search.hits import Hit
from ocr.text import escape

# A better page may be close behind the first that is good enough. The weaker that one, the longer it is waited for.
_LEAST_GRACE, _GRACE_FOR_DOUBT = 0.15, 1.0
_SHARE_OF_DEADLINE_BEFORE_A_SPARE = 0.3
_PDF_PAGES_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class WebPage:
    about: WebSource
    content: Document | PdfReading
    weight: Weight

    @property
    def document(self) -> Document:
        return _document(self.content)


async def page_of(opened: Opened, hit: Hit, evidence: WebEvidence, wanted: Wanted | None = None) -> WebPage:
    """A page found for a query is weighed against it, and kept within `search.page_chars`."""
    subject, most = replace(opened.subject, patient=False), evidence.settings.search.page_chars if wanted else inf
    (content,) = subject.sources
    if isinstance(content, PdfReading):
        for start in range(0, len(content.numbers), _PDF_PAGES_AT_ONCE):
            if _length(content.document) <= most:
                await content.draft(content.numbers[start : start + _PDF_PAGES_AT_ONCE])
    if _length(_document(content)) > most:
        content = _opening(_document(content), int(most))
    else:
        async with aclosing(subject.make_searchable(evidence.settings)) as steps:
            async for _ in steps:
                pass
    document = _document(content)
    title = document.declared_title or hit.title or document.title
    about = WebSource(document.source, title, document.published or hit.published, opened.key)
    return WebPage(about, content, await evidence.weigh(wanted, content) if wanted else Weight())


async def snippet_of(hit: Hit, evidence: WebEvidence, wanted: Wanted) -> WebPage:
    document = text_document(hit.url, hit.title, hit.snippet, hit.published)
    return WebPage(WebSource(hit.url, hit.title, hit.published), document, await evidence.weigh(wanted, document))


async def read_pages(
    hits: Sequence[Hit], read: Callable[[Hit], Awaitable[WebPage]], wanted: int, seconds: float = inf
) -> AsyncGenerator[Fetch | WebPage]:
    """Reads the first `wanted` that can be read: the next in line stands in for one that fails or lags."""
    waiting = deque(hits)
    running: dict[asyncio.Future[WebPage], tuple[Hit, float]] = {}
    deadline, patience = perf_counter() + seconds, seconds * _SHARE_OF_DEADLINE_BEFORE_A_SPARE
    enough = False
    try:
        while (now := perf_counter()) < deadline or any(task.done() for task in running):
            lags_at = [began + patience for _, began in running.values() if began + patience > now]
            if waiting and not enough and now < deadline and len(lags_at) < wanted:
                hit = waiting.popleft()
                running[asyncio.ensure_future(read(hit))] = (hit, now)
                yield Fetch(hit.url, "fetching")
                continue
            if not running:
                break
            pause = min([deadline, *lags_at]) - now
            done, _ = await asyncio.wait(
                running, timeout=None if pause == inf else pause, return_when="FIRST_COMPLETED"
            )
            for task in [task for task in running if task in done]:
                hit, began = running.pop(task)
                try:
                    page = task.result()
                except Exception as error:
                    slow = isinstance(error, FetchTimeoutError)
                    yield Fetch(hit.url, "slow" if slow else "failed", perf_counter() - began, str(as_reported(error)))
                    continue
                wanted -= 1
                if page.weight.enough:
                    grace = _LEAST_GRACE + _GRACE_FOR_DOUBT * page.weight.doubt
                    enough, deadline = True, min(deadline, perf_counter() + grace)
                yield Fetch(hit.url, "read", perf_counter() - began, key=page.about.key)
                yield page
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    for hit, began in running.values():
        late = "" if enough else "It was not read within search.read_seconds."
        yield Fetch(hit.url, "unneeded" if enough else "slow", perf_counter() - began, late)


def _document(content: Document | PdfReading) -> Document:
    return content if isinstance(content, Document) else content.document


def _length(document: Document) -> int:
    return sum(len(block.text) for block in document.blocks)


def _opening(document: Document, chars: int) -> Document:
    """Menus and the like count last."""
    blocks = sorted(document.blocks, key=lambda block: not block.main)
    starts = accumulate((len(block.text) for block in blocks), initial=0)
    kept = [(block, chars - start) for block, start in zip(blocks, starts, strict=False) if start < chars]
    last, room = kept.pop()
    last = replace(last, text=last.text[:room], markdown=escape(last.text[:room])) if len(last.text) > room else last
    notice = f"Only the first {chars:,} characters of {document.source} were searched (search.page_chars)."
    blocks = [*(block for block, _ in kept), last]
    return replace(document, blocks=tuple(blocks), trouble=f"{document.trouble} {notice}".strip(), pending=())
