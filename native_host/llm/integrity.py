"""Checksums of a model's files. Weights with changed bytes still load, and give nonsense."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from native_host import paths

_RECORD = "checksums.json"


def record(folder: Path) -> None:
    own = (file for file in folder.iterdir() if file.is_file() and file.suffix not in (".lock", ".part"))
    checksums = {file.name: sha256_of(file) for file in own if file.name != _RECORD}
    with suppress(OSError):  # the model is whole without them
        paths.write_private(folder / _RECORD, json.dumps(checksums))


def is_damaged(folder: Path) -> bool:
    """Reads every byte. With no record, nothing is known against it."""
    recorded = _recorded(folder).items()
    return any(not (folder / name).is_file() or sha256_of(folder / name) != checksum for name, checksum in recorded)


def discard(folder: Path) -> None:
    """Deletes the recorded files. What an unfinished download has left stays."""
    recorded = {*_recorded(folder), _RECORD}
    for file in sorted(folder.iterdir(), key=lambda file: file.name == _RECORD):
        if file.name in recorded:
            file.unlink()


def sha256_of(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _recorded(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / _RECORD).read_bytes()))
    return {}
