"""DuckDuckGo, through that one engine of `ddgs`. Its `DDGS` class is not used: it may ask other engines too."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, ClassVar
from urllib.parse import urljoin, urlsplit

from ddgs.engines.duckduckgo import Duckduckgo
from ddgs.exceptions import DDGSException, TimeoutException
from ddgs.results import TextResult

from native_host.errors import SearchError, SearchSetupError
from native_host.settings import Settings
from native_host.web.proxies import proxy_for
from native_host.web.search.hits import Hit, Query, blocked, tidy
from native_host.web.search.redirects import destination

_SAFE_SEARCH = {"off": "-2", "moderate": "-1", "strict": "1"}
_REFUSALS = (202, 403, 418, 429)


class _Result(TextResult):
    # ddgs decodes a link before it unwraps it, which cuts the address at its first `&` and spoils its `%20`.
    _normalizers: ClassVar[Mapping[str, Callable[[Any], str]]] = {}


class _Engine(Duckduckgo):
    """Keeps the reply, since to ddgs a refusal and an empty page are the same."""

    status, page = 0, ""

    @property
    def result_type(self) -> type[TextResult]:
        return _Result

    def build_payload(self, query: str, region: str, safesearch: str, *others: Any, **named: Any) -> dict[str, Any]:
        return super().build_payload(query, region, safesearch, *others, **named) | {"kp": _SAFE_SEARCH[safesearch]}

    def request(self, *arguments: Any, **options: Any) -> str | None:
        reply = self.http_client.request(*arguments, follow_redirects=False, **options)
        self.status, self.page = reply.status_code, reply.text
        # lxml refuses a page that has no element, or that opens with an XML declaration.
        return f"<html>{self.page}" if self.status == 200 else None

    def post_extract_results(self, results: list[TextResult]) -> list[TextResult]:
        return results


async def search(query: Query, settings: Settings) -> list[Hit]:
    try:
        engine, results = await asyncio.to_thread(_ask, query, settings)
    except TimeoutException as error:
        raise TimeoutError from error
    except DDGSException as error:
        raise SearchError("Cannot reach DuckDuckGo. Check your connection, and your proxy if you use one.") from error
    if hits := tidy(Hit(_target(each.href), each.title, each.body) for each in results):
        return hits
    if engine.status in _REFUSALS or "anomaly-modal" in engine.page:
        raise blocked("DuckDuckGo blocked this search, as it does when it suspects a robot.", query, settings.search)
    if engine.status == 404:
        raise SearchSetupError("DuckDuckGo's results page was not found. Check search.duckduckgo_url.")
    if engine.status != 200:
        raise SearchError(f"DuckDuckGo answered HTTP {engine.status}. Try again later.")
    if "no-result" not in engine.page:
        raise blocked("DuckDuckGo sent some other page in place of its results.", query, settings.search)
    return []


def _ask(query: Query, settings: Settings) -> tuple[_Engine, list[TextResult]]:
    search = settings.search
    try:
        engine = _Engine(proxy=proxy_for(search.duckduckgo_url, settings.fetch))
    except Exception as error:  # ddgs lets its HTTP library's own error through
        raise SearchSetupError("The system's proxy cannot be used for DuckDuckGo. Set `fetch.proxy`.") from error
    engine.search_url = search.duckduckgo_url
    engine.http_client.client.timeout = search.timeout_seconds
    if search.language:
        engine.http_client.client.headers_update({"Accept-Language": search.language})
    limit = None if query.time_range == "none" else query.time_range[0]
    return engine, engine.search(query.inert_text, search.region or "wt-wt", search.safe_search, limit) or []


def _target(link: str) -> str:
    """Empty for an advert, which is one of DuckDuckGo's own links even when unwrapped."""
    try:
        url = urljoin("https://duckduckgo.com/", link)
        if urlsplit(url)[1:3] == ("duckduckgo.com", "/l/"):
            url = destination(url)
        return "" if not link or urlsplit(url)[1:3] == ("duckduckgo.com", "/y.js") else url
    except ValueError:
        return ""
