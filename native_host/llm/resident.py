"""Keeps one server loaded while it is in use, for one caller at a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from native_host.llm.messages import Endpoint
from native_host.llm.runtime import Launch, Server, run_server


class Resident:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._server: Server | None = None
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
            finally:
                if self._server and idle_seconds:
                    self._idle_timer = asyncio.create_task(self._unload_after(idle_seconds))

    def endpoint_for(self, launch: Launch) -> Endpoint | None:
        """None unless a server started just so is still running."""
        server = self._server
        return server.endpoint if server and server.launch == launch and server.process.running else None

    async def load(self, launch: Launch, batch: int) -> Endpoint:
        await self.unload()
        self._server = await self._running.enter_async_context(run_server(launch, batch))
        return self._server.endpoint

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
