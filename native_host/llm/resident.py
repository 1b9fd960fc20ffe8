"""Keeps one model's process loaded while it is in use, for one caller at a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Generic, Protocol, TypeVar

from native_host.errors import ModelServerError
from native_host.system.children import Child


class _Started(Protocol):
    @property
    def launch(self) -> object: ...

    @property
    def process(self) -> Child: ...


Started = TypeVar("Started", bound=_Started)


class Resident(Generic[Started]):
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._server: Started | None = None
        self._running = AsyncExitStack()
        self._idle_timer: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self._turn.locked()

    @asynccontextmanager
    async def turn(self, idle_seconds: float) -> AsyncIterator[None]:
        async with self._turn:
            self._stop_timer()
            try:
                yield
            except ModelServerError:  # it may be stuck, or dead and not yet known to be
                await self.unload()
                raise
            finally:
                if self._server and idle_seconds:
                    self._idle_timer = asyncio.create_task(self._unload_after(idle_seconds))

    def running(self, launch: object) -> Started | None:
        """None unless a process started just so is still running."""
        server = self._server
        return server if server and server.launch == launch and server.process.running else None

    async def load(self, starting: AbstractAsyncContextManager[Started]) -> Started:
        await self.unload()
        self._server = await self._running.enter_async_context(starting)
        return self._server

    async def unload(self) -> None:
        self._server = None
        await self._running.aclose()

    async def aclose(self) -> None:
        self._stop_timer()
        await self.unload()

    def _stop_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()

    async def _unload_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        async with self._turn:
            await self.unload()
