"""The name under which a source is stored, and the sites that it belongs to."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from ocr.text import clean

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
# A browser shows a site's own content under these too.
_WRAPPER = re.compile(r"^(?:blob|view-source|filesystem):", re.IGNORECASE)


def address_of(name: str) -> str:
    """A URL without its fragment and login, or a file's absolute path."""
    if _SCHEME.match(name):
        return clean(_LOGIN.sub("", name.partition("#")[0], count=1))
    with suppress(OSError, ValueError):
        name = str(Path(name).resolve()) if Path(name).is_file() else name
    return clean(name)


def host_of(address: str) -> str:
    """In lower-case ASCII. Empty if there is none."""
    with suppress(ValueError):
        host = (urlsplit(_WRAPPER.sub("", address)).hostname or "").strip(".")
        return host if host.isascii() else host.encode("idna").decode()
    return ""


def site_named(name: str) -> str:
    """The host in what a user typed: `example.org`, `*.example.org` or a whole URL."""
    host = host_of(name if "://" in name else f"//{name}").removeprefix("*.")
    if not re.fullmatch(r"[\w.:-]+", host):
        raise ValueError(f"{name} is not a site's name, such as example.org")
    return host


def is_on(address: str, sites: Iterable[str]) -> bool:
    """Subdomains count."""
    host = f".{host_of(address)}"
    return any(host.endswith(f".{site}") for site in sites)
