"""What `sidelight chat` remembers, and what it does for each command."""

import re
from collections.abc import AsyncGenerator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from native_host import settings
from native_host.cli.answers import print_answer
from native_host.cli.history import recorded
from native_host.cli.progress import showing_progress
from native_host.cli.reading import open_searchable
from native_host.cli.running import note
from native_host.cli.searching import Findings
from native_host.errors import BadRequestError
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.ask import ask
from native_host.jobs.answering.chat import chat
from native_host.jobs.answering.prepare import load_models, prepare
from native_host.jobs.answering.question import Mode, Question
from native_host.jobs.answering.summarize import summarize
from native_host.jobs.answering.summary_plan import Length
from native_host.jobs.events import AnswerEvent
from native_host.jobs.keeping.recording import Recording, new_id
from native_host.jobs.read import Shelf
from native_host.jobs.searching import commands, links
from native_host.jobs.searching.query_words import Conversation as Context
from native_host.jobs.searching.search import SearchRequest, search
from native_host.jobs.searching.search_events import Picked, QueryProposed, Trail, WebEvent
from native_host.jobs.searching.web import Web
from native_host.jobs.subject import Subject
from native_host.languages import system_language
from native_host.llm.model import Model
from native_host.llm.prompts import Turn
from native_host.source import ReadOptions
from native_host.store.records import Scope
from native_host.web.search.hits import Query
from ocr.text import one_line

_AGAIN: dict[str, Mode] = {"everything": "everything", "anyway": "anyway"}
_LENGTHS: dict[str, Length | None] = {"": None} | {each: each for each in get_args(Length)}


class Conversation:
    def __init__(self, options: ReadOptions, *, verbose: bool) -> None:
        self._options, self._private, self._verbose = options, not options.use_cache, verbose
        self._model, self._shelf = Model(), Shelf()
        self._web = Web(self._shelf, self._model, command_line=True)
        self._subject: Subject | None = None
        self._turns: list[Turn] = []
        self._trail = Trail()
        self._id = new_id()

    async def aclose(self) -> None:
        for part in (self._web, self._model, self._shelf):
            await part.aclose()

    async def open(self, name: str) -> None:
        self._add(await open_searchable(self._shelf, name, self._options))

    async def prepare(self) -> None:
        await (prepare(self._job(), self._turns) if self._subject else load_models(self._model, settings.load()))

    async def search(self, typed: commands.Search, approved: Query | None = None) -> QueryProposed | None:
        """Returns the query instead of sending it, where the user has to see it first."""
        context = Context(self._turns, self._subject.documents[-1].title if self._subject else "")
        request = SearchRequest(
            typed.question, typed.instruction, context, self._trail, query=approved, private=self._private
        )
        return (await self._print_web(typed.question, search(self._web, settings.load(), request))).proposal

    async def respond(self, command: commands.Command) -> None:
        """For every command but a search."""
        web, now, trail, turns = self._web, settings.load(), self._trail, self._turns
        match command:
            case commands.ChatCommand("open", name):
                if not name:
                    raise BadRequestError("Name a file or a URL: /open SOURCE.")
                await self.open(re.sub(r"^~(?=[/\\])", lambda _: str(Path.home()), name.strip("'\"")))
            case commands.ChatCommand("summary", length) if length in _LENGTHS:
                await self._print(None, summarize(self._job(), _LENGTHS[length], system_language()))
            case commands.ChatCommand(name) if name in _AGAIN:
                if not turns or not (question := turns[-1].question):
                    raise BadRequestError(f"Ask a question first. /{name} answers it again.")
                await self._answer(question, turns[:-1], _AGAIN[name])
            case commands.ChatCommand(name, argument):
                await self._answer(f"/{name} {argument}", turns)
            case commands.Question(text):
                await self._answer(text, turns)
            case commands.MoreLinks(criteria):
                await self._pick(links.more_links(web, now, trail, criteria))
            case commands.Expand(request):
                await self._print_web(request, links.expand(web, now, trail, request, turns, private=self._private))
            case commands.GoTo(urls, request):
                job = links.go_to(web, now, trail, urls, request, turns, private=self._private)
                for source in (await self._print_web(request, job, "page")).sources.values():
                    self._add(self._shelf.get(source.key).subject)

    def _add(self, added: Subject) -> None:
        """A source that is opened again takes the place of its earlier self."""
        (document,), before = added.documents, self._subject
        pairs = zip(before.sources, before.documents, strict=True) if before else ()
        kept = [source for source, earlier in pairs if earlier.source != document.source]
        self._subject = replace(added, sources=[*kept, *added.sources]) if kept else added
        self._trail = replace(self._trail.after("", documents=[document]), picked=self._trail.picked)
        note(f"Reading “{document.title}”.")

    def _job(self) -> Answering:
        if not self._subject:
            raise BadRequestError("No source is open. Name one with /open SOURCE.")
        return Answering(self._subject, self._model, settings.load())

    async def _answer(self, text: str, earlier: Sequence[Turn], mode: Mode = "auto") -> None:
        if self._subject or mode == "everything":
            await self._print(text, ask(self._job(), Question(text, earlier, mode=mode)))
        else:
            await self._print(text, chat(self._model, settings.load(), text, earlier))

    def _recording(self, question: str | None, scope: Scope, subject: Subject | None = None) -> Recording:
        private = self._private or any(each.private for each in (self._subject.documents if self._subject else ()))
        return Recording(settings.load(), question, scope, subject, conversation=self._id, private=private)

    async def _print(self, question: str | None, events: AsyncGenerator[AnswerEvent]) -> None:
        events = recorded(self._recording(question, "page" if self._subject else "none", self._subject), events)
        self._turns.append(Turn(question, (await print_answer(events, prefix="/")).words))

    async def _print_web(self, question: str, job: AsyncGenerator[WebEvent], scope: Scope = "web") -> Findings:
        job = recorded(self._recording(question or None, scope), job)
        findings = Findings(self._verbose, self._trail)
        try:
            answer = await print_answer(findings.answer_events(job), prefix=None)
        finally:
            self._trail = findings.trail  # the links are of use even if the answer is stopped
        if not findings.proposal:
            findings.print_sources(answer)
            self._turns.append(Turn(question or None, answer.words))
        return findings

    async def _pick(self, job: AsyncGenerator[WebEvent]) -> None:
        async for event in showing_progress(job):
            if isinstance(event, Picked):
                for n, link in enumerate(event.links, start=1):
                    print(one_line(f"{n}. {link.text} <{link.url}>"), flush=True)
            elif isinstance(event, Trail):
                self._trail = event
        note("Type `please expand` to read them.")
