"""Makes every connection for a page, and only to addresses that it has checked."""

import asyncio
import socket
import threading
from concurrent.futures import Future

import aiohappyeyeballs
import python_socks
from python_socks import ProxyType
from python_socks.async_.asyncio import Proxy
from yarl import URL

from native_host.errors import FetchError, PrivateAddressError
from native_host.settings import FetchSettings
from native_host.web.addresses import literal_address, looks_public
from native_host.web.proxies import proxy_for

_PROXY_TYPES = {
    "http": ProxyType.HTTP,
    "socks4": ProxyType.SOCKS4,
    "socks4a": ProxyType.SOCKS4,
    "socks5": ProxyType.SOCKS5,
    "socks5h": ProxyType.SOCKS5,
}
_RESOLVING_PROXIES = ("socks4a", "socks5h")
_SOCKS_PORT = 1080


class Guard:
    """Serves one URL, with its redirects or with what its page loads."""

    def __init__(self, settings: FetchSettings, named: str = "") -> None:
        """`named` is the URL if the user typed or configured it; then its origin may be private."""
        self.settings = settings
        self._named = URL(named)
        # Each name is looked up once, so a typed public name cannot turn private between two redirects.
        self._resolved: dict[str, list[str]] = {}

    def is_named(self, url: URL) -> bool:
        named = self._named
        is_upgrade = (named.scheme, named.port, url.scheme, url.port) == ("http", 80, "https", 443)
        return url.raw_host == named.raw_host and (is_upgrade or (url.scheme, url.port) == (named.scheme, named.port))

    def exempts(self, url: URL) -> bool:
        return self.settings.allow_private or self.is_named(url)

    def proxy(self, url: URL) -> URL | None:
        return URL(proxy) if (proxy := proxy_for(str(url), self.settings)) else None

    async def check(self, url: URL) -> list[str]:
        """The addresses to connect to, or the bare name for a proxy that resolves names itself."""
        host, proxy, exempt = url.raw_host or "", self.proxy(url), self.exempts(url)
        if not exempt:
            _require_public(url, [host])
        if address := literal_address(host):
            return [str(address)]
        if proxy and (proxy.scheme in _RESOLVING_PROXIES or (proxy.scheme == "http" and exempt)):
            return [host]
        addresses = self._resolved.get(host) or self._resolved.setdefault(host, await _resolve(host))
        if not exempt:
            _require_public(url, addresses)
        return addresses

    async def connect(self, url: URL) -> socket.socket:
        addresses, port = await self.check(url), url.port or 0
        if proxy := self.proxy(url):
            return await _tunnel(proxy, min(addresses, key=lambda address: ":" in address), port)
        candidates = [
            (socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, port))
            for address in addresses
        ]
        return await aiohappyeyeballs.start_connection(candidates, happy_eyeballs_delay=0.25)


def _require_public(url: URL, hosts: list[str]) -> None:
    if not all(map(looks_public, hosts)):
        raise PrivateAddressError(
            f"{url.raw_host} is not a public address, and only those that you type may be private. "
            "`fetch.allow_private` allows it."
        )


async def _resolve(host: str) -> list[str]:
    found: Future[list[str]] = Future()
    found.set_running_or_notify_cancel()

    def look_up() -> None:
        try:
            entries = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            found.set_result(list(dict.fromkeys(str(address[0]) for *_, address in entries)))
        except Exception as error:
            found.set_exception(error)

    # A lookup that hangs cannot be cancelled, and Python waits for a pool's threads before it exits.
    threading.Thread(target=look_up, daemon=True).start()
    try:
        return await asyncio.wrap_future(found)
    except (socket.gaierror, UnicodeError) as error:
        raise FetchError(f"The name {host} was not found. Check the address and the connection.") from error


async def _tunnel(proxy: URL, host: str, port: int) -> socket.socket:
    if proxy.scheme not in _PROXY_TYPES or not proxy.raw_host:
        raise FetchError(f"The system's {proxy.scheme} proxy cannot be used. Set `fetch.proxy`.")
    kind, resolves = _PROXY_TYPES[proxy.scheme], proxy.scheme in _RESOLVING_PROXIES
    client = Proxy(kind, proxy.raw_host, proxy.port or _SOCKS_PORT, proxy.user, proxy.password, rdns=resolves)
    try:
        return await client.connect(host, port)
    except (python_socks.ProxyError, OSError) as error:
        reason = getattr(error, "strerror", None) or error
        raise FetchError(f"The proxy at {proxy.raw_host} made no connection: {reason}") from error
