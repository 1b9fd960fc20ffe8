"""Jina Reader, which fetches and renders a page on its own servers."""

import msgspec
from yarl import URL

from native_host.errors import FetchError, PrivateAddressError
from native_host.settings import FetchSettings
from native_host.source import Source
from native_host.web.guard import Guard
from native_host.web.replies import naming_failures, read_whole
from native_host.web.web_session import service_session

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
                raise FetchError(f"Jina Reader answered {response.status} {response.reason}. {remedy}")
            body = await read_whole(response, limit)
    try:
        page = msgspec.json.decode(body, type=_Reply).data
    except msgspec.MsgspecError as error:
        raise FetchError("The reply from `fetch.jina_url` is not Jina Reader's. Check the address.") from error
    if page.warning and "returned error" in page.warning:  # the site's error page comes as a success
        raise FetchError(f"Jina Reader could not read the page: {page.warning}")
    heading = f"# {' '.join(page.title.split())}\n\n" if page.title and page.content.strip() else ""
    data = (heading + page.content).encode()
    return Source(url, data, "text/markdown", "utf-8", page.url or url, published=page.published_time or "")
