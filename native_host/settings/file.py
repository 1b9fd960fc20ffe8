"""Reads and changes `settings.toml`."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager

import tomlkit
from pydantic import ValidationError
from tomlkit.exceptions import TOMLKitError

from native_host import paths
from native_host.errors import SettingsError
from native_host.settings.checking import checked, faults, require_known
from native_host.settings.schema import Settings

_MOST_FAULTS_TOLD = 3


def load() -> Settings:
    """Any fault refuses the whole file: a default in place of a mistyped line could keep or send what is private."""
    try:
        return Settings.model_validate(_read().unwrap())
    except ValidationError as error:
        (key, reason), *others = list(dict(faults(error)).items())[:_MOST_FAULTS_TOLD]
        more = "".join(f" Nor {key}: {reason}" for key, reason in others)
        raise SettingsError(
            f"Cannot use {key} in {paths.settings_file()}: {reason}{more} "
            f"Correct the file, or drop what is wrong with `sidelight config set {key}`."
        ) from error


def store(key: str, value: str | None) -> None:
    """Sets one key, or with None takes it out, even a mistyped one. The rest of the file stays as it is."""
    if value is not None:
        stored = checked(key, value)
        with _editing() as document:
            _put(document, key, stored)
        return
    with _editing() as document:
        section, _, name = key.partition(".")
        if name and isinstance(table := document.get(section), dict) and name in table:
            del table[name]
        elif key in document and not (key in Settings.model_fields and isinstance(document[key], dict)):
            del document[key]
        else:
            require_known(key)


def append(key: str, item: str) -> None:
    """Adds to a list, without losing what another process adds meanwhile."""
    with _editing() as document:
        _put(document, key, list(dict.fromkeys([*load().flat()[key], *checked(key, item)])))


def _put(document: tomlkit.TOMLDocument, key: str, value: object) -> None:
    section, name = key.split(".")
    if not isinstance(table := document.setdefault(section, tomlkit.table()), dict):
        raise SettingsError(f"In {paths.settings_file()}, {section} must be a heading: [{section}].")
    table[name] = value


@contextmanager
def _editing() -> Iterator[tomlkit.TOMLDocument]:
    from filelock import FileLock  # slow to load, and most runs only read

    paths.make_home()
    with paths.naming(paths.settings_file()), FileLock(paths.home() / "settings.lock"):
        yield (document := _read())
        paths.write_private(paths.settings_file(), tomlkit.dumps(document))


def _read() -> tomlkit.TOMLDocument:
    file = paths.settings_file()
    try:
        data = file.read_bytes()
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # Notepad's "Unicode"
        return tomlkit.parse(data.decode("utf-16" if is_wide else "utf-8-sig").replace("\r\n", "\n"))
    except FileNotFoundError:
        return tomlkit.document()
    except UnicodeError as error:
        raise SettingsError(f"{file} is in an unknown encoding. Save it as UTF-8.") from error
    except TOMLKitError as error:
        raise SettingsError(
            f"{file} is not valid TOML: {str(error).rstrip('.')}. Correct it in a text editor. "
            "Text goes in quotes, and a Windows path in single quotes."
        ) from error
