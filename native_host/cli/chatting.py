"""`sidelight chat`: reads lines, and asks before it acts on one that is in doubt."""

import asyncio
import concurrent.futures
import contextlib
import sys
import threading
from collections.abc import Coroutine, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from native_host import settings, startup
from native_host.cli.conversation import Conversation
from native_host.cli.running import note, report
from native_host.cli.searching import note_way_round, quoted
from native_host.errors import BadRequestError
from native_host.jobs.searching import commands
from native_host.jobs.searching.search_events import QueryProposed
from native_host.source import ReadOptions
from native_host.web.search.hits import Query

Result = TypeVar("Result")
_HELP = (
    "Type a question, `search QUESTION`, `go to URL`, /summary [line|sections], /open SOURCE or /quit. "
    "Ctrl-C stops an answer."
)


class _Loop:
    """It has a thread of its own, so that the idle model unloads while the main one waits for a line."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def start(self, step: Coroutine[Any, Any, Result]) -> concurrent.futures.Future[Result]:
        return asyncio.run_coroutine_threadsafe(step, self._loop)

    def run(self, step: Coroutine[Any, Any, Result]) -> Result:
        running = self.start(step)
        try:
            while not running.done():
                concurrent.futures.wait([running], 0.2)  # on Windows, Ctrl-C cannot end a wait with no time limit
            return running.result()
        finally:
            running.cancel()


def chat(sources: Sequence[str], options: ReadOptions, *, verbose: bool = False) -> None:
    startup.end()
    conversation, loop, failures = Conversation(options, verbose=verbose), _Loop(), []

    @contextlib.contextmanager
    def reporting(source: str = "") -> Iterator[None]:
        try:
            yield
        except (KeyboardInterrupt, EOFError):
            note("\nStopped.")
        except Exception as error:
            report(error, source)
            note_way_round(error)
            failures.append(error)

    for source in sources:
        with reporting(source):
            loop.run(conversation.open(source))
        if failures:
            sys.exit(1)
    note(_HELP)
    lines = _typed_lines()
    while True:
        preparing = loop.start(conversation.prepare()) if sys.stdin.isatty() else None
        line = next(lines, None)
        if preparing:
            preparing.cancel()
        if line is None:
            break
        with reporting():
            _respond(line, conversation, loop)
    with reporting():
        loop.run(conversation.aclose())
    sys.exit(1 if failures and not sys.stdin.isatty() else 0)


def _respond(line: str, conversation: Conversation, loop: _Loop) -> None:
    command = commands.parse(line, settings.load().search)
    if not command.sure and not _is_confirmed(command):
        command = commands.Question(line)
    if not isinstance(command, commands.Search):
        loop.run(conversation.respond(command))
    elif proposal := loop.run(conversation.search(command)):
        if query := _approved(proposal):
            loop.run(conversation.search(command, query))
        else:
            note("Nothing was sent.")


def _is_confirmed(command: commands.Command) -> bool:
    match command:
        case commands.Search():
            action = f"search the web for “{command.question}”"
        case commands.GoTo():
            action = f"go to {' and '.join(command.urls)}"
        case commands.Expand():
            action = "read the picked links"
        case _:
            action = "pick links"
    if not sys.stdin.isatty():
        note(f"Taken as a question, not as an order to {action}.")
        return False
    return _reply_to(f"Did you mean to {action}?", "[y]es, or Enter to ask it as a question") in ("y", "yes")


def _approved(proposal: QueryProposed) -> Query | None:
    query = proposal.query
    warning = f"The query {quoted(query)} has words that you did not type: {', '.join(proposal.borrowed)}."
    if not sys.stdin.isatty():
        raise BadRequestError(f"{warning} It was not sent. To send it, type `search: {query.text}`.")
    # Only a named choice sends anything, since the next line may have been pasted or typed ahead.
    reply = _reply_to(f"{warning} Send it?", "[y]es, [e]dit, or Enter to cancel")
    if reply in ("e", "edit"):
        return replace(query, text=text) if (text := input("Query: ").strip()) else None
    return query if reply in ("y", "yes") else None


def _reply_to(question: str, choices: str) -> str:
    note(question)
    return input(f"{choices}: ").strip().lower()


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
