"""What every back end is asked, and what it gives back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote_plus, urlsplit

from native_host.errors import SearchBlockedError
from native_host.settings import SearchSettings
from ocr.text import one_line

TimeRange = Literal["day", "week", "month", "year", "none"]

_LONGEST_TITLE, _LONGEST_SNIPPET, _LONGEST_URL = 200, 600, 2000
# Engines take these words as orders: `!g` or `g!` hands the query to another engine, `:fr` and `<3` change settings.
_ORDER = re.compile(r"(?<!\S)(?:[!:<\\]\S*|\S+!)(?!\S)")
_TRACKER = re.compile(r"(?:utm_\w+|(?:fb|g|d|y|ms)clk?id|srsltid|igshid|mc_[ce]id)=", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    time_range: TimeRange = "none"

    @property
    def inert_text(self) -> str:
        return _ORDER.sub(lambda word: f'"{word[0]}"', self.text)


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str
    snippet: str = ""
    published: str = ""
    """As YYYY-MM-DD, where the engine gives it."""


def tidy(hits: Iterable[Hit]) -> list[Hit]:
    """Those that lead to a web page, each page once, with their text made safe to show."""
    kept: dict[str, Hit] = {}
    for hit in hits:
        url = one_line(hit.url).partition("#")[0].replace(" ", "%20")
        if is_page_address(url):
            title, snippet = one_line(hit.title)[:_LONGEST_TITLE], one_line(hit.snippet)[:_LONGEST_SNIPPET]
            kept.setdefault(page_key(url), Hit(url, title or url, snippet, hit.published))
    return list(kept.values())


def page_key(url: str) -> str:
    """The same for addresses that differ only in scheme, `www.`, a final slash or tracking parameters."""
    address, _, query = url.partition("#")[0].partition("?")
    host, _, path = address.partition("://")[2].partition("/")
    fields = "&".join(field for field in query.split("&") if not _TRACKER.match(field))
    return f"{host.lower().removeprefix('www.')}/{path.rstrip('/')}?{fields}"


def is_page_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and len(url) <= _LONGEST_URL


def blocked(message: str, query: Query, search: SearchSettings) -> SearchBlockedError:
    return SearchBlockedError(message, query.text, search.browser_url.replace("%s", quote_plus(query.inert_text)))
