"""When a page says that it was published."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from email.utils import parsedate

from selectolax.lexbor import LexborHTMLParser, LexborNode

_META_NAMES = (
    "article:published_time og:published_time datepublished citation_publication_date citation_date "
    "dcterms.issued dc.date.issued pubdate publishdate publish-date publish_date dcterms.date dc.date date"
).split()
_JSON_LD_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_YEAR_FIRST = re.compile(r"\s*(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))(?!\d)")


def published_date(tree: LexborHTMLParser) -> str:
    return next(filter(None, map(iso_date, _claims(tree))), "")


def iso_date(text: str | None) -> str:
    """Empty for anything but a whole date that can be read in only one way."""
    with suppress(ValueError, OverflowError, IndexError):
        if match := _YEAR_FIRST.match(text or ""):
            return date(*map(int, filter(None, match.groups()))).isoformat()
        if parts := parsedate(text):
            return date(*parts[:3]).isoformat()
    return ""


def _claims(tree: LexborHTMLParser) -> Iterator[str | None]:
    metas: dict[str, str | None] = {}
    for node in tree.css("meta[content]"):
        for key in ("property", "name", "itemprop"):
            metas.setdefault((node.attributes.get(key) or "").lower(), node.attributes["content"])
    yield from map(metas.get, _META_NAMES)
    for script in tree.css('script[type="application/ld+json"]'):
        yield from _JSON_LD_DATE.findall(script.text())[:1]
    for node in tree.css('[itemprop="datePublished"], time[pubdate], time.published, time.dt-published')[:1]:
        yield node.attributes.get("datetime") or node.attributes.get("content") or node.text()
    # Any other <time> may date an event, a comment or an item of a list, unless it heads the page's one article.
    articles = tree.css("article")
    if len(articles) == 1:
        for node in [node for node in articles[0].css("time[datetime]") if not _is_in_prose(node)][:1]:
            yield node.attributes["datetime"]


def _is_in_prose(node: LexborNode) -> bool:
    return bool(node.parent and node.parent.tag in ("p", "li", "td") and len(node.parent.text().split()) > 12)
