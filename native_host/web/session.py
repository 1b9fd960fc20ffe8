"""The HTTP session that every request goes through."""

import ssl

import aiohttp
import truststore

from native_host import __version__


def open_session(timeout: aiohttp.ClientTimeout, *, use_proxy: bool) -> aiohttp.ClientSession:
    # The system's trust store: Python from python.org on macOS ships with no certificates.
    connector = aiohttp.TCPConnector(ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    headers = {"User-Agent": f"Sidelight/{__version__}"}
    return aiohttp.ClientSession(connector=connector, timeout=timeout, headers=headers, trust_env=use_proxy)
