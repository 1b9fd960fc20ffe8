"""Starts Python child processes that end when the host does, even when the host is killed."""

import asyncio
import contextlib
import json
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from typing import Any

_LONGEST_REPLY = 2**28
_LOG_TAIL = 8000


class Child:
    """Takes requests, each a JSON line and optional bytes, and replies in JSON lines (see `stdio.Parent`)."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._log = asyncio.create_task(self._keep_log_tail())

    @property
    def running(self) -> bool:
        return self._process.returncode is None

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
        return await self._log

    async def _keep_log_tail(self) -> str:
        assert self._process.stderr
        tail = b""
        while chunk := await self._process.stderr.read(_LOG_TAIL):
            tail = (tail + chunk)[-_LOG_TAIL:]
        return tail.decode(errors="replace")


@contextlib.asynccontextmanager
async def run_child(module: str, request: dict[str, Any], payload: bytes = b"") -> AsyncIterator[Child]:
    pipe = subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", "-m", module), stdin=pipe, stdout=pipe, stderr=pipe, limit=_LONGEST_REPLY, **APART
    )
    child = Child(process)
    try:
        with ends_with_host(process.pid):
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
    def ends_with_host(pid: int) -> Iterator[None]:
        # The pipe closes however the host ends. A thread in the child would not do: native code can hold the GIL.
        script = f"read _; kill -9 {pid}"
        with subprocess.Popen(
            ["/bin/sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, **APART
        ) as watcher:
            try:
                yield
            finally:
                watcher.kill()
