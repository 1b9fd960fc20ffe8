"""Settings: their schema, the checks on what the user typed, and the file that holds them."""

from native_host.settings.checking import checked, require_known
from native_host.settings.file import append, load, store
from native_host.settings.schema import (
    HEADER_LINE,
    FetchSettings,
    LibrarySettings,
    ModelSettings,
    SearchSettings,
    Settings,
    is_secret,
)

__all__ = [
    "HEADER_LINE",
    "FetchSettings",
    "LibrarySettings",
    "ModelSettings",
    "SearchSettings",
    "Settings",
    "append",
    "checked",
    "is_secret",
    "load",
    "require_known",
    "store",
]
