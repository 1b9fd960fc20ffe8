"""Lists and downloads files of a Hugging Face repository. The only module that knows the hub."""

import asyncio
import hashlib
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
from huggingface_hub import constants, get_token, hf_hub_url

from native_host.errors import DownloadError, ModelUnavailableError
from native_host.web.addresses import is_loopback
from native_host.web.session import open_session

_REFUSALS = (401, 403, 404, 451)
_TIMEOUT = aiohttp.ClientTimeout(connect=30, sock_read=90)
_ATTEMPTS = 3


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
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise DownloadError(f"Cannot reach the model hub ({error}). Check the connection and try again.") from error


async def download(file: HubFile, target: Path) -> AsyncGenerator[int]:
    """Yields the bytes on disk so far. The hub library's own download starts over in each new process."""
    if target.exists():
        return
    partial = target.with_name(f"{target.name}.{hashlib.sha256(file.revision.encode()).hexdigest()[:12]}.part")
    partial.touch()
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            if partial.stat().st_size < file.size:
                async for size in _append_rest(file, partial):
                    yield size
            break
        except (aiohttp.ClientError, TimeoutError) as error:
            if not attempts_left:
                raise DownloadError("The download was cut off. Try again: it resumes where it stopped.") from error
    if not await asyncio.to_thread(_is_intact, file, partial):
        partial.unlink()
        raise DownloadError(f"{target.name} arrived damaged and was discarded. Try again.")
    partial.replace(target)


async def _append_rest(file: HubFile, partial: Path) -> AsyncGenerator[int]:
    rest = {"Range": f"bytes={partial.stat().st_size}-", "Accept-Encoding": "identity"}
    async with _get(file.repository, hf_hub_url(file.repository, file.path), rest) as response:
        reported = 0.0
        with partial.open("ab" if response.status == 206 else "wb") as output:
            async for chunk in response.content.iter_any():
                output.write(chunk)
                if time.monotonic() - reported > 0.2:
                    reported = time.monotonic()
                    yield output.tell()


def _is_intact(file: HubFile, path: Path) -> bool:
    if path.stat().st_size != file.size:
        return False
    with path.open("rb") as content:
        return file.sha256 is None or hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


@asynccontextmanager
async def _get(repository: str, url: str, headers: dict[str, str]) -> AsyncIterator[aiohttp.ClientResponse]:
    if token := get_token():
        headers = headers | {"Authorization": f"Bearer {token}"}
    session = open_session(_TIMEOUT, use_proxy=not is_loopback(url))
    async with session, session.get(url, headers=headers) as response:
        if response.status in _REFUSALS:
            raise ModelUnavailableError(f"The hub refused {repository} (HTTP {response.status}).")
        if not response.ok:
            raise DownloadError(f"The hub failed to send {repository} (HTTP {response.status}). Try again later.")
        yield response
