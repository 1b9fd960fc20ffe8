"""Loopback stand-ins for DuckDuckGo's HTML page and SearXNG's JSON API."""

import asyncio
import json
import select
from contextlib import aclosing
from html import escape
from urllib.parse import parse_qsl, quote, urlsplit

from native_host import settings
from native_host.jobs.read import Shelf
from native_host.jobs.searching.web import Web
from native_host.llm.model import Model
from tests.support.servers import Server

DUCKDUCKGO_CHALLENGE = '<form id="challenge-form"><div class="anomaly-modal__title">Prove it.</div></form>'


def stalls(request):
    """A reply that never comes."""
    select.select([request.connection], [], [], 60)


class Engine(Server):
    """Each search takes the next reply: a list of `(url, title, snippet)`, a `(body, status)` tuple, or `stalls`.

    The last one repeats.
    """

    def __init__(self):
        self.replies = [[]]
        super().__init__()

    @property
    def searches(self):
        return [dict(parse_qsl(urlsplit(request.path).query)) for request in self.requests]

    @property
    def queries(self):
        return [search["q"] for search in self.searches]

    def respond(self, request):
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if callable(reply):
            return reply(request)
        return request.reply(*reply) if isinstance(reply, tuple) else self.show(request, reply)


class DuckDuckGo(Engine):
    def show(self, request, results):
        rows = [_row(f"//duckduckgo.com/l/?uddg={quote(url, safe='')}&rut=5e", *texts) for url, *texts in results]
        empty = '<div class="result result--no-result"><div class="result__body"><span class="no-results">None</span>'
        page = '<!DOCTYPE html><html><head><title>Results</title></head><body class="body--html"><div class="results">'
        page += "".join(rows) or empty
        request.reply(page, headers={"Content-Type": "text/html; charset=UTF-8"})


def _row(link, title, snippet):
    return (
        '<div class="result results_links web-result"><div class="links_main links_deep result__body">'
        f'<h2 class="result__title"><a class="result__a" href="{escape(link)}">{escape(title)}</a></h2>'
        f'<a class="result__snippet" href="{escape(link)}">{escape(snippet)}</a></div></div>'
    )


class Searxng(Engine):
    def show(self, request, results):
        if urlsplit(request.path).path != "/search" or self.searches[-1].get("format") != "json":
            return request.reply("<html>SearXNG</html>", 404)
        keys = ("url", "title", "content", "publishedDate")
        return request.reply(searxng_reply([dict(zip(keys, result, strict=False)) for result in results]))


def searxng_reply(results=(), unresponsive=()):
    lists = {key: [] for key in ("answers", "corrections", "infoboxes", "suggestions")}
    return {"query": "", "results": results, "unresponsive_engines": unresponsive, **lists}


def configure(**values):
    for name, value in values.items():
        settings.store(f"search.{name}", str(value))


def decision(query, time_range="none"):
    """A script for the model."""
    return [json.dumps({"query": query, "time_range": time_range})]


class Events(list):
    def of(self, kind):
        return [event for event in self if isinstance(event, kind)]


def run_job(job, *arguments, **options):
    """The events of `job(web, settings, ...)`."""

    async def run():
        async with aclosing(Model()) as model, aclosing(Shelf()) as shelf, aclosing(Web(shelf, model)) as web:
            return Events([event async for event in job(web, settings.load(), *arguments, **options)])

    return asyncio.run(run())
