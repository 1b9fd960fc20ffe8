"""The names under which a source is stored or saved, and the sites that it belongs to."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from ocr.text import clean

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
_ORIGIN = re.compile(r"^(https?://[^/?]+)/?", re.IGNORECASE)
# A browser shows a site's own content under these too.
_WRAPPER = re.compile(r"^(?:blob|view-source|filesystem):", re.IGNORECASE)
_WINDOWS_DEVICE = re.compile(r"^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))", re.IGNORECASE)
_LONGEST_STEM = 60  # at four bytes each, under the 255 that file systems allow


def safe_stem(name: str, filler: str = "_") -> str:
    """A file name, less its suffix, that every system takes and is neither hidden nor an option. May be empty."""
    kept = (each if each in " .()-_" or unicodedata.category(each)[0] in "LMN" else filler for each in name)
    return _WINDOWS_DEVICE.sub(r"\g<0>_", "".join(kept)[:_LONGEST_STEM].strip(" .-"))


def address_of(name: str) -> str:
    """A URL without its fragment and login, and with its site as a browser spells it; or a file's absolute path."""
    with suppress(OSError, ValueError):
        if "://" not in name and Path(name).is_file():
            return clean(str(Path(name).resolve()))
    if _SCHEME.match(name):
        name = _ORIGIN.sub(lambda origin: f"{origin[1].lower()}/", _LOGIN.sub("", name.partition("#")[0], count=1))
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
