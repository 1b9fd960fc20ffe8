"""Lists and downloads files of a Hugging Face repository. The only module that knows the hub."""

import asyncio
import glob
import hashlib
import shutil
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp
from huggingface_hub import constants, hf_hub_url
from huggingface_hub.utils import get_token_to_send, parse_ratelimit_headers  # type: ignore[attr-defined]
from yarl import URL

from native_host import paths
from native_host.errors import FREE_SPACE, DownloadError, FileError, ModelUnavailableError
from native_host.llm.integrity import sha256_of
from native_host.web.addresses import is_loopback
from native_host.web.session import open_session

_REFUSALS = (401, 403, 404, 451)
_PASSING_FAILURES = (408, 429, 500, 502, 503, 504)
_TIMEOUT = aiohttp.ClientTimeout(connect=30, sock_read=90)
_ATTEMPTS = 3
_SECONDS_BETWEEN_ATTEMPTS, _LONGEST_WAIT = 1, 10


@dataclass(frozen=True, slots=True)
class HubFile:
    repository: str
    path: str
    size: int
    revision: str
    sha256: str | None


async def list_files(repository: str) -> list[HubFile]:
    entries = []
    url = f"{constants.ENDPOINT}/api/models/{repository}/tree/main?recursive=true"
    try:
        while url:
            async with _get(repository, url, {}) as response:
                entries += await response.json(content_type=None)
                url = str(response.links["next"]["url"]) if "next" in response.links else ""
        return [
            HubFile(repository, entry["path"], entry["size"], entry["oid"], (entry.get("lfs") or {}).get("oid"))
            for entry in entries
            if entry["type"] == "file"
        ]
    except (aiohttp.ClientError, TimeoutError) as error:
        raise DownloadError(f"Cannot reach the model hub ({error}). Check the connection and try again.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise DownloadError("The model hub sent no list of files. Check HF_ENDPOINT, and the connection.") from error


async def download(file: HubFile, target: Path) -> AsyncGenerator[int]:
    """Yields the bytes on disk so far. The hub library's own download starts over in each new process."""
    if target.exists() and await asyncio.to_thread(_is_intact, file, target):
        return
    partial = target.with_name(f"{target.name}.{hashlib.sha256(file.revision.encode()).hexdigest()[:12]}.part")
    with paths.naming(target):
        for outdated in set(target.parent.glob(f"{glob.escape(target.name)}.*.part")) - {partial}:
            outdated.unlink()
        partial.touch()
        _require_room(file.size - partial.stat().st_size, target)
        async with aclosing(_complete(file, partial)) as sizes:
            async for size in sizes:
                yield size
        if not await asyncio.to_thread(_is_intact, file, partial):
            partial.unlink()
            raise DownloadError(f"{target.name} arrived damaged and was discarded. Try again.")
        await asyncio.to_thread(paths.put_in_place, partial, target)


def _require_room(needed: int, target: Path) -> None:
    if needed > (free := shutil.disk_usage(target.parent).free):
        raise FileError(f"{target} needs {needed / 1e6:,.0f} MB more, and {free / 1e6:,.0f} MB is free. {FREE_SPACE}")


async def _complete(file: HubFile, partial: Path) -> AsyncGenerator[int]:
    """Goes on for as long as attempts get further."""
    furthest, fruitless = partial.stat().st_size, 0
    while furthest < file.size:
        if fruitless == _ATTEMPTS:
            raise DownloadError("The download was cut off. Try again: it resumes where it stopped.")
        await asyncio.sleep(_SECONDS_BETWEEN_ATTEMPTS * bool(fruitless))
        with suppress(aiohttp.ClientError, TimeoutError):
            async with aclosing(_append_rest(file, partial)) as sizes:
                async for size in sizes:
                    yield size
        size = partial.stat().st_size
        furthest, fruitless = (size, 0) if size > furthest else (furthest, fruitless + 1)


async def _append_rest(file: HubFile, partial: Path) -> AsyncGenerator[int]:
    rest = {"Range": f"bytes={partial.stat().st_size}-", "Accept-Encoding": "identity"}
    async with _get(file.repository, hf_hub_url(file.repository, file.path), rest) as response:
        reported = 0.0
        with partial.open("ab" if response.status == 206 else "wb") as output:
            async for chunk in response.content.iter_any():
                output.write(chunk)
                if output.tell() > file.size:
                    break
                if time.monotonic() - reported > 0.2:
                    reported = time.monotonic()
                    yield output.tell()


def _is_intact(file: HubFile, path: Path) -> bool:
    """The hub gives a SHA-256 only for large files."""
    return path.stat().st_size == file.size and (file.sha256 is None or sha256_of(path) == file.sha256)


@asynccontextmanager
async def _get(repository: str, url: str, headers: dict[str, str]) -> AsyncIterator[aiohttp.ClientResponse]:
    if constants.HF_HUB_OFFLINE:
        raise DownloadError(f"HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set. Unset it to fetch {repository}.")
    token = await asyncio.to_thread(get_token_to_send, None)  # it may renew a login

    async def with_token(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        # Only the hub sees it, wherever a redirect or a next page leads. A plain header would clash with a .netrc.
        if token and request.url.origin() == URL(constants.ENDPOINT).origin():
            request.headers["Authorization"] = f"Bearer {token}"
        return await send(request)

    async with open_session(_TIMEOUT, use_proxy=not is_loopback(url)) as session:
        for attempts_left in reversed(range(_ATTEMPTS)):
            async with session.get(url, headers=headers, middlewares=[with_token]) as response:
                if response.ok:
                    yield response
                    return
            wait = _seconds_to_wait(response)
            if response.status not in _PASSING_FAILURES or wait > _LONGEST_WAIT or not attempts_left:
                raise _failure(repository, response)
            await asyncio.sleep(wait)


def _seconds_to_wait(response: aiohttp.ClientResponse) -> int:
    if (limit := parse_ratelimit_headers(response.headers)) and not limit.remaining:
        return limit.reset_in_seconds
    asked = response.headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() else _SECONDS_BETWEEN_ATTEMPTS


def _failure(repository: str, response: aiohttp.ClientResponse) -> DownloadError | ModelUnavailableError:
    status, code = response.status, response.headers.get("X-Error-Code")
    if response.headers.get("X-Error-Message") == "Invalid credentials in Authorization header":
        return DownloadError("The hub does not accept your token. Correct HF_TOKEN, or run `hf auth logout`.")
    if status == 429 or code == "EgressLimitReached":
        minutes = _seconds_to_wait(response) // 60 + 1
        return DownloadError(f"The hub's limit on requests is reached. Try again in {minutes} min, or set HF_TOKEN.")
    if status == 416:
        return DownloadError(f"{repository} changed on the hub during the download. Try again.")
    if status not in _REFUSALS:
        return DownloadError(f"The hub failed to send {repository} (HTTP {status}). Try again later.")
    if code == "GatedRepo":
        remedy = "It is gated: accept its terms on the hub, and set HF_TOKEN."
    else:  # the hub answers 401 for a name that does not exist, too
        remedy = "Check the name; a private model needs HF_TOKEN."
    return ModelUnavailableError(f"The hub refused {repository} (HTTP {status}). {remedy}")
