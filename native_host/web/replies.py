"""Takes an HTTP reply within limits, and names what went wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp

from native_host.errors import FetchError, FetchTimeoutError, TooLargeError


async def read_up_to(response: aiohttp.ClientResponse, limit: int) -> bytes:
    """Stops soon after `limit` bytes, counted after decompression."""
    data = bytearray()
    while len(data) <= limit and (chunk := await response.content.read(2**16)):
        data += chunk
    return bytes(data)


async def read_whole(response: aiohttp.ClientResponse, limit: int) -> bytes:
    check_limit(response.content_length or 0, limit)
    data = await read_up_to(response, limit)
    check_limit(len(data), limit)
    return data


def check_limit(size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"The source is over {limit / 2**20:g} MB, the most that Sidelight fetches of it.")


def require_success(status: int, reason: str | None = "") -> None:
    if status >= 300:
        raise FetchError(f"The site answered {status} {reason or ''}".strip() + ". Try it in the browser.")


@contextmanager
def naming_failures(who: str = "The site") -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise FetchTimeoutError(f"{who} did not answer in time.") from error
    except aiohttp.TooManyRedirects as error:
        raise FetchError(f"{who} redirects more often than `fetch.max_redirects` allows.") from error
    except aiohttp.NonHttpUrlClientError as error:
        raise FetchError(f"{who} leads to an address that is not http or https.") from error
    except aiohttp.ClientHttpProxyError as error:  # its own text holds the proxy's password
        raise FetchError(f"The proxy answered {error.status} {error.message}.") from error
    except aiohttp.ClientResponseError as error:
        raise FetchError(f"{who} sent a reply that cannot be read: {error.message}") from error
    except aiohttp.ClientPayloadError as error:
        raise FetchError(f"{who} sent a reply that is cut off or wrongly compressed.") from error
    except aiohttp.InvalidURL as error:
        raise FetchError("The address, or one that it redirects to, is not valid.") from error
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise FetchError(f"{who} could not be reached: {error}") from error
