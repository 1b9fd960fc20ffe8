"""HTTP sessions with the user's proxy and headers and no cookies, which connect through a `Guard`."""

import asyncio
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler

from native_host.settings import FetchSettings
from native_host.web.guard import Guard
from native_host.web.headers import headers_for
from native_host.web.session import USER_AGENT, tls_context

_LONGEST_HEADER = 2**17  # large sites' security policies exceed aiohttp's 8 KB


def service_session(url: str, settings: FetchSettings, seconds: float) -> aiohttp.ClientSession:
    """For a service that the user configured. Besides aiohttp's errors, a request may raise `FetchError`."""
    return guarded_session(Guard(settings, url), aiohttp.ClientTimeout(total=seconds))


def guarded_session(guard: Guard, timeout: aiohttp.ClientTimeout) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=_Connector(guard),
        timeout=timeout,
        headers={"User-Agent": USER_AGENT},
        cookie_jar=aiohttp.DummyCookieJar(),
        middlewares=[preparing(guard)],
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
    )


def preparing(guard: Guard) -> aiohttp.ClientMiddlewareType:
    """Chooses the headers and the proxy, anew for each redirect."""

    async def prepare(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        url = request.url
        headers = headers_for(url, guard.settings, named=guard.is_named(url))
        for name in ("Accept", "Authorization"):  # a service's client needs the format and the key that it gave
            if request.headers.get(name, "*/*") != "*/*":
                headers.pop(name, None)
        request.headers.update(headers)
        # An HTTP proxy resolves the name in a request. A guarded one takes a tunnel to the checked address instead.
        if guard.exempts(url) and (proxy := guard.proxy(url)) and proxy.scheme in ("http", "https"):
            request.update_proxy(proxy, None, None)
        return await send(request)

    return prepare


class _Connector(aiohttp.TCPConnector):
    def __init__(self, guard: Guard) -> None:
        self._guard, self._tls = guard, tls_context()
        super().__init__(ssl=self._tls)

    async def _create_connection(self, req: aiohttp.ClientRequest, traces: Any, timeout: Any) -> ResponseHandler:
        if req.proxy:
            return await super()._create_connection(req, traces, timeout)
        sock = await self._guard.connect(req.url)
        tls, name = (self._tls, (req.url.raw_host or "").rstrip(".")) if req.is_ssl() else (None, None)
        loop = asyncio.get_running_loop()
        _, protocol = await loop.create_connection(self._factory, sock=sock, ssl=tls, server_hostname=name)
        return protocol
