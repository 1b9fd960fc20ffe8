"""Translates each request into a job, and the job's events into replies."""

import asyncio
import importlib
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

from native_host import settings
from native_host.errors import UnsupportedSourceError
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.summarize import summarize
from native_host.jobs.page_models import has_vision
from native_host.jobs.read import Opened, Shelf, clear_caches
from native_host.jobs.status import model_status
from native_host.llm.model import Model
from native_host.messaging import reader_views, requests
from native_host.messaging.history_handlers import history_replies, recorded
from native_host.messaging.history_requests import AskLibrary, HistoryRequest
from native_host.messaging.history_views import sourced_replies
from native_host.messaging.settings_handlers import get_named_model, settings_replies
from native_host.messaging.settings_requests import SettingsRequest
from native_host.messaging.views import Reply, answer_replies, document_view, progress_reply
from native_host.progress import Progress
from native_host.reading.reader import has_pages
from native_host.source import ReadOptions, Source, check_size

if TYPE_CHECKING:
    from native_host.messaging.web_handlers import WebHandlers

_SVG = "An SVG drawing can be read only from the screen."
_NOT_PAGED = "This is not a PDF or a picture. If it should be one, log in to its site and try again."


class Handlers:
    def __init__(self) -> None:
        self._model = Model()
        self._shelf = Shelf(patient=False)
        self._web: WebHandlers | None = None

    def replies(self, request: requests.Request, upload: bytes) -> AsyncGenerator[Reply]:
        if isinstance(request, SettingsRequest):
            return settings_replies(request)
        if isinstance(request, HistoryRequest):
            return history_replies(request, self._shelf)
        match request:
            case requests.Status():
                return _status()
            case requests.GetModel():
                return get_named_model(request.name) if request.name else _get_model(request)
            case requests.Read():
                return self._read(request, upload)
            case requests.Parse():
                return _parse(request)
            case requests.Prepare() | requests.Chat() | requests.Act() | AskLibrary():
                from native_host.messaging import question_handlers

                return question_handlers.replies(request, self._shelf, self._model)
            case requests.ClearCaches():
                return self._clear_caches()
            case requests.Search() | requests.MoreLinks() | requests.Expand() | requests.GoTo() | requests.OpenLink():
                return self._from_web(request, upload)
        opened = self._shelf.get(request.document)
        match request:
            case requests.ReadPages():
                return reader_views.read_pages(opened, request.pages, settings.load())
            case requests.ShowPages():
                return reader_views.show_pages(opened, request.numbers)
            case requests.DrawPage():
                return reader_views.draw_page(opened, request.number)
            case requests.Export():
                return reader_views.export(opened, request.pages)
            case requests.Summarize() | requests.Ask():
                return self._answer(request, opened)

    async def aclose(self) -> None:
        if self._web:
            await self._web.web.aclose()
        await self._model.aclose()
        await self._shelf.aclose()

    def _answer(self, request: requests.Summarize | requests.Ask, opened: Opened) -> AsyncGenerator[Reply]:
        job = Answering(self._shelf.together([opened.key, *request.also]), self._model, settings.load())
        show = partial(answer_replies, opened, quote=self._web.quoting.get(opened.key) if self._web else None)
        if job.subject is not opened.subject:
            show = partial(sourced_replies, documents=job.subject.documents)
        if isinstance(request, requests.Summarize):
            return recorded(request, summarize(job, request.length, request.language), show, None, "page", job.subject)
        from native_host.messaging import question_handlers

        return question_handlers.asked(request, job, show)

    async def _from_web(self, request: requests.WebRequest, upload: bytes) -> AsyncGenerator[Reply]:
        module = await _web_handlers()
        self._web = self._web or module.WebHandlers(self._shelf, self._model)
        async with aclosing(self._web.replies(request, upload, settings.load())) as replies:
            async for reply in replies:
                yield reply

    async def _clear_caches(self) -> AsyncGenerator[Reply]:
        await asyncio.to_thread(clear_caches)
        if self._web:
            self._web.web.backends.forget()
        yield {"type": "done"}

    async def _read(self, request: requests.Read, upload: bytes) -> AsyncGenerator[Reply]:
        check_size(len(upload))
        if request.on_screen and request.media_type == "text/html" and settings.load().fetch.ocr_everything:
            yield {"type": "done", "document": None}
            return
        source = Source(request.url, upload, request.media_type, base_url=request.url, captured=True)
        if request.only_paged and upload and not has_pages(source):
            is_svg = b"<svg" in upload[:1024] and b"<html" not in upload[:1024]
            raise UnsupportedSourceError(_SVG if is_svg else _NOT_PAGED)
        options = ReadOptions(password=request.password, use_cache=not request.private)
        yield {"type": "done", "document": document_view(await self._shelf.open(source, options, settings.load()))}


async def _status() -> AsyncGenerator[Reply]:
    now = settings.load()
    prompts = [{"name": prompt.name} for prompt in now.prompts.own]
    yield {
        "type": "done",
        "prompts": prompts,
        "model": asdict(model_status(now.model)),
        "has_vision": has_vision(now),
        "search_enabled": now.search.enabled,
        "library_enabled": now.library.enabled,
        "ocr_everything": now.fetch.ocr_everything,
    }


async def _parse(request: requests.Parse) -> AsyncGenerator[Reply]:
    from native_host.messaging.lines import line_view

    line = line_view(request.line, request.scope, settings.load().search)
    yield {"type": "done"} | line
    if line["task"]:
        await _web_handlers()  # loads while the user is still typing


async def _web_handlers() -> ModuleType:
    return await asyncio.to_thread(importlib.import_module, "native_host.messaging.web_handlers")


async def _get_model(request: requests.GetModel) -> AsyncGenerator[Reply]:
    # The hub client is slow to load, and rarely needed.
    from native_host.jobs.models import get_helpers, use_best_model
    from native_host.llm.obtain import obtain

    for job in [obtain("vision")] if request.kind == "vision" else [use_best_model(upgrade=True), get_helpers()]:
        async with aclosing(job) as events:
            async for event in events:
                if isinstance(event, Progress):
                    yield progress_reply(event)
    yield {"type": "done"}
