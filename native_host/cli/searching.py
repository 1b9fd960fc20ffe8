"""`sidelight search`, and a web job as the terminal shows it."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field

from native_host import settings
from native_host.cli.answers import print_answer
from native_host.cli.history import recorded
from native_host.cli.running import note, print_json, report
from native_host.errors import SearchBlockedError
from native_host.jobs.events import AnswerEvent
from native_host.jobs.keeping.recording import Recording
from native_host.jobs.read import Shelf
from native_host.jobs.results import Answer
from native_host.jobs.searching import search as search_job
from native_host.jobs.searching import search_events as events
from native_host.jobs.searching.commands import web_search
from native_host.jobs.searching.web import Web
from native_host.jobs.searching.web_results import WebRecord
from native_host.llm.model import Model
from native_host.web.search.hits import Query
from ocr.text import one_line


@dataclass
class Findings(WebRecord):
    """Tells a web job's steps on standard error, and keeps them."""

    verbose: bool = False
    trail: events.Trail = field(default_factory=events.Trail)
    proposal: events.QueryProposed | None = None

    async def answer_events(self, job: AsyncGenerator[events.WebEvent]) -> AsyncGenerator[AnswerEvent]:
        async with aclosing(job):
            async for event in job:
                if isinstance(event, AnswerEvent):
                    yield event
                    continue
                self.keep(event)
                if isinstance(event, events.Trail):
                    self.trail = event
                elif isinstance(event, events.QueryProposed):
                    self.proposal = event
                if self.verbose or _is_news(event):
                    for line in _told(event):
                        note(line)

    def print_sources(self, answer: Answer) -> None:
        print("\nSources:", flush=True)
        for marks, source, _ in self.listed(answer.as_json()):
            print(one_line(f"{marks} {source.facts(source.title)}: {source.url}"), flush=True)
        if answer.notice:
            note(answer.notice)


def quoted(query: Query) -> str:
    return f"“{query.text}”" + ("" if query.time_range == "none" else f" (past {query.time_range})")


def note_way_round(error: Exception) -> None:
    if isinstance(error, SearchBlockedError):
        note(f"Try again later, or search in your browser: {error.browser_url}")


def _is_news(event: events.WebEvent) -> bool:
    passed_over = isinstance(event, events.Fetch) and event.state in ("failed", "slow")
    return passed_over or isinstance(event, events.Searching | events.Shortfall)


def _told(event: events.WebEvent) -> list[str]:
    match event:
        case events.Searching():
            return [f"Searching{' again' * (event.round > 1)} for {quoted(event.query)}"]
        case events.Results():
            return [*event.failures, f"{len(event.hits)} results from {event.backend}{' (cached)' * event.cached}"]
        case events.Ranked():
            ranks = (f"{n:>3}. {hit.title}: {hit.url}" for n, hit in enumerate(event.hits, start=1))
            return [f"Ranked by {event.by}:", *ranks]
        case events.Fetch() if event.state != "fetching":
            return [f"{event.state.capitalize()} after {event.seconds:.2f} s: {event.url} {event.detail}".strip()]
        case events.Weighed():
            lacks = f"; the best passage lacks: {', '.join(event.missing)}" if event.missing else ""
            return [f"The evidence {'is enough' if event.enough else 'falls short'}{lacks}"]
        case events.Shortfall() | events.SearchFailed():
            return [event.message]
    return []


async def search(question: str, *, as_json: bool, pack_only: bool, verbose: bool) -> bool:
    typed, findings = web_search(question), Findings(verbose)
    request = search_job.SearchRequest(typed.question, typed.instruction, pack_only=pack_only)
    async with (
        aclosing(Model()) as model,
        aclosing(Shelf()) as shelf,
        aclosing(Web(shelf, model, command_line=True)) as web,
    ):
        try:
            job = search_job.search(web, now := settings.load(), request)
            job = job if pack_only else recorded(Recording(now, question, "web"), job)
            answer = await print_answer(findings.answer_events(job), quiet=as_json or pack_only, prefix=None)
        except Exception as error:
            way_round = {"browser_url": error.browser_url} if isinstance(error, SearchBlockedError) else {}
            report(error, as_json=as_json, question=question, **way_round)
            if not as_json:
                note_way_round(error)
            return False
    if as_json:
        print_json({"question": question} | findings.as_json(answer.as_json()))
        return True
    if pack_only:
        print(answer.evidence_text())
    findings.print_sources(answer)
    return True
