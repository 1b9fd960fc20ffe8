"""Obeys robots.txt as RFC 9309 describes."""

import asyncio
from collections import defaultdict
from typing import Protocol

import aiohttp
from protego import Protego
from yarl import URL

from native_host.errors import RobotsError
from native_host.web.replies import read_up_to

_AGENT = "Sidelight"
_LONGEST = 500 * 1024


class Cache(Protocol):
    def load(self, key: str) -> bytes | None: ...
    def store(self, key: str, data: bytes) -> None: ...


class Robots:
    def __init__(self) -> None:
        self._turns: dict[URL, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def require_allowed(self, url: URL, session: aiohttp.ClientSession, cache: Cache) -> None:
        """Pages of one site share one request. It uses a page's own session, so the page needs no second handshake."""
        address = url.origin() / "robots.txt"
        async with self._turns[address]:
            if (rules := cache.load(str(address))) is None:
                cache.store(str(address), rules := await _download(address, session))
        if rules and not await asyncio.to_thread(_allows, rules, url):
            raise RobotsError("The site's robots.txt asks programs not to read this page. Open it in the browser.")


def _allows(rules: bytes, url: URL) -> bool:
    return bool(Protego.parse(rules.decode("utf-8-sig", "replace")).can_fetch(str(url.with_fragment(None)), _AGENT))


async def _download(address: URL, session: aiohttp.ClientSession) -> bytes:
    try:
        async with session.get(address) as response:
            if response.status >= 500:
                raise RobotsError(f"The site answered {response.status} for its robots.txt, which means keep out.")
            rules = await read_up_to(response, _LONGEST)
            return rules[:_LONGEST] if response.status < 300 else b""
    except aiohttp.TooManyRedirects:
        return b""
