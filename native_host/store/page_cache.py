"""Finished pages of PDFs and pictures, in SQLite. Reading works without it, so its failures stop nothing."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import ocr
from native_host import paths
from native_host.store.checksums import if_intact, with_checksum
from native_host.store.failures import FAILURES, explained, is_damage

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS documents (key TEXT PRIMARY KEY, used REAL NOT NULL);
CREATE TABLE IF NOT EXISTS parts (
    key TEXT REFERENCES documents ON DELETE CASCADE, number INTEGER, data BLOB NOT NULL, PRIMARY KEY (key, number)
);
"""
_OPTIONS = "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = OFF"
_SIZE = (
    "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)
_DROP_OLDEST = "DELETE FROM documents WHERE key = (SELECT key FROM documents ORDER BY used LIMIT 1)"


class PageCache:
    """One document's numbered parts. The documents used longest ago give way when the cache is full."""

    def __init__(self, key: str, max_bytes: int) -> None:
        """`key` begins with the file's fingerprint and a space."""
        self.fingerprint = key.partition(" ")[0]
        self._key = f"{_reader_version()} {key}"
        self._max_bytes = max_bytes
        self._was_cached = False
        self.trouble = ""
        """Why some pages were not kept, for the user."""

    def load(self) -> dict[int, bytes]:
        parts: dict[int, bytes] = {}
        if self._max_bytes and paths.cache_file().exists():
            with suppress(*FAILURES), _database(create=False) as database:
                rows = database.execute("SELECT number, data FROM parts WHERE key = ?", [self._key]).fetchall()
                parts = {number: data for number, stored in rows if (data := if_intact(stored)) is not None}
                self._was_cached = bool(rows)
                database.execute("PRAGMA busy_timeout = 0")  # noting its use is not worth a wait
                self._touch(database)
        return parts

    def store(self, parts: dict[int, bytes]) -> None:
        """Once the document has been deleted or has given way, a reading still under way does not bring it back."""
        if not self._max_bytes:
            return
        try:
            self._store(parts)
        except FAILURES as error:
            self.trouble = f"Not all pages were kept for next time. {explained(paths.cache_file(), error)}"

    def _store(self, parts: dict[int, bytes]) -> None:
        with _database() as database:
            if not self._touch(database):
                if self._was_cached:
                    return
                database.execute("INSERT INTO documents VALUES (?, ?)", [self._key, time.time()])
            rows = [(self._key, number, with_checksum(data)) for number, data in parts.items()]
            database.executemany("REPLACE INTO parts VALUES (?, ?, ?)", rows)
            while database.execute(_SIZE).fetchone()[0] > self._max_bytes and database.execute(_DROP_OLDEST).rowcount:
                pass
        self._was_cached = True

    def _touch(self, database: sqlite3.Connection) -> bool:
        return bool(database.execute("UPDATE documents SET used = ? WHERE key = ?", [time.time(), self._key]).rowcount)


def forget(fingerprints: Iterable[str]) -> None:
    """Leaves no trace of these files' pages."""
    if wanted := [f" {each} " for each in set(fingerprints) if each]:
        _delete(wanted)


def clear() -> None:
    _delete([""])


def _delete(parts_of_keys: list[str]) -> None:
    """The file stays if it can: another process may be writing to it."""
    _damaged_file().unlink(missing_ok=True)
    if not paths.cache_file().exists():
        return
    try:
        with _database() as database:
            database.executemany("DELETE FROM documents WHERE instr(key, ?)", zip(parts_of_keys))
            database.commit()
            database.execute("VACUUM")  # pages that gave way earlier may have left traces too
    except FAILURES:
        for file in paths.home().glob(f"{paths.cache_file().name}*"):
            file.unlink(missing_ok=True)


@contextmanager
def _database(*, create: bool = True) -> Iterator[sqlite3.Connection]:
    if create:
        paths.make_home()
        paths.cache_file().touch(0o600)
    try:
        with closing(sqlite3.connect(paths.cache_file())) as database, database:
            database.executescript(_OPTIONS)
            if create:
                database.executescript(_SCHEMA)
            yield database
    except FAILURES as error:
        if is_damage(error):
            with suppress(OSError):
                paths.cache_file().replace(_damaged_file())
        raise


def _damaged_file() -> Path:
    return Path(f"{paths.cache_file()}.damaged")


@cache
def _reader_version() -> str:
    """Any change to the reader retires what the old one read."""
    files = (file for pattern in ("*.py", "*.json") for file in sorted(Path(ocr.__file__).parent.rglob(pattern)))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
