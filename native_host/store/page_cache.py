"""Finished pages of PDFs and pictures, in SQLite. Reading works without it, so its failures stop nothing."""

import logging
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import ocr
from native_host import paths

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS documents (key TEXT PRIMARY KEY, used REAL NOT NULL);
CREATE TABLE IF NOT EXISTS parts (
    key TEXT REFERENCES documents ON DELETE CASCADE, number INTEGER, data BLOB NOT NULL, PRIMARY KEY (key, number)
);
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
PRAGMA synchronous = OFF;
"""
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

    def load(self) -> dict[int, bytes]:
        parts: dict[int, bytes] = {}
        if self._max_bytes and paths.cache_file().exists():
            with _tolerating_failure(), _database() as database:
                parts = dict(database.execute("SELECT number, data FROM parts WHERE key = ?", [self._key]))
                self._was_cached = self._touch(database)
        return parts

    def store(self, parts: dict[int, bytes]) -> None:
        """Once the document has been deleted or has given way, a reading still under way does not bring it back."""
        if not self._max_bytes:
            return
        with _tolerating_failure(), _database() as database:
            if not self._touch(database):
                if self._was_cached:
                    return
                database.execute("INSERT INTO documents VALUES (?, ?)", [self._key, time.time()])
            database.executemany("REPLACE INTO parts VALUES (?, ?, ?)", [(self._key, *part) for part in parts.items()])
            while database.execute(_SIZE).fetchone()[0] > self._max_bytes and database.execute(_DROP_OLDEST).rowcount:
                pass
            self._was_cached = True

    def _touch(self, database: sqlite3.Connection) -> bool:
        return bool(database.execute("UPDATE documents SET used = ? WHERE key = ?", [time.time(), self._key]).rowcount)


def forget(fingerprints: Iterable[str]) -> None:
    """Leaves no trace of these files' pages."""
    if wanted := [(f" {each} ",) for each in set(fingerprints) if each]:
        _damaged_file().unlink(missing_ok=True)
    if wanted and paths.cache_file().exists():
        try:
            with _database() as database:
                if database.executemany("DELETE FROM documents WHERE instr(key, ?)", wanted).rowcount:
                    database.commit()
                    database.execute("VACUUM")
        except sqlite3.Error:
            clear()


def clear() -> None:
    for file in paths.home().glob(f"{paths.cache_file().name}*"):
        file.unlink()


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    paths.home().mkdir(parents=True, exist_ok=True, mode=0o700)
    paths.cache_file().touch(0o600)
    with closing(sqlite3.connect(paths.cache_file())) as database, database:
        database.executescript(_SCHEMA)
        yield database


@contextmanager
def _tolerating_failure() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        logging.getLogger(__name__).warning("The cache %s cannot be used: %s", paths.cache_file(), error)
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            with suppress(OSError):
                paths.cache_file().replace(_damaged_file())


def _damaged_file() -> Path:
    return Path(f"{paths.cache_file()}.damaged")


@cache
def _reader_version() -> str:
    """Any change to the reader retires what the old one read."""
    files = (file for pattern in ("*.py", "*.json") for file in sorted(Path(ocr.__file__).parent.rglob(pattern)))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
