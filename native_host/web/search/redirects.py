"""Engines send their links through themselves, to count clicks. This finds where such a link ends."""

import base64
import re
from urllib.parse import parse_qsl, unquote, urlsplit

from native_host.web.search.hits import is_page_address

_IN_PATH = re.compile(r"/\w+=(https?%3a[^/]+)", re.IGNORECASE)
_IN_BASE64 = re.compile(r"\w{0,2}(aHR0c[\w-]+)=*", re.ASCII)  # "aHR0c" is how "http" begins


def destination(link: str) -> str:
    """The address that one of an engine's own links carries; empty if it carries none."""
    parts = urlsplit(link)
    values = [value for _, value in parse_qsl(parts.query)]
    carried = [*values, *map(unquote, _IN_PATH.findall(parts.path)), *map(_decoded, values)]
    return next(filter(is_page_address, carried), "")


def _decoded(value: str) -> str:
    try:
        return base64.urlsafe_b64decode(found[1] + "==").decode() if (found := _IN_BASE64.fullmatch(value)) else ""
    except ValueError:
        return ""
