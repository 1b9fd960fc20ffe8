"""Server-sent events."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any

from aiohttp import web

from native_host.service.failures import failure_json

Json = dict[str, Any]


async def send_events(request: web.Request, events: AsyncGenerator[Json], *, named: bool) -> web.StreamResponse:
    """`named` events go by their `type`; the others are OpenAI's, which end in [DONE].

    The headers wait for the first event, so that an early failure has its own status.
    """
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "Cache-Control": "no-store"})

    async def send(event: Json) -> None:
        name = f"event: {event['type']}\n" if named else ""
        await response.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    async with aclosing(events):
        first = await anext(events)
        with suppress(ConnectionError):  # the client has gone
            await response.prepare(request)
            try:
                await send(first)
                async for event in events:
                    await send(event)
            except Exception as error:
                await send(({"type": "error"} if named else {}) | failure_json(error))
            else:
                if not named:
                    await response.write(b"data: [DONE]\n\n")
    return response
