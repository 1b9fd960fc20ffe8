"""What the web jobs yield, beside the events of an answer."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from native_host.block_links import links_in
from native_host.document import Document, Link
from native_host.jobs.events import AnswerEvent
from native_host.web.search.hits import Hit, Query, is_page_address, page_key

Author = Literal["user", "model", "rules"]
Chooser = Literal["retrieval", "model"]

_MOST_LINKS_REMEMBERED = 1000
_WORDS_THAT_FIND_A_PASSAGE = 8


@dataclass(frozen=True, slots=True)
class QueryProposed:
    """Ends the job with nothing sent. To go on, search again with the query that the user approves."""

    query: Query
    borrowed: tuple[str, ...]
    """Its words that the user did not type."""


@dataclass(frozen=True, slots=True)
class Searching:
    round: int
    query: Query
    author: Author


@dataclass(frozen=True, slots=True)
class Results:
    """In the engine's order, as soon as it has replied."""

    round: int
    backend: str
    hits: tuple[Hit, ...]
    failures: tuple[str, ...] = ()
    cached: bool = False


@dataclass(frozen=True, slots=True)
class SearchFailed:
    """A later round failed. The answer comes from the earlier ones."""

    round: int
    code: str
    message: str
    browser_url: str = ""


@dataclass(frozen=True, slots=True)
class Ranked:
    """The hits of all rounds that are still unread, best first."""

    round: int
    hits: tuple[Hit, ...]
    by: Chooser


@dataclass(frozen=True, slots=True)
class Fetch:
    """Each page is `fetching`, and then one of the others. `unneeded`: there was enough before it came."""

    url: str
    state: Literal["fetching", "read", "failed", "slow", "unneeded"]
    seconds: float = 0
    detail: str = ""
    key: str = ""
    """Of a page that was read: names it on the shelf, to ask about it."""


@dataclass(frozen=True, slots=True)
class Weighed:
    round: int
    enough: bool
    missing: tuple[str, ...]
    """The query's words that the best passage lacks."""


@dataclass(frozen=True, slots=True)
class Shortfall:
    """What the answer that follows had to do without."""

    message: str


@dataclass(frozen=True, slots=True)
class WebSource:
    url: str
    """The `source` of its passages."""
    title: str
    published: str = ""
    key: str = ""
    """Empty where only the engine's snippet was used."""

    def facts(self, title: str) -> str:
        """For a list of sources. `title` is its own, in the form that the list needs."""
        return ", ".join(filter(None, [title, self.published, "" if self.key else "snippet only"]))

    def link_to(self, sentence: str, page: int | None) -> str:
        """An address that a browser opens at the sentence."""
        address = self.url.partition("#")[0]
        if page:
            return f"{address}#page={page}"
        prose = max(re.split(r"\$[^$]*\$|[|\n]", sentence), key=len)  # formulas and cells are not as the page has them
        opening = " ".join(prose.split()[:_WORDS_THAT_FIND_A_PASSAGE])
        return f"{address}#:~:text={quote(opening, safe='').replace('-', '%2D')}" if opening and self.key else address


@dataclass(frozen=True, slots=True)
class Consulted:
    """What the pack that follows is chosen from."""

    sources: tuple[WebSource, ...]


@dataclass(frozen=True, slots=True)
class Picked:
    links: tuple[Link, ...]
    by: Chooser


@dataclass(frozen=True, slots=True)
class Trail:
    """A conversation's links. Each web job yields a new one, which the front end keeps and passes to the next."""

    question: str = ""
    seen: tuple[Link, ...] = ()
    """Newest first."""
    visited: tuple[str, ...] = ()
    picked: tuple[Link, ...] = ()

    @property
    def unread(self) -> list[Link]:
        visited = set(map(page_key, self.visited))
        return [link for link in self.seen if page_key(link.url) not in visited]

    def after(self, question: str, hits: Iterable[Hit] = (), documents: Iterable[Document] = ()) -> "Trail":
        """Also for a front end, to add the links of a page that the user has open."""
        documents = list(documents)
        links = [Link(hit.url, f"{hit.title}: {hit.snippet}".removesuffix(": ")) for hit in hits]
        links += [link for document in documents for link in (*document.links, *document.pdf_links)]
        # A list of links seldom counts as main content. These come last, since menus are among them.
        others = links_in(block for document in documents for block in document.blocks if not block.main)
        seen: dict[str, Link] = {}
        for link in (*links, *self.seen, *(Link(url, text) for url, text in others)):
            if is_page_address(url := link.url.partition("#")[0]):
                seen.setdefault(page_key(url), Link(url, link.text))
        visited = dict.fromkeys([*(document.source.partition("#")[0] for document in documents), *self.visited])
        most = _MOST_LINKS_REMEMBERED
        return Trail(question or self.question, tuple(seen.values())[:most], tuple(visited)[:most])


SearchEvent = QueryProposed | Searching | Results | SearchFailed | Ranked | Fetch | Weighed | Shortfall
WebEvent = SearchEvent | Consulted | Picked | Trail | AnswerEvent
