"""Which request goes where, once it has been let in."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler

from native_host import settings
from native_host.jobs.searching.relay import relay
from native_host.jobs.searching.web import Web
from native_host.service import access, completions, loops, requests
from native_host.service.bodies import read_body
from native_host.service.endpoints import Call
from native_host.service.failures import RefusedError, failure_response
from native_host.service.streaming import Json, send_events

Body = TypeVar("Body", bound=requests.AboutSource | requests.Search)


def application(jobs: Web, token: str, port: int) -> web.Application:
    def current_settings(*, uses_model: bool) -> settings.Settings:
        now = settings.load()
        if uses_model:
            loops.require_model_elsewhere(now.model.url, port)
        return now

    def endpoint(shape: type[Body], job: Callable[[Call, Body], AsyncGenerator[Json]], *, uses_model: bool) -> Handler:
        async def handle(request: web.Request) -> web.StreamResponse:
            body, upload = await read_body(request, shape)
            events = job(Call(jobs, current_settings(uses_model=uses_model), upload), body)
            if body.stream:
                return await send_events(request, events, named=True)
            async with aclosing(events):
                *_, result = [event async for event in events]
            del result["type"]
            return web.json_response(result)

        return handle

    async def complete(request: web.Request) -> web.StreamResponse:
        body, _ = await read_body(request, completions.Completion)
        events = relay(jobs, body.applied_to(current_settings(uses_model=True)), body.conversation, body.other_fields)
        if body.stream:
            return await send_events(request, completions.chunks(events, body), named=False)
        return web.json_response(await completions.whole(events))

    async def models(_: web.Request) -> web.Response:
        only = {"id": completions.MODEL_ID, "object": "model", "created": 0, "owned_by": "sidelight"}
        return web.json_response({"object": "list", "data": [only]})

    @web.middleware
    async def gate(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            loops.refuse_own_client(request)
            access.require_program(request)
            access.require_token(request, token)
            return await handler(request)
        except web.HTTPNotFound:
            known = ", ".join(resource.canonical for resource in app.router.resources())
            return failure_response(RefusedError("no_such_endpoint", f"The endpoints are {known}."))
        except web.HTTPMethodNotAllowed as error:
            response = failure_response(RefusedError("bad_method", f"Use {error.headers['Allow']} here."))
            response.headers["Allow"] = error.headers["Allow"]
            return response
        except Exception as error:
            return failure_response(error)

    app = web.Application(middlewares=[gate])
    app.router.add_post("/read", endpoint(requests.Read, Call.read, uses_model=False))
    app.router.add_post("/summarize", endpoint(requests.Summarize, Call.summarize, uses_model=True))
    app.router.add_post("/ask", endpoint(requests.Ask, Call.ask, uses_model=True))
    app.router.add_post("/search", endpoint(requests.Search, Call.search, uses_model=True))
    app.router.add_post("/pack", endpoint(requests.Pack, Call.pack, uses_model=False))
    app.router.add_post("/v1/chat/completions", complete)
    app.router.add_get("/v1/models", models)
    return app
