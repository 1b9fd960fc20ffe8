"""Fetches a URL that the user typed."""

import aiohttp

from native_host.errors import FetchError
from native_host.source import Source, check_size
from native_host.web.addresses import is_loopback
from native_host.web.session import open_session

_TIMEOUT = aiohttp.ClientTimeout(total=600, connect=15, sock_read=30)


async def fetch(url: str) -> Source:
    data = bytearray()
    try:
        async with open_session(_TIMEOUT, use_proxy=not is_loopback(url)) as session, session.get(url) as response:
            if not response.ok:
                raise FetchError(f"The site answered {response.status} {response.reason}. Try it in the browser.")
            async for chunk in response.content.iter_any():
                data += chunk
                check_size(len(data))
            return Source(url, bytes(data), response.content_type, response.charset, base_url=str(response.url))
    except TimeoutError as error:
        raise FetchError("The site did not answer in time.") from error
    except (aiohttp.ClientError, ValueError) as error:
        raise FetchError(f"Could not fetch the address: {error}") from error
