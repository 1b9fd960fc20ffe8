"""One HTTP request to a model server, with each way that it can fail named."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from native_host.errors import ModelServerError
from native_host.llm.messages import Endpoint
from native_host.llm.refusals import STOPPED, refusal
from native_host.web.session import open_session

# A server that reports no progress is silent for as long as it takes to load a model and read the prompt.
LONGEST_SILENCE = 600
PATIENT = aiohttp.ClientTimeout(connect=10, sock_read=LONGEST_SILENCE)


@asynccontextmanager
async def request(
    endpoint: Endpoint, path: str, body: dict[str, Any] | None, timeout: aiohttp.ClientTimeout
) -> AsyncIterator[aiohttp.ClientResponse]:
    """A reply of the wrong shape, met while it is read, is named too."""
    method, headers = "POST" if body else "GET", {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    try:
        # No proxy and no redirect: page text goes to the configured server and nowhere else.
        async with (
            open_session(timeout, use_proxy=False) as session,
            session.request(method, endpoint.url + path, json=body, headers=headers, allow_redirects=False) as response,
        ):
            if response.status != 200:
                raise refusal(endpoint, response.status, await response.text(errors="replace"))
            yield response
    except TimeoutError as error:
        raise ModelServerError(f"The model server at {endpoint.url} did not answer in time.") from error
    except aiohttp.ClientSSLError as error:
        raise ModelServerError(
            f"No secure connection to {endpoint.url} could be made. It must serve https, with a certificate for that "
            "name that your system trusts."
        ) from error
    except aiohttp.ClientError as error:
        # A tunnel with nothing at its far end accepts the connection, and then drops it.
        if endpoint.owned or (body and not isinstance(error, aiohttp.ClientConnectorError)):
            raise ModelServerError(STOPPED) from error
        raise ModelServerError(
            f"Cannot reach the model server at {endpoint.url}. Start it, or go back to the local model with "
            f"`sidelight config set {endpoint.setting}url`."
        ) from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelServerError(
            f"{endpoint.url} does not answer like an OpenAI-compatible server. Check {endpoint.setting}url."
        ) from error
