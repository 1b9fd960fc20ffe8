"""Translates each request into a job, and the job's events into replies."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict

from native_host import settings
from native_host.errors import UnsupportedSourceError
from native_host.jobs.answer import Answering
from native_host.jobs.ask import ask
from native_host.jobs.page_models import has_vision
from native_host.jobs.prepare import load_models, prepare
from native_host.jobs.question import Question
from native_host.jobs.read import Opened, Shelf
from native_host.jobs.status import model_status
from native_host.jobs.summarize import summarize
from native_host.llm.model import Model
from native_host.messaging import reader_views, requests
from native_host.messaging.views import Reply, answer_replies, document_view, progress_reply
from native_host.progress import Progress
from native_host.reading.reader import has_pages
from native_host.source import ReadOptions, Source, check_size

_SVG = "An SVG drawing can be read only from the screen."
_NOT_PAGED = "This is not a PDF or a picture. If it should be one, log in to its site and try again."


class Handlers:
    def __init__(self) -> None:
        self._model = Model()
        self._shelf = Shelf(patient=False)

    def replies(self, request: requests.Request, upload: bytes) -> AsyncGenerator[Reply]:
        match request:
            case requests.Status():
                return _status()
            case requests.GetModel():
                return _get_model(request)
            case requests.Read():
                return self._read(request, upload)
            case requests.Prepare():
                return self._prepare(request)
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
            case requests.Summarize():
                return answer_replies(opened, summarize(self._job(opened), request.length, request.language))
            case requests.Ask():
                question = Question(request.question, request.earlier, request.selection, request.mode)
                return answer_replies(opened, ask(self._job(opened), question))

    async def aclose(self) -> None:
        await self._model.aclose()
        await self._shelf.aclose()

    def _job(self, opened: Opened) -> Answering:
        return Answering(opened.subject, self._model, settings.load())

    async def _prepare(self, request: requests.Prepare) -> AsyncGenerator[Reply]:
        if request.document:
            await prepare(self._job(self._shelf.get(request.document)), request.earlier)
        else:
            await load_models(self._model, settings.load())
        yield {"type": "done"}

    async def _read(self, request: requests.Read, upload: bytes) -> AsyncGenerator[Reply]:
        check_size(len(upload))
        source = Source(request.url, upload, request.media_type, base_url=request.url, captured=True)
        if request.only_paged and upload and not has_pages(source):
            is_svg = b"<svg" in upload[:1024] and b"<html" not in upload[:1024]
            raise UnsupportedSourceError(_SVG if is_svg else _NOT_PAGED)
        options = ReadOptions(password=request.password, use_cache=not request.private)
        yield {"type": "done", "document": document_view(await self._shelf.open(source, options, settings.load()))}


async def _status() -> AsyncGenerator[Reply]:
    now = settings.load()
    yield {"type": "done", "model": asdict(model_status(now.model)), "has_vision": has_vision(now)}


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
