"""Opens web addresses: from the cache, the site or Jina Reader, through Chrome where a page needs it."""

import asyncio
from contextlib import suppress
from dataclasses import replace

import msgspec
from yarl import URL

from native_host.errors import FetchError
from native_host.jobs.read import Opened, Shelf
from native_host.settings import FetchSettings, Settings
from native_host.source import ReadOptions, Source
from native_host.store.web_cache import MemoryCache, WebCache
from native_host.web import jina
from native_host.web.addresses import is_web_address
from native_host.web.fetch import Limits, fetch
from native_host.web.guard import Guard
from native_host.web.replies import naming_failures
from native_host.web.robots import Cache, Robots
from native_host.web.web_session import guarded_session

_ROBOTS_SECONDS_IN_MEMORY = 600


class WebReader:
    def __init__(self, shelf: Shelf, *, command_line: bool = False) -> None:
        """Only on the command line may a typed URL go to the user's own Chrome."""
        self._shelf, self._command_line = shelf, command_line
        self._robots = Robots()
        self._rules_in_memory = MemoryCache(_ROBOTS_SECONDS_IN_MEMORY)
        self._running: set[asyncio.Task[Opened]] = set()

    async def open(
        self, url: str, settings: Settings, *, typed: bool, private: bool = False, options: ReadOptions | None = None
    ) -> Opened:
        """As `Shelf.open`, which reads no page of a PDF yet.

        A `typed` URL is always fetched anew, may be private, and needs no leave from robots.txt.
        With `private`, nothing reaches the disk or is taken from it.
        """
        options = options or ReadOptions()
        options = replace(options, use_cache=options.use_cache and not private)
        task = asyncio.create_task(self._open(url, settings, typed, options))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return await task

    async def aclose(self) -> None:
        """Stops what is still being fetched. The shelf stays open."""
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _open(self, url: str, settings: Settings, typed: bool, options: ReadOptions) -> Opened:
        if not is_web_address(url):
            raise FetchError("Only http and https addresses can be fetched.")
        cache = _disk_cache(settings) if options.use_cache and not typed else None
        if cache and (kept := cache.load(key := f"page {url}")):
            with suppress(msgspec.DecodeError):
                return await self._shelf.open(msgspec.msgpack.decode(kept, type=Source), options, settings)
        source = await self._download(url, settings.fetch, typed, cache or self._rules_in_memory)
        opened = await self._shelf.open(source, options, settings)
        if cache and source.storable:
            await asyncio.to_thread(cache.store, key, msgspec.msgpack.encode(source))
        return opened

    async def _download(self, url: str, settings: FetchSettings, typed: bool, rules: Cache) -> Source:
        limits = Limits.of(settings, typed=typed)
        with naming_failures():
            guard = Guard(settings, url if typed else "")
            async with asyncio.timeout(limits.time.total), guarded_session(guard, limits.time) as session:

                async def permission(target: URL) -> None:
                    await guard.check(target)
                    if settings.obey_robots and not typed:
                        await self._robots.require_allowed(target, session, rules)

                if settings.engine == "jina" and not settings.ocr_everything and await jina.may_see(url, settings):
                    await permission(URL(url))
                    return await jina.read(url, settings, limits.time.total or 0, limits.text_size)
                return await fetch(url, session, guard, limits, permission)


def _disk_cache(settings: Settings) -> WebCache | None:
    fetching = settings.fetch
    megabytes = min(fetching.cache_megabytes, settings.cache.max_megabytes)
    # What one set of rules let through, `allow_private` above all, is never served under another.
    scope = fetching.model_dump_json(exclude={"cache_minutes", "cache_megabytes"})
    seconds = fetching.cache_minutes * 60
    return WebCache(scope, seconds, megabytes * 10**6) if seconds and megabytes else None
