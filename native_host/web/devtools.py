"""The Chrome DevTools Protocol, over a pipe or a WebSocket."""

import asyncio
import itertools
import json
from collections.abc import Callable
from typing import Any, Protocol

from native_host.errors import RenderError

Listener = Callable[[str, dict[str, Any]], None]


class Channel(Protocol):
    async def send(self, message: str) -> None: ...
    async def recv(self) -> str | bytes: ...


class RefusedError(RenderError):
    """Chrome is still there, but one command failed."""


class DevTools:
    def __init__(self, channel: Channel) -> None:
        self.listeners: dict[str, Listener] = {}
        """By session."""
        self._channel, self._ids = channel, itertools.count(1)
        self._replies: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._receiving = asyncio.create_task(self._receive())
        self._tasks = {self._receiving}

    async def call(self, method: str, session: str = "", /, **params: Any) -> Any:
        number = next(self._ids)
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        await self._channel.send(json.dumps(message))
        await asyncio.wait([reply, self._receiving], return_when=asyncio.FIRST_COMPLETED)
        if not reply.done():
            raise RenderError("Chrome stopped before the page was read.")
        if error := reply.result().get("error"):
            raise RefusedError(f"Chrome refused {method}: {error['message']}.")
        return reply.result()["result"]

    def post(self, method: str, session: str, /, **params: Any) -> None:
        """For an answer to an event, which the page may no longer be waiting for."""
        self._tasks.add(asyncio.create_task(self.call(method, session, **params)))

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _receive(self) -> None:
        while True:
            message = json.loads(await self._channel.recv())
            if reply := self._replies.pop(message.get("id"), None):
                reply.set_result(message)
            elif listener := self.listeners.get(message.get("sessionId")):
                listener(message["method"], message.get("params", {}))
