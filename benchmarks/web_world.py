"""A folder of texts as a small web on loopback: several sites, and an engine that answers as SearXNG does.

The engine ranks whole pages by BM25, with noise, and knows nothing of the answers. All chance is seeded by the address
or the query, so every method meets the same web.
"""

import contextlib
import math
import random
import time
from collections import Counter
from dataclasses import dataclass
from html import escape
from urllib.parse import parse_qs, quote, urlsplit

from native_host.retrieval.sentences import split_sentences
from native_host.retrieval.words import terms
from tests.support.engines import searxng_reply
from tests.support.servers import Server

SITES = 8
# Medians, in seconds, of log-normal delays.
ENGINE_SECONDS, PAGE_SECONDS, MISSING_SECONDS, SPREAD = 0.6, 0.4, 0.1, 0.5
SLOW_SHARE, SLOW_SECONDS = 0.1, (3, 5)
DEAD_SHARE = 0.2
"""Of the pages, those that the engine also lists at an address where they no longer are."""
RANK_NOISE, RESULTS, SNIPPET_CHARS = 0.2, 10, 200


def delay(seed, median):
    return median * random.Random(f"delay {seed}").lognormvariate(0, SPREAD)


class Page:
    def __init__(self, file):
        self.path = f"/{quote(file.stem)}"
        self.title, *self.paragraphs = filter(str.strip, file.read_text("utf-8").splitlines())
        self.sentences = [(each, set(terms(each))) for line in self.paragraphs for each in split_sentences(line)]
        self.counts = Counter(terms(" ".join([self.title] * 3 + self.paragraphs)))
        chance = random.Random(file.stem)
        self.site, self.dead_site = chance.sample(range(SITES), 2)
        self.has_moved, is_slow = chance.random() < DEAD_SHARE, chance.random() < SLOW_SHARE
        self.seconds = chance.uniform(*SLOW_SECONDS) if is_slow else delay(file.stem, PAGE_SECONDS)

    @property
    def html(self):
        title, body = escape(self.title), "".join(f"<p>{escape(each)}</p>" for each in self.paragraphs)
        return (
            f'<!doctype html><title>{title}</title><nav><a href="/">Home</a> <a href="/about">About</a></nav>'
            f"<article><h1>{title}</h1>{body}</article><footer>All rights reserved.</footer>"
        )

    def snippet(self, wanted):
        """From the first of the sentences that hold the most words of the query."""
        start = max(range(len(self.sentences)), key=lambda place: len(wanted & self.sentences[place][1]))
        return " ".join(text for text, _ in self.sentences[start : start + 3])[:SNIPPET_CHARS]


class Site(Server):
    def __init__(self, pages):
        self.pages = {page.path: page for page in pages}
        super().__init__()

    def respond(self, request):
        if not (page := self.pages.get(request.path)):
            time.sleep(delay(request.path, MISSING_SECONDS))
            return request.reply("Not found", 404)
        time.sleep(page.seconds)
        return request.reply(page.html, headers={"Content-Type": "text/html; charset=utf-8"})


@dataclass(frozen=True)
class Listing:
    url: str
    page: Page


class Engine(Server):
    """Its pages have no dates, so it ignores a time range."""

    def __init__(self, pages, sites):
        self.listings = [Listing(sites[page.site].url + page.path, page) for page in pages]
        self.listings += [Listing(sites[page.dead_site].url + page.path, page) for page in pages if page.has_moved]
        holders = Counter(term for page in pages for term in page.counts)
        self.rarity = {term: math.log(1 + (len(pages) - n + 0.5) / (n + 0.5)) for term, n in holders.items()}
        self.lengths = {page: page.counts.total() for page in pages}
        self.mean_length = sum(self.lengths.values()) / len(pages)
        self.replies_at = []
        super().__init__()

    def respond(self, request):
        query = parse_qs(urlsplit(request.path).query)["q"][0]
        due = time.perf_counter() + delay(query, ENGINE_SECONDS)
        wanted, chance = set(terms(query)), random.Random(query)
        scores = {each: self.score(each.page, wanted) * chance.lognormvariate(0, RANK_NOISE) for each in self.listings}
        best = sorted(filter(scores.get, scores), key=scores.get, reverse=True)[:RESULTS]
        results = [{"url": each.url, "title": each.page.title, "content": each.page.snippet(wanted)} for each in best]
        time.sleep(max(due - time.perf_counter(), 0))
        self.replies_at.append(time.perf_counter())
        request.reply(searxng_reply(results))

    def score(self, page, wanted):
        damping = 1.2 * (0.25 + 0.75 * self.lengths[page] / self.mean_length)
        held = sorted(wanted & page.counts.keys())
        return sum(self.rarity[term] * page.counts[term] / (page.counts[term] + damping) for term in held)


@contextlib.contextmanager
def small_web(folder):
    pages = [Page(file) for file in sorted(folder.glob("*.txt"))]
    with contextlib.ExitStack() as stack:
        sites = [stack.enter_context(Site([page for page in pages if page.site == n])) for n in range(SITES)]
        yield stack.enter_context(Engine(pages, sites))
