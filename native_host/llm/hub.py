"""Lists and downloads files of a Hugging Face repository. The only module that knows the hub."""

import asyncio
import hashlib
import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from pathlib import Path

import aiohttp
from huggingface_hub import HfApi, RepoFile, constants, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils._headers import build_hf_headers

from native_host.errors import DownloadError, ModelUnavailableError, SidelightError
from native_host.web.addresses import is_loopback
from native_host.web.session import open_session

constants.HF_HUB_DISABLE_TELEMETRY = True
_REFUSALS = (401, 403, 404, 451)
_TIMEOUT = aiohttp.ClientTimeout(connect=30, sock_read=120)
_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class HubFile:
    repository: str
    path: str
    size: int
    revision: str
    sha256: str | None


def list_files(repository: str) -> list[HubFile]:
    try:
        return [
            HubFile(repository, file.path, file.size, file.blob_id, file.lfs.sha256 if file.lfs else None)
            for file in HfApi().list_repo_tree(repository, recursive=True)
            if isinstance(file, RepoFile)
        ]
    except HfHubHTTPError as error:
        raise _http_failure(repository, error.response.status_code) from error
    except Exception as error:  # the hub library passes on its HTTP client's errors, and changes client now and then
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
    url = hf_hub_url(file.repository, file.path)
    headers = build_hf_headers() | {"Range": f"bytes={partial.stat().st_size}-", "Accept-Encoding": "identity"}
    session = open_session(_TIMEOUT, use_proxy=not is_loopback(url))
    async with session, session.get(url, headers=headers) as response:
        if not response.ok:
            raise _http_failure(file.repository, response.status)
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


def _http_failure(repository: str, status: int) -> SidelightError:
    if status in _REFUSALS:
        return ModelUnavailableError(f"The hub refused {repository} (HTTP {status}).")
    return DownloadError(f"The hub failed to send {repository} (HTTP {status}). Try again later.")
