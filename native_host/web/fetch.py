"""Downloads one URL."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from urllib.parse import quote, unquote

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
_ORIGIN = re.compile(r"^(?:https?:)?//[^/]*", re.IGNORECASE)
_KEPT_IN_ADDRESSES = "%/?:@!$&'()*+,;=[]"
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
    written = url

    async def ask(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        nonlocal written
        await permission(request.url)
        request.url = _spelled_as(written, request.url)
        response = await send(request)
        written = response.headers.get("Location", "")
        return response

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


def _spelled_as(written: str, url: URL) -> URL:
    """yarl rewrites escapes such as `%2f` and `%7E`, which breaks a signed link. A browser leaves them as they are."""
    path, _, query = quote(written.partition("#")[0].strip(), _KEPT_IN_ADDRESSES, errors="surrogateescape").partition(
        "?"
    )
    path = _ORIGIN.sub("", path)
    # Only the spelling may differ from the address that was checked. A relative path, for one, is yarl's to resolve.
    if not path.startswith("/") or unquote(path) != unquote(url.raw_path):
        path = url.raw_path
    query = query or url.raw_query_string
    return URL.build(scheme=url.scheme, authority=url.raw_authority, path=path, query_string=query, encoded=True)
