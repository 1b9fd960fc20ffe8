"""Jina Reader, which fetches and renders a page on its own servers."""

from dataclasses import replace

import msgspec
from yarl import URL

from native_host.errors import FetchError, PrivateAddressError
from native_host.settings import FetchSettings
from native_host.source import Source
from native_host.web.guard import Guard
from native_host.web.replies import naming_failures, read_up_to, read_whole
from native_host.web.web_session import service_session
from ocr.text import one_line

_LONGEST_ERROR = 2**16
# Jina gives these warnings with a short page, as a success.
_DOUBTS = {
    "requiring CAPTCHA": "Jina Reader may have been shown a CAPTCHA in place of the page.",
    "not yet fully loaded": "Jina Reader may have read the page before it had loaded.",
}
_REMEDIES = {
    401: "Check `fetch.jina_api_key`.",
    402: "The balance of `fetch.jina_api_key` is used up.",
    429: "That is its rate limit: wait, or set `fetch.jina_api_key`.",
}


class _Page(msgspec.Struct, rename="camel"):
    content: str = ""
    title: str | None = None
    url: str | None = None
    published_time: str | None = None
    warning: str | None = None


class _Reply(msgspec.Struct):
    data: _Page


class _Failure(msgspec.Struct):
    message: str


async def may_see(url: str, settings: FetchSettings) -> bool:
    """Jina is never told a private address or a password, not even one that the user typed."""
    try:
        await Guard(settings.model_copy(update={"allow_private": False})).check(URL(url))
    except PrivateAddressError:
        return False
    return not (URL(url).user or URL(url).password)


async def read(url: str, settings: FetchSettings, seconds: float, limit: int) -> Source:
    headers = {"Accept": "application/json", "DNT": "1"}  # DNT keeps the page out of Jina's cache
    if settings.jina_api_key:
        headers["Authorization"] = f"Bearer {settings.jina_api_key}"
    with naming_failures("Jina Reader"):
        async with (
            service_session(settings.jina_url, settings, seconds) as session,
            session.post(settings.jina_url, data={"url": url}, headers=headers, allow_redirects=False) as response,
        ):
            if response.status != 200:
                remedy = _REMEDIES.get(response.status, "Try the page in the browser.")
                reason = _reason(await read_up_to(response, _LONGEST_ERROR)) or response.reason
                raise FetchError(f"Jina Reader answered {response.status}: {reason}. {remedy}")
            body = await read_whole(response, limit)
    try:
        page = msgspec.json.decode(body, type=_Reply).data
    except msgspec.MsgspecError as error:
        raise FetchError("The reply from `fetch.jina_url` is not Jina Reader's. Check the address.") from error
    if page.warning and "returned error" in page.warning:  # the site's error page comes as a success
        raise FetchError(f"Jina Reader could not read the page: {page.warning}")
    heading = f"# {one_line(page.title)}\n\n" if page.title and page.content.strip() else ""
    data = (heading + page.content).encode()
    notice = " ".join(doubt for cue, doubt in _DOUBTS.items() if cue in (page.warning or ""))
    source = Source(url, data, "text/markdown", "utf-8", page.url or url, published=page.published_time or "")
    return replace(source, notice=notice, storable=not notice)


def _reason(body: bytes) -> str:
    try:
        return one_line(msgspec.json.decode(body, type=_Failure).message)[:300].rstrip(".")
    except msgspec.MsgspecError:
        return ""
