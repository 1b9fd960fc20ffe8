"""`sidelight chat`."""

import asyncio
import concurrent.futures
import contextlib
import re
import sys
import threading
from collections.abc import Coroutine, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from native_host import settings
from native_host.cli.answers import print_answer
from native_host.cli.reading import open_searchable
from native_host.cli.running import note, report
from native_host.errors import BadRequestError
from native_host.jobs.ask import ask
from native_host.jobs.read import Shelf
from native_host.jobs.subject import Subject
from native_host.jobs.summarize import summarize
from native_host.llm.model import Model
from native_host.llm.prompts import Turn
from native_host.source import ReadOptions

_HELP = "Type a question, /summary, /open SOURCE or /quit. Ctrl-C stops an answer."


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
        elif line == "/summary":
            answer = await print_answer(summarize(self.subject, self.model, settings.load()))
            self.turns.append(Turn(None, answer.words))
        else:
            answer = await print_answer(ask(self.subject, self.model, settings.load(), line, self.turns))
            self.turns.append(Turn(line, answer.words))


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
    outcomes = [succeeds(conversation.respond(line)) for line in _typed_lines()]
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
