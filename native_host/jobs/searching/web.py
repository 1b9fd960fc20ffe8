"""What a host keeps between web jobs, and the steps that they share."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from time import perf_counter

from native_host.jobs.answering.prepare import load_models
from native_host.jobs.events import Done
from native_host.jobs.fetching import WebReader
from native_host.jobs.read import Shelf
from native_host.jobs.searching.search_events import Chooser, Consulted, WebEvent
from native_host.jobs.searching.web_evidence import Brief, WebEvidence
from native_host.jobs.searching.web_pages import WebPage
from native_host.llm.decisions import decide
from native_host.llm.model import Model
from native_host.llm.search_prompts import choice_messages, choice_shape
from native_host.progress import Progress
from native_host.settings import Settings
from native_host.web.search.backends import Backends

_MOST_CHOICES = 15


class Web:
    def __init__(self, shelf: Shelf, model: Model, *, command_line: bool = False) -> None:
        self.shelf, self.model = shelf, model
        self.reader = WebReader(shelf, command_line=command_line)
        self.backends = Backends()

    async def aclose(self) -> None:
        await self.reader.aclose()

    @asynccontextmanager
    async def errand(self, settings: Settings, *, pack_only: bool = False) -> AsyncIterator["Errand"]:
        """The chat model loads meanwhile. With `pack_only` it is never used."""
        evidence = WebEvidence(self.model, self.shelf.reader, settings)
        loading = None if pack_only else asyncio.create_task(load_models(self.model, settings))
        try:
            yield Errand(evidence, perf_counter(), loading)
        finally:
            if loading:
                loading.cancel()
                await asyncio.wait([loading])


@dataclass(frozen=True, slots=True)
class Errand:
    """One web job, from its start to its answer."""

    evidence: WebEvidence
    started: float
    loading: asyncio.Task[None] | None

    @property
    def model(self) -> Model | None:
        return self.evidence.model if self.loading else None

    async def model_choice(self, wanted: str, texts: Sequence[str], order: Sequence[int]) -> tuple[list[int], Chooser]:
        """The places in `texts` that the model takes from the head of `order`; if it fails, that head."""
        settings, shown = self.evidence.settings, order[:_MOST_CHOICES]
        most = min(settings.search.pages, len(shown))
        if self.model and len(shown) > 1:
            messages = choice_messages(wanted, [texts[place] for place in shown], most)
            best = (await decide(self.model, settings.model, messages, choice_shape(len(shown), most))).get("best")
            valid = [n for n in best if type(n) is int and 1 <= n <= len(shown)] if isinstance(best, list) else []
            if valid:
                return [shown[n - 1] for n in dict.fromkeys(valid)][:most], "model"
        return list(order[: settings.search.pages]), "retrieval"

    async def answer(self, pages: Sequence[WebPage], brief: Brief) -> AsyncGenerator[WebEvent]:
        """Its timings count from the start of the job."""
        yield Consulted(tuple(page.about for page in pages))
        if self.loading and not self.loading.done():
            yield Progress("loading", "Loading the model")
            await self.loading
        spent = perf_counter() - self.started
        sources = [page.content for page in pages]
        async with aclosing(self.evidence.answer(sources, brief, pack_only=not self.model)) as events:
            async for event in events:
                yield event.after(spent) if isinstance(event, Done) else event
