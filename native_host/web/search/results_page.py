"""Reads the results from any engine's page, as a browser tab shows it. It goes by structure, not by class names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from native_host.web.search.hits import Hit, is_page_address, tidy
from native_host.web.search.redirects import destination
from ocr.text import one_line

_HEADINGS = "h1, h2, h3, h4, [role=heading]"
_NEVER_RESULTS = "script, style, noscript, template, svg, nav, [role=navigation], [role=banner], [role=contentinfo]"
_ADVERT_LABEL = re.compile(r"ads?|advert(?:isement)?s?|sponsored(?: \w+)?|anzeigen?|gesponsert|sponsorisé|广告", re.I)
_ADVERT_LINK = re.compile(r"/(?:aclk|aclick|pagead|y\.js)\b")
_SHORTEST_PLAIN_TITLE, _SHORTEST_PLAIN_SNIPPET = 8, 30


@dataclass(frozen=True, slots=True)
class _Candidate:
    anchor: LexborNode
    url: str
    heading: str
    """Empty for a link that is no heading."""


def read_results(html: str, page_url: str) -> list[Hit]:
    """Empty for a page with no results, such as one that asks for consent or for proof of being human."""
    if not is_page_address(page_url):
        return []
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(f"{_NEVER_RESULTS}, [hidden], body > header, body > footer")):
        node.decompose()
    page = urlsplit(page_url)
    links = list(_candidates(tree, page_url))
    outside = [link for link in links if urlsplit(link.url).netloc != page.netloc]
    # Some engines hide where a link leads. Fetching it finds out.
    opaque = [link for link in links if (to := urlsplit(link.url)).query and to.path not in (page.path, "/")]
    for group in (outside, opaque):
        if hits := _hits([link for link in group if link.heading]):
            return hits
    plain = [link for link in outside if not _same_site(link.url, page_url)]
    hits = _hits([link for link in plain if len(_text(link.anchor)) >= _SHORTEST_PLAIN_TITLE])
    return [hit for hit in hits if len(hit.snippet) >= _SHORTEST_PLAIN_SNIPPET] if len(hits) > 1 else []


def _candidates(tree: LexborHTMLParser, page_url: str) -> Iterator[_Candidate]:
    in_heading = {anchor.mem_id for heading in tree.css(_HEADINGS) for anchor in heading.css("a")}
    for anchor in tree.css("a[href]"):
        try:
            url = urljoin(page_url, (anchor.attributes["href"] or "").strip())
        except ValueError:
            continue
        if not is_page_address(url):
            continue
        own = _same_site(url, page_url)
        if not (own and _ADVERT_LINK.search(urlsplit(url).path)):
            heading = anchor if anchor.mem_id in in_heading else anchor.css_first(_HEADINGS)
            yield _Candidate(anchor, (own and destination(url)) or url, _text(heading) if heading else "")


def _hits(links: Sequence[_Candidate]) -> list[Hit]:
    """A result is the largest element that holds its link and no other's."""
    urls_under: dict[int, set[str]] = {}
    for link in links:
        for node in _ancestors(link.anchor):
            urls_under.setdefault(node.mem_id, set()).add(link.url)
    hits = []
    for link in links:
        box = [node for node in _ancestors(link.anchor) if len(urls_under[node.mem_id]) == 1][-1]
        pieces = [one_line(node.text()) for node in box.traverse(include_text=True) if node.is_text_node]
        if not _is_advert(link, pieces):
            snippet = _text(box).partition(_text(link.anchor))[2]
            hits.append(Hit(link.url, link.heading or _text(link.anchor), snippet))
    return tidy(hits)


def _is_advert(link: _Candidate, pieces: Sequence[str]) -> bool:
    labels = [node.attributes.get("aria-label") or "" for node in _ancestors(link.anchor)]
    # A word of the query is often set in bold, and so stands alone too, but then within a longer text.
    opening = [piece for piece in pieces if piece][:3]
    return any(map(_ADVERT_LABEL.fullmatch, [*labels, *(each for each in opening if each not in link.heading)]))


def _ancestors(node: LexborNode | None) -> Iterator[LexborNode]:
    while node and node.tag != "body":
        yield node
        node = node.parent


def _text(node: LexborNode) -> str:
    parts = (
        each.text() if each.is_text_node else "" if each.tag in ("b", "em", "strong", "i", "mark") else " "
        for each in node.traverse(include_text=True)
    )
    return one_line("".join(parts))


def _same_site(url: str, page_url: str) -> bool:
    host, own = (f".{urlsplit(each).netloc}" for each in (url, page_url))
    return host.endswith(re.sub(r"^\.(?:www|html|lite|m)(?=\..+\.)", "", own))
