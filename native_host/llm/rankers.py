"""The two small multilingual models that rank passages. Where one is absent or broken, its calls give None."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from native_host.llm import files
from native_host.llm.catalogue import EMBEDDER, RERANKER
from native_host.llm.resident import Resident
from native_host.system.children import Child, run_child
from native_host.system.hardware import physical_cores

_MOST_THREADS = 6
_ATTEMPTS = 2  # a worker that is killed must not cost an answer its ranking


@dataclass(frozen=True, slots=True)
class _Worker:
    launch: str
    process: Child
    has_loaded: bool


class _Encoder:
    def __init__(self, name: str, *, background: bool) -> None:
        self._name, self._background = name, background
        self._resident: Resident[_Worker] = Resident()
        self._calls: set[asyncio.Task[Any]] = set()
        self.idle_seconds = 0.0
        self.fails_to_load = False

    @property
    def installed(self) -> bool:
        return files.find(self._name) is not None

    @property
    def loaded(self) -> bool:
        return self._resident.running(str(files.find(self._name))) is not None

    async def call(self, task: str, **arguments: object) -> Any:
        # A caller that is cancelled must not leave its reply for the next one to read.
        self._calls.add(call := asyncio.create_task(self._exchange({"task": task, **arguments})))
        call.add_done_callback(self._calls.discard)
        return await asyncio.shield(call)

    async def aclose(self) -> None:
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)
        await self._resident.aclose()

    async def _exchange(self, request: dict[str, object]) -> Any:
        if not (file := files.find(self._name)):
            return None
        async with self._resident.turn(self.idle_seconds):
            for _ in range(_ATTEMPTS):
                worker = self._resident.running(str(file)) or await self._resident.load(self._start(str(file)))
                self.fails_to_load = not worker.has_loaded
                await worker.process.send(request)
                if (reply := await worker.process.receive()) is not None:
                    break
                await self._resident.unload()
                if not worker.has_loaded:
                    break
            return reply

    @asynccontextmanager
    async def _start(self, file: str) -> AsyncIterator[_Worker]:
        request = {"file": file, "threads": min(physical_cores(), _MOST_THREADS), "background": self._background}
        async with run_child("native_host.llm.encoder_worker", request) as child:
            yield _Worker(file, child, has_loaded=bool(await child.receive()))


class Rankers:
    def __init__(self) -> None:
        self.reranker = _Encoder(RERANKER.name, background=False)
        self.embedder = _Encoder(EMBEDDER.name, background=True)

    def unload_after(self, idle_seconds: float) -> None:
        self.reranker.idle_seconds = self.embedder.idle_seconds = idle_seconds

    async def relevance(self, query: str, texts: Sequence[str]) -> list[float] | None:
        """A logit for each text: above 0 it probably answers the query."""
        scores: list[float] | None = await self.reranker.call("relevance", query=query, texts=texts)
        return scores

    async def embed(self, texts: Sequence[str]) -> bool:
        return bool(await self.embedder.call("embed", texts=texts))

    async def similarity(self, query: str, texts: Sequence[str]) -> list[float | None]:
        """The cosine for each text that has been embedded. It waits for no model to load."""
        known = self.embedder.loaded and await self.embedder.call("similarity", query=query, texts=texts)
        return known or [None] * len(texts)

    async def compare(self, query: str, texts: Sequence[str]) -> list[float | None]:
        """The same for a few texts, which are embedded first."""
        await self.embed(texts)
        return await self.similarity(query, texts)

    async def aclose(self) -> None:
        await self.reranker.aclose()
        await self.embedder.aclose()
