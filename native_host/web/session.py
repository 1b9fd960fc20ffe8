"""The HTTP session for models and the hub. Pages and search services have `web_session`."""

import ssl

import aiohttp
import truststore

from native_host import __version__

USER_AGENT = f"Sidelight/{__version__}"


def tls_context() -> ssl.SSLContext:
    # The system's trust store: Python from python.org on macOS ships with no certificates.
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def open_session(timeout: aiohttp.ClientTimeout, *, use_proxy: bool) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(ssl=tls_context())
    headers = {"User-Agent": USER_AGENT}
    # The hub redirects to signed addresses, which must be asked for exactly as they were given.
    return aiohttp.ClientSession(
        connector=connector, timeout=timeout, headers=headers, trust_env=use_proxy, requote_redirect_url=False
    )
