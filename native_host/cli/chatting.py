"""`sidelight chat`."""

import asyncio
import concurrent.futures
import contextlib
import re
import sys
import threading
from collections.abc import AsyncGenerator, Coroutine, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from native_host import settings
from native_host.cli.answers import print_answer
from native_host.cli.reading import open_searchable
from native_host.cli.running import note, report
from native_host.errors import BadRequestError
from native_host.jobs.answer import Answering
from native_host.jobs.ask import ask
from native_host.jobs.events import AnswerEvent
from native_host.jobs.prepare import prepare
from native_host.jobs.question import Mode, Question
from native_host.jobs.read import Shelf
from native_host.jobs.subject import Subject
from native_host.jobs.summarize import summarize
from native_host.jobs.summary_plan import Length
from native_host.languages import system_language
from native_host.llm.model import Model
from native_host.llm.prompts import Turn
from native_host.source import ReadOptions

_HELP = "Type a question, /summary [line|sections], /open SOURCE or /quit. Ctrl-C stops an answer."
_AGAIN: dict[str, Mode] = {"/everything": "everything", "/anyway": "anyway"}
_LENGTHS: dict[str, Length | None] = {"": None} | {each: each for each in get_args(Length)}


@dataclass
class _Conversation:
    options: ReadOptions
    model: Model = field(default_factory=Model)
    shelf: Shelf = field(default_factory=Shelf)
    subject: Subject | None = None
    turns: list[Turn] = field(default_factory=list)

    async def open(self, name: str) -> None:
        added = await open_searchable(self.shelf, name, self.options)
        self.subject = replace(added, sources=[*self.subject.sources, *added.sources]) if self.subject else added
        note(f"Reading “{added.documents[0].title}”.")

    async def respond(self, line: str) -> None:
        command, _, argument = line.partition(" ")
        if command == "/open" and argument.strip():
            await self.open(re.sub(r"^~(?=[/\\])", lambda _: str(Path.home()), argument.strip().strip("'\"")))
        elif not self.subject:
            raise BadRequestError("Sidelight answers from sources. Name one with /open SOURCE.")
        elif command == "/summary" and argument in _LENGTHS:
            await self._print(None, summarize(self._job(self.subject), _LENGTHS[argument], system_language()))
        elif line in _AGAIN:
            if not self.turns or not (question := self.turns[-1].question):
                raise BadRequestError(f"Ask a question first. {line} answers it again.")
            await self._print(
                question, ask(self._job(self.subject), Question(question, self.turns[:-1], mode=_AGAIN[line]))
            )
        else:
            await self._print(line, ask(self._job(self.subject), Question(line, self.turns)))

    async def prepare(self) -> None:
        if self.subject:
            await prepare(self._job(self.subject), self.turns)

    def _job(self, subject: Subject) -> Answering:
        return Answering(subject, self.model, settings.load())

    async def _print(self, question: str | None, events: AsyncGenerator[AnswerEvent]) -> None:
        self.turns.append(Turn(question, (await print_answer(events, prefix="/")).words))


def chat(sources: Sequence[str], options: ReadOptions) -> None:
    conversation = _Conversation(options)
    loop = asyncio.new_event_loop()
    # The loop has a thread of its own, so that the idle model unloads while this one waits for a line.
    threading.Thread(target=loop.run_forever, daemon=True).start()

    def succeeds(step: Coroutine[Any, Any, None], source: str = "") -> bool:
        running = asyncio.run_coroutine_threadsafe(step, loop)
        try:
            while not running.done():
                concurrent.futures.wait([running], 0.2)  # on Windows, Ctrl-C cannot end a wait with no time limit
            running.result()
        except KeyboardInterrupt:
            running.cancel()
            note("\nStopped.")
        except Exception as error:
            report(error, source)
            return False
        return True

    if not all(succeeds(conversation.open(source), source) for source in sources):
        sys.exit(1)
    note(_HELP)
    outcomes, lines = [], _typed_lines()
    while True:
        preparing = asyncio.run_coroutine_threadsafe(conversation.prepare(), loop) if sys.stdin.isatty() else None
        line = next(lines, None)
        if preparing:
            preparing.cancel()
        if line is None:
            break
        outcomes.append(succeeds(conversation.respond(line)))
    succeeds(conversation.model.aclose())
    succeeds(conversation.shelf.aclose())
    sys.exit(0 if all(outcomes) or sys.stdin.isatty() else 1)


def _typed_lines() -> Iterator[str]:
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 (gives `input` editing and history)
    while True:
        try:
            line = input("\n> " if sys.stdin.isatty() else "").strip()
        except EOFError:
            return
        except KeyboardInterrupt:
            note("\nType /quit to leave.")
            continue
        if line in ("/quit", "/exit"):
            return
        if line:
            yield line
