"""What a failure of SQLite means."""

import sqlite3
from pathlib import Path

from native_host.errors import FREE_SPACE, MAKE_WRITABLE

# SQLite's own messages may quote a damaged schema's bytes.
FAILURES = (sqlite3.Error, OSError, UnicodeDecodeError)


class NonsenseError(sqlite3.DatabaseError):
    """Damage that SQLite does not raise by itself."""


def is_damage(error: Exception) -> bool:
    """It may lie in a file that another process has set aside since."""
    return (
        isinstance(error, UnicodeDecodeError | NonsenseError)
        or _kind(error).startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_READONLY_DBMOVED"))
        or str(error) == "unsupported file format"  # a damaged header, which has no code of its own
    )


def explained(file: Path, error: Exception) -> str:
    kind, reason = _kind(error), getattr(error, "strerror", None) or error
    if is_damage(error):
        return f"{file} was damaged, and starts afresh."
    if kind.startswith("SQLITE_BUSY"):
        return f"Cannot use {file}: another program keeps it locked. Try again later."
    if kind.startswith(("SQLITE_FULL", "SQLITE_IOERR_WRITE")):
        return f"Cannot use {file}: {reason}. {FREE_SPACE}"
    if kind.startswith("SQLITE_READONLY"):
        return f"Cannot use {file}: it is read-only. {MAKE_WRITABLE}"
    return f"Cannot use {file}: {reason}. Check its permissions and the free disk space."


def _kind(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")
