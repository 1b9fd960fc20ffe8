"""Starts Python child processes that end when the host does, even when the host is killed."""

import asyncio
import contextlib
import json
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import Any

import psutil

_LONGEST_REPLY = 2**28
_LOG_TAIL = 8000
_WINDOWS = sys.platform == "win32"


class Child:
    """Takes requests, each a JSON line and optional bytes, and replies in JSON lines (see `stdio.Parent`)."""

    def __init__(self, process: asyncio.subprocess.Process, on_end: Callable[[], None]) -> None:
        self._process = process
        self._log = asyncio.create_task(self._keep_log_tail(on_end))

    @property
    def running(self) -> bool:
        return self._process.returncode is None

    @property
    def memory(self) -> int:
        """Resident bytes. On Windows, an environment's Python starts the real one as its child."""
        try:
            process = psutil.Process(self._process.pid)
            return sum(each.memory_info().rss for each in [process, *(process.children() if _WINDOWS else ())])
        except psutil.Error:
            return 0

    async def send(self, request: dict[str, Any], payload: bytes = b"") -> None:
        assert self._process.stdin
        # A child that died early is reported by `receive`.
        with contextlib.suppress(ConnectionError):
            self._process.stdin.writelines([json.dumps([request, len(payload)]).encode(), b"\n", payload])
            await self._process.stdin.drain()

    async def receive(self) -> Any:
        """The next reply, or None once the child has ended."""
        assert self._process.stdout
        line = await self._process.stdout.readline()
        return json.loads(line) if line.endswith(b"\n") else None

    async def last_words(self) -> str:
        """Ends the child and returns the end of its standard error."""
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        assert self._process.stdin and self._process.stdout
        self._process.stdin.close()
        await self._process.stdout.read()  # an unread reply would hold up the wait
        await self._process.wait()
        return await asyncio.shield(self._log)  # it may be asked for again

    async def _keep_log_tail(self, on_end: Callable[[], None]) -> str:
        assert self._process.stderr
        tail = b""
        while chunk := await self._process.stderr.read(_LOG_TAIL):
            tail = (tail + chunk)[-_LOG_TAIL:]
        on_end()
        return tail.decode(errors="replace")


@contextlib.asynccontextmanager
async def run_child(module: str, request: dict[str, Any], payload: bytes = b"") -> AsyncIterator[Child]:
    pipe = subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", "-m", module), stdin=pipe, stdout=pipe, stderr=pipe, limit=_LONGEST_REPLY, **APART
    )
    with contextlib.ExitStack() as tie:
        # The number of a child that has died goes to some other process, which must not end with the host.
        child = Child(process, on_end=tie.close)
        try:
            tie.enter_context(ends_with_host(process.pid))
            await child.send(request, payload)
            yield child
        finally:
            await child.last_words()


# `APART` keeps the terminal's Ctrl-C away from children: the host decides what it stops.
if sys.platform == "win32":
    from native_host.system.windows_job import ends_with_host as ends_with_host

    APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    APART: dict[str, Any] = {"start_new_session": True}

    @contextlib.contextmanager
    def ends_with_host(pid: int, then: Sequence[str] = ()) -> Iterator[None]:
        """If the host dies, kills the group of a process that was started `APART`, and runs the command `then`."""
        # The pipe closes however the host ends. A thread in the child would not do: native code can hold the GIL.
        command, null = ["/bin/sh", "-c", f'read _; kill -s KILL -- -{pid}; exec "$@"', "sh", *then], subprocess.DEVNULL
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=null, stderr=null, **APART) as watcher:
            try:
                yield
            finally:
                watcher.kill()
