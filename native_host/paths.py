"""Where Sidelight keeps things. Standard library only: the installer uses it before anything is installed."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
SAMPLE = _PACKAGE / "sample.md"


def home() -> Path:
    if moved := os.environ.get("SIDELIGHT_HOME"):
        return Path(moved).expanduser().absolute()
    if sys.platform == "win32":
        return Path(os.environ["LOCALAPPDATA"], "Sidelight")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Sidelight"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "sidelight")


def make_home() -> None:
    """For its owner alone, which it would not be if made as another folder's parent."""
    home().mkdir(parents=True, exist_ok=True, mode=0o700)


def settings_file() -> Path:
    return home() / "settings.toml"


def models_dir() -> Path:
    return home() / "models"


def cache_file() -> Path:
    return home() / "cache.sqlite3"


def database_file() -> Path:
    return home() / "history.sqlite3"


def extension_dir() -> Path:
    """The folder that the user loads in the browser; upgrades refill it in place."""
    return home() / "chrome-extension"


def bundled_extension_dir() -> Path:
    in_wheel = _PACKAGE / "chrome_extension"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "chrome_extension"


def environment_dir() -> Path:
    return home() / "environment"


def program_in(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if sys.platform == "win32" else environment / "bin" / name


def command_link() -> Path:
    return Path.home() / ".local/bin/sidelight"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Has a failure name the file that was meant. A full disk's names none, and others a draft or a lock."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


def write_private(path: Path, text: str) -> None:
    """Replaces the file in one step, readable by its owner alone. A link stays a link."""
    with naming(path):
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.touch(0o600)
            draft.write_text(text, "utf-8")
            put_in_place(draft, path)


def put_in_place(draft: Path, path: Path) -> None:
    """The bytes reach the disk before the name does, or a power cut could leave an empty file."""
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
    for _ in range(40 if sys.platform == "win32" else 0):
        try:
            draft.replace(path)
            return
        except PermissionError:  # Windows refuses while a reader or a virus scanner has either file open
            time.sleep(0.05)
    draft.replace(path)
