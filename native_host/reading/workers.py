"""The worker processes of one host. A task that crashes or hangs its worker costs that task alone."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from native_host.errors import PdfFailedError
from native_host.system.children import Child, run_child
from native_host.system.hardware import GB, physical_cores

MOST_MEMORY = 4 * GB
"""For one worker. A transparent picture with the most pixels allowed takes over half of it."""

_MODULE = "native_host.reading.pdf_worker"
_MOST_WORKERS = 3  # each takes up to half a gigabyte on a scan
_IDLE_SECONDS = 30
_SECONDS_BETWEEN_MEMORY_CHECKS = 0.1


class WorkerLostError(PdfFailedError):
    pass


@dataclass(frozen=True, slots=True)
class PagedFile:
    """A PDF or a picture."""

    key: str
    data: bytes = field(repr=False)
    password: str | None = field(repr=False)
    is_picture: bool


class _Worker:
    def __init__(self) -> None:
        self.open_key = ""
        self._child: Child | None = None
        self._running = AsyncExitStack()

    async def call(self, file: PagedFile, task: str, arguments: dict[str, Any]) -> Any:
        request = {
            "task": task,
            "arguments": arguments,
            "file": {"password": file.password, "is_picture": file.is_picture},
        }
        # The task is not at fault if its worker was killed from outside.
        if not (reply := await self._attempt(file, request) or await self._attempt(file, request)):
            raise WorkerLostError("The reader crashed on it.")
        self.open_key = file.key if "result" in reply else ""
        return reply

    async def end(self) -> None:
        running, self._running = self._running, AsyncExitStack()
        self._child, self.open_key = None, ""
        await running.aclose()

    async def _attempt(self, file: PagedFile, request: dict[str, Any]) -> Any:
        """None if the process ended."""
        if self._child:
            await self._child.send(request, b"" if self.open_key == file.key else file.data)
        else:
            self._child = await self._running.enter_async_context(run_child(_MODULE, request, file.data))
        if (reply := await _reply_within_memory(self._child)) is None:
            logging.getLogger(__name__).info("A PDF worker ended: %s", await self._child.last_words())
            await self.end()
        return reply


async def _reply_within_memory(child: Child) -> Any:
    """Watching works on every system, where a resource limit would hold only on Linux."""
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_BETWEEN_MEMORY_CHECKS):
                return await child.receive()
        if child.memory > MOST_MEMORY:
            raise WorkerLostError(f"The reader gave up on it at {MOST_MEMORY / GB:g} GB of memory.")


class Workers:
    def __init__(self) -> None:
        self._cores = physical_cores()
        self.count = min(self._cores, _MOST_WORKERS)
        self._free = [_Worker() for _ in range(self.count)]
        self._turns = asyncio.Semaphore(self.count)
        self._idle_timer: asyncio.Task[None] | None = None
        self._pauses = 0
        self.unpaused = asyncio.Event()
        """Background reading waits for this before each page."""
        self.unpaused.set()

    def threads_each(self, page_count: int) -> int:
        """A lone page may use every core."""
        alone = page_count == 1 and len(self._free) == self.count
        return self._cores if alone else self._cores // self.count

    async def call(self, file: PagedFile, task: str, seconds: float, **arguments: Any) -> Any:
        """Runs a method of `pdf_worker.Tasks`."""
        async with self._worker_for(file) as worker:
            try:
                async with asyncio.timeout(seconds):
                    reply = await worker.call(file, task, arguments)
            except TimeoutError as error:
                raise WorkerLostError(f"The reader gave up on it after {seconds:.0f} seconds.") from error
        if "error" in reply:
            raise PdfFailedError(reply["error"], reply["code"])
        return reply["result"]

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leaves the workers, and the cores, to an answer."""
        self._pauses += 1
        self.unpaused.clear()
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self.unpaused.set()

    async def aclose(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        await self._end_free()

    @asynccontextmanager
    async def _worker_for(self, file: PagedFile) -> AsyncIterator[_Worker]:
        async with self._turns:
            worker = max(self._free, key=lambda each: (each.open_key == file.key, bool(each.open_key)))
            self._free.remove(worker)
            if self._idle_timer:
                self._idle_timer.cancel()
            try:
                yield worker
            except BaseException:  # a cancelled task too: only killing stops native code
                await asyncio.shield(worker.end())
                raise
            finally:
                self._free.append(worker)
                if len(self._free) == self.count:
                    self._idle_timer = asyncio.create_task(self._end_when_idle())

    async def _end_when_idle(self) -> None:
        await asyncio.sleep(_IDLE_SECONDS)
        await asyncio.shield(self._end_free())

    async def _end_free(self) -> None:
        ending, self._free = self._free, [_Worker() for _ in self._free]
        await asyncio.gather(*(worker.end() for worker in ending))
