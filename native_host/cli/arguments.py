"""Does for the arguments what a Windows shell leaves to the program."""

import glob
import os
import sys
from collections.abc import Iterator, Sequence

_TAKE_MANY_SOURCES = ("read", "ocr", "chat")


def expanded(arguments: Sequence[str]) -> list[str]:
    """typer's own way would put variables' values and file names into questions and passwords too."""
    return list(_on_windows(arguments) if sys.platform == "win32" else arguments)


def _on_windows(arguments: Sequence[str]) -> Iterator[str]:
    for before, word in zip(("", *arguments), arguments, strict=False):
        if before == "--password":
            yield word
            continue
        path = os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word  # noqa: PTH111 (keeps the rest)
        is_pattern = arguments[0] in _TAKE_MANY_SOURCES and ("*" in word or "?" in word)
        matches = glob.glob(path.replace("[", "[[]"), recursive=True) if is_pattern else []  # noqa: PTH207 (absolute)
        yield from sorted(matches) or [path]
