"""Opens web addresses: from the cache, the site or Jina Reader, through Chrome where a page needs it."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec
from yarl import URL

from native_host.errors import FetchError, NoTextError, SidelightError
from native_host.jobs.read import Opened, Shelf, is_never_kept
from native_host.reading.reader import has_pages
from native_host.settings import Settings
from native_host.source import ReadOptions, Source
from native_host.source_names import is_on
from native_host.store.web_cache import MemoryCache, WebCache
from native_host.system.chrome import LOOPBACK_NAME, run_chrome
from native_host.web import jina
from native_host.web.addresses import is_web_address
from native_host.web.fetch import Limits, fetch
from native_host.web.guard import Guard
from native_host.web.rendering import render
from native_host.web.replies import check_limit, naming_failures
from native_host.web.robots import Cache, Robots
from native_host.web.tab import LEAST_TEXT
from native_host.web.web_session import guarded_session

_ROBOTS_SECONDS_IN_MEMORY = 600
_CHROMES_AT_ONCE = 2
_MOST_MOVES_BY_SCRIPT = 2
_ACTIVE_MARKUP = re.compile(rb"<script(?![^<>]{0,200}ld\+json)|http-equiv=.?refresh", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Request:
    url: str
    settings: Settings
    typed: bool
    options: ReadOptions
    rules: Cache
    """Where robots.txt files are kept."""
    moves: int = 0


class WebReader:
    def __init__(self, shelf: Shelf, *, command_line: bool = False) -> None:
        """Only on the command line may a typed URL go to the user's own Chrome."""
        self._shelf, self._command_line = shelf, command_line
        self._robots = Robots()
        self._rules_in_memory = MemoryCache(_ROBOTS_SECONDS_IN_MEMORY)
        self._chromes = asyncio.Semaphore(_CHROMES_AT_ONCE)
        self._running: set[asyncio.Task[Opened]] = set()

    async def open(
        self, url: str, settings: Settings, *, typed: bool, private: bool = False, options: ReadOptions | None = None
    ) -> Opened:
        """As `Shelf.open`, which reads no page of a PDF yet.

        A `typed` URL is always fetched anew, may be private, and needs no leave from robots.txt.
        With `private`, nothing reaches the disk or is taken from it.
        """
        options = options or ReadOptions()
        private = private or is_on(url, settings.privacy.never_keep)
        options = replace(options, use_cache=options.use_cache and not private)
        cache = _disk_cache(settings) if options.use_cache and not typed else None
        request = _Request(url, settings, typed, options, cache or self._rules_in_memory)
        task = asyncio.create_task(self._open(request, cache))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return await task

    async def aclose(self) -> None:
        """Stops what is still being fetched. The shelf stays open."""
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _open(self, request: _Request, cache: WebCache | None) -> Opened:
        key = f"page {request.url}"
        if cache and (kept := cache.load(key)):
            with suppress(msgspec.DecodeError):
                return await self._read(msgspec.msgpack.decode(kept, type=Source), request)
        source = await self._obtain(request)
        opened = await self._read(source, request)
        if cache and source.storable and not is_never_kept(source, request.settings):
            await asyncio.to_thread(cache.store, key, msgspec.msgpack.encode(source))
        return opened

    async def _read(self, source: Source, request: _Request) -> Opened:
        # A printed web page stays out of the PDF cache, which has no time limit.
        options = replace(request.options, cache_pages=not source.captured)
        return await self._shelf.open(source, options, request.settings)

    async def _obtain(self, request: _Request) -> Source:
        fetching = request.settings.fetch
        if not is_web_address(request.url):
            raise FetchError("Only http and https addresses can be fetched.")
        if request.typed and self._command_line and fetching.own_chrome_url:
            from native_host.web import own_chrome  # few need websockets

            if shown := await own_chrome.read(request.url, fetching):
                return shown
        source = await self._download(request)
        if "html" not in source.media_type or has_pages(source):
            return source
        if fetching.ocr_everything or fetching.render == "always":
            return await self._render(source, request)
        if fetching.render == "never" or not _ACTIVE_MARKUP.search(source.data):
            return source
        if (length := await self._text_length(source, request)) >= LEAST_TEXT:
            return source
        try:
            rendered = await self._render(source, request)
            await self._read(rendered, request)
        except SidelightError as error:
            if not length:
                raise
            return replace(source, notice=f"Its scripts may add more, but could not be run. {error}", storable=False)
        return rendered

    async def _text_length(self, source: Source, request: _Request) -> int:
        """Of the main content, less its pleas to turn JavaScript on."""
        try:
            blocks = (await self._read(source, request)).document.blocks
        except NoTextError:
            return 0
        texts = (block.text for block in blocks if block.main)
        return sum(len(text) for text in texts if len(text) > LEAST_TEXT or "javascript" not in text.lower())

    async def _render(self, source: Source, request: _Request) -> Source:
        fetching = request.settings.fetch
        async with self._chromes:
            with run_chrome(fetching.chrome_path) as chrome:
                result = await render(source, chrome, LOOPBACK_NAME, fetching)
        if isinstance(result, Source):
            return result
        if request.moves >= min(_MOST_MOVES_BY_SCRIPT, fetching.max_redirects):
            raise FetchError("The page keeps sending its reader on to another address.")
        moved = await self._obtain(replace(request, url=result, typed=False, moves=request.moves + 1))
        return replace(moved, name=request.url)

    async def _download(self, request: _Request) -> Source:
        url, fetching = request.url, request.settings.fetch
        limits = Limits.of(fetching, typed=request.typed)
        with naming_failures():
            guard = Guard(fetching, url if request.typed else "")
            async with asyncio.timeout(limits.time.total), guarded_session(guard, limits.time) as session:

                async def permission(target: URL) -> None:
                    await guard.check(target)
                    if fetching.obey_robots and not request.typed:
                        await self._robots.require_allowed(target, session, request.rules)

                if fetching.engine == "jina" and not fetching.ocr_everything and await jina.may_see(url, fetching):
                    await permission(URL(url))
                    return await jina.read(url, fetching, limits.time.total or 0, limits.text_size)
                source = await fetch(url, session, guard, limits, permission)
        if not has_pages(source):  # whatever its server called it
            check_limit(len(source.data), limits.text_size)
        return source


def _disk_cache(settings: Settings) -> WebCache | None:
    fetching = settings.fetch
    megabytes = min(fetching.cache_megabytes, settings.cache.max_megabytes)
    # What one set of rules let through, `allow_private` above all, is never served under another.
    scope = fetching.model_dump_json(exclude={"cache_minutes", "cache_megabytes"})
    seconds = fetching.cache_minutes * 60
    return WebCache(scope, seconds, megabytes * 10**6) if seconds and megabytes else None
