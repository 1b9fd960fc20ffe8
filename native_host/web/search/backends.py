"""Asks the back ends in their order, and remembers their replies for a while."""

import asyncio
import importlib
import time
from dataclasses import dataclass, replace

from native_host.errors import SearchBlockedError, SearchError
from native_host.settings import SearchSettings, Settings
from native_host.web.search.hits import Hit, Query

_NAMES = {"duckduckgo": "DuckDuckGo", "searxng": "SearXNG"}
_MOST_REMEMBERED = 100


@dataclass(frozen=True, slots=True)
class Reply:
    backend: str
    hits: tuple[Hit, ...]
    failures: tuple[str, ...] = ()
    """Why the back ends before this one gave nothing."""
    cached: bool = False


def backend_order(search: SearchSettings) -> tuple[str, ...]:
    return tuple(dict.fromkeys(search.backends)) or ("searxng" if search.searxng_url else "duckduckgo",)


class Backends:
    def __init__(self) -> None:
        self._remembered: dict[tuple[Query, SearchSettings], tuple[float, Reply]] = {}

    def forget(self) -> None:
        self._remembered.clear()

    async def search(self, query: Query, settings: Settings, *, private: bool = False) -> Reply:
        """The first reply that has hits. It has none only if every back end answered, and found nothing."""
        now, key = time.monotonic(), (query, settings.search)
        fresh = [item for item in self._remembered.items() if item[1][0] > now]
        self._remembered = dict(fresh[-_MOST_REMEMBERED:])
        if key in self._remembered and not private:
            return replace(self._remembered[key][1], cached=True, failures=())
        reply = await _first_reply(query, settings)
        if reply.hits and not private:
            self._remembered[key] = (now + settings.search.cache_seconds, reply)
        return reply


async def _first_reply(query: Query, settings: Settings) -> Reply:
    failures: list[SearchError] = []
    order = backend_order(settings.search)
    for name in order:
        backend = await asyncio.to_thread(importlib.import_module, f"{__package__}.{name}")  # ddgs is slow to load
        try:
            async with asyncio.timeout(settings.search.timeout_seconds):
                if hits := await backend.search(query, settings):
                    return Reply(_NAMES[name], tuple(hits[: settings.search.results]), tuple(map(str, failures)))
        except TimeoutError:
            failures.append(SearchError(f"{_NAMES[name]} did not answer within search.timeout_seconds."))
        except SearchError as error:
            failures.append(error)
    if not failures:
        return Reply(" and ".join(_NAMES[name] for name in order), ())
    # A block comes first, since it has a way round.
    failure = next((each for each in failures if isinstance(each, SearchBlockedError)), failures[0])
    failure.args = (" ".join(map(str, failures)),)
    raise failure
