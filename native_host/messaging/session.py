"""One browser's connection: runs each request as a task, and ends them all when the browser goes."""

import asyncio
import base64
import contextlib
import os
import threading
from collections import defaultdict
from typing import Any, BinaryIO

from native_host import framing
from native_host.errors import BadRequestError, as_reported
from native_host.messaging.handlers import Handlers
from native_host.messaging.requests import parse_request
from native_host.source import MAX_BYTES
from native_host.store import database

_SECONDS_TO_CLOSE = 8


class Session:
    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self._handlers = Handlers()
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._uploads: dict[int, bytearray] = defaultdict(bytearray)

    def dispatch(self, message: dict[str, Any]) -> None:
        request_id, kind = message["id"], message.get("type")
        if kind == "chunk":
            if len(self._uploads[request_id]) <= MAX_BYTES:  # the read is refused anyway
                self._uploads[request_id] += base64.b64decode(message["data"])
            return
        upload = bytes(self._uploads.pop(request_id, b""))
        if kind != "cancel":
            task = self._tasks[request_id] = asyncio.create_task(self._run(request_id, message, upload))
            task.add_done_callback(lambda _: self._tasks.pop(request_id, None))
        elif request_id in self._tasks:
            self._tasks[request_id].cancel()

    async def aclose(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
        await self._handlers.aclose()
        await database.in_background(lambda: None)  # a job that was cancelled has not waited for its turn to be stored

    async def _run(self, request_id: int, message: dict[str, Any], upload: bytes) -> None:
        try:
            async with contextlib.aclosing(self._handlers.replies(parse_request(message), upload)) as replies:
                async for reply in replies:
                    self._send({"id": request_id} | reply)
        except Exception as error:
            failure = as_reported(error)
            self._send({"id": request_id, "type": "error", "code": failure.code, "message": str(failure)})

    def _send(self, message: dict[str, Any]) -> None:
        with contextlib.suppress(OSError):  # the reader thread is about to see the browser gone
            self._output.write(framing.frame(message))
            self._output.flush()


def serve(source: BinaryIO, output: BinaryIO) -> None:
    asyncio.run(_serve(source, output))


async def _serve(source: BinaryIO, output: BinaryIO) -> None:
    loop, session, ended = asyncio.get_running_loop(), Session(output), asyncio.Event()

    def read() -> None:
        try:
            with contextlib.suppress(BadRequestError):
                while (message := framing.read_message(source)) is not None:
                    loop.call_soon_threadsafe(session.dispatch, message)
        finally:
            loop.call_soon_threadsafe(ended.set)

    threading.Thread(target=read, daemon=True).start()
    await ended.wait()
    # Neither a locked store nor a thread that is still parsing a page may keep the host alive.
    _, stuck = await asyncio.wait([asyncio.create_task(session.aclose())], timeout=_SECONDS_TO_CLOSE)
    os._exit(bool(stuck))
