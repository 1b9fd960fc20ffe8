"""The chat model of one host: loaded when needed, one request at a time, unloaded when idle."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import AsyncExitStack, aclosing

from native_host.llm import files, speed
from native_host.llm.messages import CutShort, Endpoint, Message
from native_host.llm.runtime import Launch, Server, run_server
from native_host.progress import Progress
from native_host.settings import ModelSettings


class Model:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._server: Server | None = None
        self._running = AsyncExitStack()
        self._idle_timer: asyncio.Task[None] | None = None

    async def generate(
        self, settings: ModelSettings, messages: Sequence[Message]
    ) -> AsyncGenerator[Progress | str | CutShort]:
        # aiohttp is slow to load, and the key sentences must not wait for it.
        from native_host.llm.client import stream_chat

        if self._turn.locked():
            yield Progress("waiting", "Waiting for the model to finish another answer")
        async with self._turn:
            if self._idle_timer:
                self._idle_timer.cancel()
            reading = True
            try:
                if settings.url:
                    await self._unload()
                    endpoint = Endpoint(settings.url, settings.api_key)
                else:
                    launch = Launch.of(settings)
                    if not (self._server and self._server.launch == launch and self._server.process.running):
                        yield Progress("loading", f"Loading the model {files.display_name(settings.name)}")
                        self._server = await self._load(launch)
                    endpoint = self._server.endpoint
                yield Progress("prompt", "The model is reading")
                async with aclosing(stream_chat(endpoint, settings, messages)) as events:
                    async for event in events:
                        reading = isinstance(event, Progress)
                        yield event
            finally:
                # This runtime notices a closed connection only once it has read the whole prompt.
                if reading and settings.runtime == "llama-cpp-python":
                    await self._unload()
                if self._server and settings.idle_seconds:
                    self._idle_timer = asyncio.create_task(self._unload_after(settings.idle_seconds))

    async def aclose(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        await self._unload()

    async def _load(self, launch: Launch) -> Server:
        await self._unload()
        if (tokens_per_second := speed.recorded(launch)) is None:
            async with run_server(launch, speed.MEASURING_BATCH) as server:
                tokens_per_second = await speed.measure(server)
        return await self._running.enter_async_context(run_server(launch, speed.batch_size(tokens_per_second)))

    async def _unload(self) -> None:
        self._server = None
        await self._running.aclose()

    async def _unload_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        async with self._turn:
            await self._unload()
