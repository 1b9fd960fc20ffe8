"""SearXNG, through its JSON API."""

import json
import re
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from native_host.errors import FetchError, SearchError, SearchSetupError
from native_host.settings import Settings
from native_host.web.replies import read_up_to
from native_host.web.search.hits import Hit, Query, blocked, tidy
from native_host.web.web_session import service_session
from ocr.text import one_line

_SAFE_SEARCH = {"off": "0", "moderate": "1", "strict": "2"}
_TURNED_AWAY = re.compile(r"captcha|too many requests|access denied", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LONGEST_REPLY = 5 * 2**20
_REMEDIES = {
    401: "wants a password. Put it in search.searxng_url, as https://USER:PASSWORD@HOST.",
    403: "does not serve JSON. In its settings.yml, set search.formats to [html, json].",
    404: "has no search page. Check search.searxng_url.",
}


async def search(query: Query, settings: Settings) -> list[Hit]:
    if not settings.search.searxng_url:
        raise SearchSetupError("search.backends lists searxng, but search.searxng_url is not set.")
    name = f"SearXNG at {urlsplit(settings.search.searxng_url).netloc.rpartition('@')[2]}"
    try:
        status, body = await _ask(query, settings)
    except TimeoutError:
        raise
    except (aiohttp.ClientError, FetchError, OSError, ValueError) as error:
        raise SearchError(f"Cannot reach {name}. Start it, or check search.searxng_url and your proxy.") from error
    if status == 429:
        message = f"{name} blocked this search. Turn its limiter off, or put this machine on its pass list."
        raise blocked(message, query, settings.search)
    if status >= 500:
        raise SearchError(f"{name} answered HTTP {status}. Try again later.")
    if 300 <= status < 400:
        raise SearchSetupError(f"{name} redirects elsewhere. Set search.searxng_url to its final address.")
    if status != 200:
        remedy = _REMEDIES.get(status, f"refused the request with HTTP {status}. Check search.language.")
        raise SearchSetupError(f"{name} {remedy}")
    try:
        reply = json.loads(body)
        hits = tidy(_hit(each) for each in reply["results"] if isinstance(each, dict))
        failures = one_line(", ".join(f"{each[0]}: {each[1]}" for each in reply.get("unresponsive_engines") or ()))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise SearchSetupError(f"{name} did not answer with search results. Check search.searxng_url.") from error
    if hits or not failures:
        return hits
    if _TURNED_AWAY.search(failures):
        raise blocked(f"The engines behind {name} blocked this search ({failures[:200]}).", query, settings.search)
    raise SearchError(f"The engines behind {name} failed ({failures[:200]}). Try again later.")


async def _ask(query: Query, settings: Settings) -> tuple[int, bytes]:
    search = settings.search
    root = urlsplit(search.searxng_url)
    url = root._replace(path=root.path.rstrip("/").removesuffix("/search") + "/search", query="", fragment="").geturl()
    fields = {"q": query.inert_text, "format": "json", "safesearch": _SAFE_SEARCH[search.safe_search]}
    fields |= {"language": search.language} if search.language else {}
    fields |= {"time_range": query.time_range} if query.time_range != "none" else {}
    async with (
        service_session(url, settings.fetch, search.timeout_seconds) as session,
        session.get(url, params=fields, headers={"Accept": "application/json"}, allow_redirects=False) as reply,
    ):
        return reply.status, await read_up_to(reply, _LONGEST_REPLY)


def _hit(result: dict[str, Any]) -> Hit:
    url, title, content, date = (str(result.get(key) or "") for key in ("url", "title", "content", "publishedDate"))
    return Hit(url, title, content, found[0] if (found := _DATE.match(date)) else "")
