"""Which proxy a request takes."""

from urllib.request import getproxies, proxy_bypass

from yarl import URL

from native_host.settings import FetchSettings
from native_host.web.addresses import is_loopback_host


def proxy_for(url: str, settings: FetchSettings) -> str | None:
    """`fetch.proxy`, or else the system's. This machine is always reached directly."""
    target = URL(url)
    host = target.raw_host or ""
    if is_loopback_host(host):
        return None
    if settings.proxy:
        return settings.proxy
    proxies = getproxies()
    proxy = proxies.get(target.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
