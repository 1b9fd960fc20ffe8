"""The one database of conversations and the library. docs/library.md describes its format."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from native_host import paths
from native_host.errors import DamagedStoreError, NewerStoreError, StoreError
from native_host.store.failures import FAILURES, NonsenseError, explained, is_damage
from native_host.store.migrations import MIGRATIONS

Result = TypeVar("Result")
_SECONDS_TO_WAIT_FOR_LOCK = 60  # a deletion from a full library holds it while the file is rewritten
_CREDIBLE_FORMATS = range(1000)
# One thread, so that a process's changes happen in the order in which they were asked for.
_THREAD = ThreadPoolExecutor(1, "database")


async def in_background(work: Callable[[], Result]) -> Result:
    """The work is finished even if its caller is cancelled."""
    return await asyncio.shield(asyncio.get_running_loop().run_in_executor(_THREAD, work))


@contextmanager
def reading() -> Iterator[sqlite3.Connection]:
    """Creates no file."""
    with _connection(create=False) as database:
        database.execute("BEGIN")
        yield database


@contextmanager
def writing(*, create: bool = True) -> Iterator[sqlite3.Connection]:
    with _connection(create=create) as database, database:
        database.execute("BEGIN IMMEDIATE")
        yield database


def scrub() -> None:
    """Rewrites the file. Even with `secure_delete`, a page keeps stale copies of rows that once moved out of it."""
    with _connection(create=False) as database:
        database.execute("VACUUM")


def check() -> None:
    """Reads the whole file, and sets it aside if it is damaged."""
    with reading() as database:
        if database.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise NonsenseError


def set_aside_files() -> list[Path]:
    return sorted(paths.home().glob(f"{paths.database_file().name}.damaged-*"))


def damage_notice() -> str:
    """Empty if no file was ever set aside."""
    aside = set_aside_files()
    return (
        f"The history and library were damaged, and start afresh. The old file is kept as {aside[-1]}." if aside else ""
    )


@contextmanager
def _connection(*, create: bool) -> Iterator[sqlite3.Connection]:
    file, inode = paths.database_file(), None
    try:
        if create and not file.exists():
            paths.make_home()
            file.touch(0o600)
        inode = file.stat().st_ino if file.exists() else None
        # The rollback journal goes with each commit, where a write-ahead log would keep deleted text.
        name = ":memory:" if inode is None else file
        with closing(sqlite3.connect(name, _SECONDS_TO_WAIT_FOR_LOCK, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = partial(str, encoding="utf-8", errors="replace")  # a bad byte costs one letter
            database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            _migrate(database)
            yield database
    except FAILURES as error:
        if is_damage(error):
            _set_aside(file, inode)
        raise StoreError(explained(file, error)) from error


def _migrate(database: sqlite3.Connection) -> None:
    if (version := _version(database)) == len(MIGRATIONS):
        return
    if not version:
        database.execute("PRAGMA auto_vacuum = FULL")
    with database:
        database.execute("BEGIN IMMEDIATE")
        for statements in MIGRATIONS[_version(database) :]:  # another process may have been first
            for statement in statements:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(database: sqlite3.Connection) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version not in _CREDIBLE_FORMATS:
        raise NonsenseError
    if version > len(MIGRATIONS):
        raise NewerStoreError(
            f"{paths.database_file()} was written by a newer Sidelight (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}), and is left as it is. Upgrade Sidelight to use your history and library."
        )
    return version


def _set_aside(file: Path, inode: int | None) -> None:
    from filelock import FileLock  # slow to load, and rarely needed

    try:
        with FileLock(paths.home() / "history.lock"), suppress(FileNotFoundError):
            if file.stat().st_ino == inode:  # or another process was first, and has begun a new file
                file.rename(f"{file}.damaged-{time.time_ns()}")
    except OSError as error:
        raise StoreError(f"{file} is damaged, and cannot be set aside: {error.strerror}. Move it yourself.") from error
    raise DamagedStoreError(damage_notice())
