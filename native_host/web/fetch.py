"""Downloads one URL."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import aiohttp
from yarl import URL

from native_host.errors import UnsupportedSourceError
from native_host.settings import FetchSettings
from native_host.source import MAX_BYTES, Source
from native_host.web.guard import Guard
from native_host.web.replies import read_whole, require_success
from native_host.web.web_session import preparing

_READABLE = re.compile(
    r"text/(?!event-stream|css|javascript).+|image/(?!svg).+|\w+/octet-stream"
    r"|application/(?:(?:x-)?pdf|(?:x-|force-)download|(?:\w+\+)?(?:xml|json))"
)
_NEVER_READABLE = ("audio/", "video/")
_LONGEST_TEXT = 5 * 2**20  # parsing cannot be cancelled, so it has to be short
_PATIENT = aiohttp.ClientTimeout(total=600, connect=15, sock_read=30)

Permission = Callable[[URL], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class Limits:
    time: aiohttp.ClientTimeout
    size: int
    text_size: int
    redirects: int
    any_type: bool

    @classmethod
    def of(cls, settings: FetchSettings, *, typed: bool) -> "Limits":
        """The user waits for a URL that they typed, whatever its size and whatever its server calls it."""
        if typed:
            return cls(_PATIENT, MAX_BYTES, MAX_BYTES, settings.max_redirects, any_type=True)
        time, size = aiohttp.ClientTimeout(total=settings.timeout_seconds), int(settings.max_megabytes * 2**20)
        return cls(time, size, min(size, _LONGEST_TEXT), settings.max_redirects, any_type=False)


async def fetch(
    url: str, session: aiohttp.ClientSession, guard: Guard, limits: Limits, permission: Permission
) -> Source:
    """`permission` is asked before each request, redirects too."""

    async def ask(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        await permission(request.url)
        return await send(request)

    steps = (ask, preparing(guard))
    async with session.get(url, max_redirects=limits.redirects + 1, middlewares=steps) as response:
        require_success(response.status, response.reason)
        kind = response.content_type
        if kind.startswith(_NEVER_READABLE) or not (limits.any_type or _READABLE.fullmatch(kind)):
            raise UnsupportedSourceError(f"The address leads to {kind}, which Sidelight does not read.")
        data = await read_whole(response, limits.text_size if re.search("text|xml|json", kind) else limits.size)
        if not limits.any_type and data.startswith(b"PK\x03\x04"):  # it may unpack to any size
            raise UnsupportedSourceError("The address leads to an archive, which is read only if you type it.")
        storable = "no-store" not in response.headers.get("Cache-Control", "").lower()
        return Source(url, data, kind, response.charset, base_url=str(response.real_url), storable=storable)
