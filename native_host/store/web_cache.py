"""Fetched pages and robots.txt files, kept for a while. Fetching works without it, so its failures stop nothing."""

import logging
import os
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from native_host import paths
from native_host.errors import as_reported
from native_host.store.checksums import if_intact, with_checksum


class WebCache:
    """A file for each entry, which appears whole or not at all. The oldest give way when the cache is full."""

    def __init__(self, scope: str, seconds: float, max_bytes: int) -> None:
        """Only a cache with the same `scope` finds an entry."""
        self._scope, self._seconds, self._max_bytes = scope, seconds, max_bytes

    def load(self, key: str) -> bytes | None:
        with suppress(OSError):
            if self._max_bytes and self._is_fresh((file := self._file(key)).stat().st_mtime):
                return if_intact(file.read_bytes())
        return None

    def store(self, key: str, data: bytes) -> None:
        if self._seconds and len(data) < self._max_bytes:
            try:
                with paths.naming(_folder()), suppress(FileNotFoundError):  # the cache was cleared meanwhile
                    self._write(key, with_checksum(data))
            except OSError as error:
                _warn_once(f"Fetched pages are not kept for next time. {as_reported(error)}")
        self._prune()

    def _write(self, key: str, data: bytes) -> None:
        paths.make_home()
        _folder().mkdir(exist_ok=True, mode=0o700)
        handle, name = tempfile.mkstemp(dir=_folder())  # for its owner alone
        try:
            with os.fdopen(handle, "wb") as draft:
                draft.write(data)
            Path(name).replace(self._file(key))
        finally:
            Path(name).unlink(missing_ok=True)

    def _prune(self) -> None:
        entries = []
        for file in _files():
            with suppress(OSError):  # another host may be pruning too
                entries.append((file.stat(), file))
        room = self._max_bytes
        for status, file in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            room -= status.st_size
            if room < 0 or not self._is_fresh(status.st_mtime):
                with suppress(OSError):
                    file.unlink()

    def _is_fresh(self, written: float) -> bool:
        return abs(time.time() - written) < self._seconds

    def _file(self, key: str) -> Path:
        return _folder() / sha256(ascii((self._scope, key)).encode()).hexdigest()


class MemoryCache:
    """For what must not reach the disk."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._entries: dict[str, tuple[float, bytes]] = {}

    def load(self, key: str) -> bytes | None:
        now = time.monotonic()
        self._entries = {key: entry for key, entry in self._entries.items() if entry[0] > now}
        return self._entries[key][1] if key in self._entries else None

    def store(self, key: str, data: bytes) -> None:
        self._entries[key] = (time.monotonic() + self._seconds, data)


def forget(addresses: Iterable[str]) -> None:
    """Deletes each entry that names one of them: a page's own, and those that link to it, which does no harm."""
    wanted = {address.encode().lower().rstrip(b"/") for address in addresses}  # however its link was spelled
    for file in _files() if wanted else ():
        with suppress(FileNotFoundError):
            data = file.read_bytes().lower()
            if any(address in data for address in wanted):
                file.unlink()


def clear() -> None:
    for file in _files():
        file.unlink(missing_ok=True)
    with suppress(OSError):  # another host may have stored a page since
        _folder().rmdir()


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)


def _files() -> list[Path]:
    with suppress(FileNotFoundError):  # another host may clear the cache at any moment
        return list(_folder().glob("*"))
    return []


def _folder() -> Path:
    return paths.home() / "web-cache"
