"""The requests that reach the web. This module is slow to load, so it waits for the first of them."""

from collections.abc import AsyncGenerator
from functools import partial

from pydantic import TypeAdapter, ValidationError

from native_host.errors import BadRequestError
from native_host.jobs.read import Shelf
from native_host.jobs.searching import links
from native_host.jobs.searching.query_words import Conversation
from native_host.jobs.searching.search import ResultsPage, SearchRequest, search
from native_host.jobs.searching.search_events import Trail, WebEvent, WebSource
from native_host.jobs.searching.web import Web
from native_host.llm.model import Model
from native_host.messaging import requests
from native_host.messaging.history_handlers import recorded
from native_host.messaging.views import Quoting, Reply, document_view
from native_host.messaging.web_views import linked_quote, web_replies
from native_host.settings import Settings
from native_host.source import check_size
from native_host.web.search.hits import Query

_TRAIL = TypeAdapter(Trail)


class WebHandlers:
    def __init__(self, shelf: Shelf, model: Model) -> None:
        self.web = Web(shelf, model)
        self.quoting: dict[str, Quoting] = {}
        """For each document opened by `open_link`: no tab shows it, so its quotes hold links."""

    def replies(self, request: requests.WebRequest, upload: bytes, settings: Settings) -> AsyncGenerator[Reply]:
        if isinstance(request, requests.OpenLink):
            return self._open_link(request, settings)
        job = self._job(request, upload, settings)
        if isinstance(request, requests.MoreLinks):
            return web_replies(job)
        question = request.question if isinstance(request, requests.Search) else request.request or None
        return recorded(request, job, web_replies, question, "page" if isinstance(request, requests.GoTo) else "web")

    def _job(self, request: requests.WebTask, upload: bytes, settings: Settings) -> AsyncGenerator[WebEvent]:
        web, earlier, private = self.web, request.earlier, request.private
        try:
            trail = _TRAIL.validate_python(request.trail)
        except ValidationError as error:
            raise BadRequestError("The host cannot use this request's trail.") from error
        match request:
            case requests.Search():
                check_size(len(upload))
                page = ResultsPage(request.results_url, upload.decode(errors="replace"))
                asked = SearchRequest(
                    request.question,
                    request.instruction,
                    Conversation(earlier, request.page_title, request.selection),
                    trail,
                    Query(request.query.text, request.query.time_range) if request.query else None,
                    page if page.url else None,
                    private,
                )
                return search(web, settings, asked)
            case requests.MoreLinks():
                if request.document:
                    trail = trail.after("", documents=[web.shelf.get(request.document).document])
                return links.more_links(web, settings, trail, request.criteria)
            case requests.Expand():
                return links.expand(web, settings, trail, request.request, earlier, private=private)
            case requests.GoTo():
                tabs = {url: web.shelf.get(key) for url, key in request.documents.items()}
                urls = request.urls
                return links.go_to(web, settings, trail, urls, request.request, earlier, private=private, tabs=tabs)

    async def _open_link(self, request: requests.OpenLink, settings: Settings) -> AsyncGenerator[Reply]:
        opened = await self.web.reader.open(request.url, settings, typed=False, private=request.private)
        self.quoting[opened.key] = partial(linked_quote, WebSource(request.url, "", key=opened.key))
        yield {"type": "done", "document": document_view(opened)}
