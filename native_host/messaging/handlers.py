"""Translates each request into a job, and the job's events into replies."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict

from native_host import settings
from native_host.jobs.ask import ask
from native_host.jobs.events import KeySentences
from native_host.jobs.read import Shelf
from native_host.jobs.status import model_status
from native_host.jobs.summarize import summarize
from native_host.llm.model import Model
from native_host.messaging import requests
from native_host.messaging.views import Reply, answer_replies, document_view, key_sentences_reply, progress_reply
from native_host.progress import Progress
from native_host.source import ReadOptions, Source, check_size


class Handlers:
    def __init__(self) -> None:
        self.model = Model()
        self._shelf = Shelf()

    def replies(self, request: requests.Request, upload: bytes) -> AsyncGenerator[Reply]:
        match request:
            case requests.Status():
                return _status()
            case requests.GetModel():
                return _get_model()
            case requests.Read():
                check_size(len(upload))
                return self._read(Source(request.url, upload, request.media_type, base_url=request.url, captured=True))
            case requests.Summarize():
                return answer_replies(summarize(self._shelf.get(request.document), self.model, settings.load()))
            case requests.Ask():
                index, now = self._shelf.get(request.document), settings.load()
                return answer_replies(ask(index, self.model, now, request.question, request.earlier, request.selection))

    async def _read(self, source: Source) -> AsyncGenerator[Reply]:
        async with aclosing(self._shelf.read(source, ReadOptions())) as events:
            async for event in events:
                if isinstance(event, Progress):
                    yield progress_reply(event)
                elif isinstance(event, KeySentences):
                    yield key_sentences_reply(event)
                else:
                    yield {"type": "done", "document": document_view(event)}


async def _status() -> AsyncGenerator[Reply]:
    yield {"type": "done", "model": asdict(model_status(settings.load().model))}


async def _get_model() -> AsyncGenerator[Reply]:
    from native_host.jobs.models import get_checker, use_best_model  # the hub client is slow to load, and rarely needed

    for job in (use_best_model(upgrade=True), get_checker()):
        async with aclosing(job) as events:
            async for event in events:
                if isinstance(event, Progress):
                    yield progress_reply(event)
    yield {"type": "done"}
