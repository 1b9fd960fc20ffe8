"""Read, summarize, ask, search and pack: each turns a request into a job, and its events into JSON."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict, dataclass

from native_host.errors import BadRequestError
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.ask import ask
from native_host.jobs.answering.embedding import embed
from native_host.jobs.answering.question import Question
from native_host.jobs.answering.summarize import summarize
from native_host.jobs.events import AnswerEvent, Restart
from native_host.jobs.read_results import document_json
from native_host.jobs.results import Answer
from native_host.jobs.searching import search_events
from native_host.jobs.searching.commands import web_search
from native_host.jobs.searching.query_words import Conversation
from native_host.jobs.searching.search import SearchRequest, search
from native_host.jobs.searching.web import Web
from native_host.jobs.searching.web_results import WebRecord
from native_host.jobs.subject import Subject
from native_host.languages import system_language
from native_host.progress import Progress
from native_host.service import requests
from native_host.service.streaming import Json
from native_host.settings import Settings
from native_host.source import Source
from native_host.web.search.hits import Query


@dataclass(frozen=True, slots=True)
class Call:
    """One request. The last event of each method is its result, of type `done`."""

    web: Web
    settings: Settings
    upload: Source | None

    async def read(self, body: requests.Read) -> AsyncGenerator[Json]:
        subject = await self._open(body)
        async with aclosing(subject.read_all(self.settings)) as steps:
            async for progress in steps:
                yield _progress(progress)
        yield {"type": "done"} | document_json(subject.documents[0], body.all)

    async def summarize(self, body: requests.Summarize) -> AsyncGenerator[Json]:
        job = Answering(await self._open(body), self.web.model, self.settings)
        async with aclosing(_told(summarize(job, body.length, system_language()), {})) as events:
            async for event in events:
                yield event

    async def ask(self, body: requests.Ask, *, pack_only: bool = False) -> AsyncGenerator[Json]:
        job = Answering(await self._open(body), self.web.model, self.settings)
        if pack_only:
            async with aclosing(job.subject.read_all(self.settings)) as steps:
                async for progress in steps:
                    yield _progress(progress)
            async with aclosing(embed(await job.subject.index(), job.model.rankers)) as steps:
                async for progress in steps:
                    yield _progress(progress)
        answering = ask(job, Question(body.question, body.earlier, mode=body.mode), pack_only=pack_only)
        async with aclosing(_told(answering, {"question": body.question})) as events:
            async for event in events:
                yield event

    def search(self, body: requests.Search, *, pack_only: bool = False) -> AsyncGenerator[Json]:
        if self.upload:
            raise BadRequestError("A search takes no file.")
        typed = web_search(body.question)
        request = SearchRequest(
            typed.question,
            typed.instruction,
            Conversation(body.earlier),
            query=Query(body.query, body.time_range) if body.query else None,
            private=not body.cache,
            pack_only=pack_only,
        )
        return _told(search(self.web, self.settings, request), {"question": body.question}, WebRecord())

    def pack(self, body: requests.Pack) -> AsyncGenerator[Json]:
        if body.web == bool(body.url or self.upload):
            raise BadRequestError('Give a source (`url` or `file`), or "web": true, and not both.')
        return self.search(body, pack_only=True) if body.web else self.ask(body, pack_only=True)

    async def _open(self, body: requests.AboutSource) -> Subject:
        if self.upload and not body.url:
            return (await self.web.shelf.open(self.upload, body.options, self.settings)).subject
        if self.upload or not body.url:
            raise BadRequestError("Give one source: `url`, or an upload in `file`.")
        # The caller's model may have written the address, so it is guarded as a link is.
        return (await self.web.reader.open(body.url, self.settings, typed=False, options=body.options)).subject


async def _told(
    job: AsyncGenerator[search_events.WebEvent], asked: Json, record: WebRecord | None = None
) -> AsyncGenerator[Json]:
    answer = Answer()
    async with aclosing(job):
        async for event in job:
            if record:
                record.keep(event)
            match event:
                case Progress():
                    yield _progress(event)
                case search_events.QueryProposed(query=query):
                    proposed = {"query": query.text, "time_range": query.time_range, "borrowed": event.borrowed}
                    yield {"type": "done", **asked, "proposed": proposed}
                    return
                case search_events.Searching() | search_events.Results() if record:
                    yield {"type": "round", "round": event.round, **record.rounds[-1]}
                case search_events.Fetch():
                    yield {"type": "fetch", "url": event.url, "state": event.state, "detail": event.detail}
                case Restart():
                    answer.add(event)
                    yield {"type": "restart"}
                case _ if isinstance(event, AnswerEvent) and (added := answer.add(event)):
                    yield {"type": "text", "text": added}
    yield {"type": "done"} | asked | (record.as_json(answer.as_json()) if record else answer.as_json())


def _progress(progress: Progress) -> Json:
    return {"type": "progress"} | asdict(progress)
