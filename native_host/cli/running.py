"""Runs a command, and reports its progress and failures."""

import asyncio
import json
import signal
import sys
from collections.abc import AsyncGenerator, AsyncIterator, Coroutine, Iterator
from contextlib import aclosing, suppress
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as ProgressBar

from native_host.errors import as_reported
from native_host.progress import Progress
from ocr.text import clean, one_line

Event = TypeVar("Event")
_LONG_STAGES = ("downloading", "converting")


def run(command: Coroutine[Any, Any, bool | None]) -> None:
    """A command that has reported failures of its own returns False."""
    try:
        succeeded = asyncio.run(command)
    except BrokenPipeError:
        raise  # the reader of our output has gone, and typer ends quietly
    except Exception as error:
        report(error)
        succeeded = False
    if succeeded is False:
        with suppress(OSError):  # or Python would repeat a failed write as it ends, and exit with 120
            sys.stdout.close()
        sys.exit(1)


def report(error: Exception, source: str = "", *, as_json: bool = False, **more: str) -> None:
    if isinstance(error, BrokenPipeError):
        raise error
    failure = as_reported(error)
    message = str(failure) + " Give it with `--password`." * (failure.code == "password_needed")
    if as_json:
        print_json({"source": source, **more, "error": {"code": failure.code, "message": message}})
    else:
        note(f"error: {source}: {message}" if source and source not in message else f"error: {message}")


def note(message: str) -> None:
    print(clean(message), file=sys.stderr, flush=True)


def input_lines() -> Iterator[str]:
    while True:
        # asyncio's handler would hold Ctrl-C back until the read returns.
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        line = sys.stdin.readline()
        signal.signal(signal.SIGINT, handler)
        if not line:
            return
        if line.strip():
            yield line.strip()


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result), flush=True)


async def showing_progress(events: AsyncGenerator[Progress | Event]) -> AsyncIterator[Event]:
    """Passes on a job's events, but for its progress, which goes to standard error."""
    display = _Bar() if sys.stderr.isatty() else _Lines()
    try:
        async with aclosing(events):
            async for event in events:
                if isinstance(event, Progress):
                    display.show(event)
                else:
                    display.clear()
                    yield event
    finally:
        display.clear()


class _Bar:
    def __init__(self) -> None:
        self._bar: ProgressBar | None = None
        self._shown = ("", False)

    def show(self, progress: Progress) -> None:
        if not self._bar or (progress.stage, progress.fraction is None) != self._shown:
            self.clear()
            columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
            self._bar = ProgressBar(
                *columns, TimeRemainingColumn(), console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bar.add_task("", total=None if progress.fraction is None else 1)
            self._bar.start()
        self._shown = (progress.stage, progress.fraction is None)
        self._bar.update(self._bar.task_ids[0], description=one_line(progress.message), completed=progress.fraction)

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None


class _Lines:
    """For a log file: a line for each fifth of a long stage."""

    def __init__(self) -> None:
        self._last = ""

    def show(self, progress: Progress) -> None:
        line = progress.message + ("" if progress.fraction is None else f": {int(progress.fraction * 5) * 20}%")
        if progress.stage in _LONG_STAGES and line != self._last:
            note(line)
            self._last = line

    def clear(self) -> None:
        pass
