"""Shows a job's progress on standard error."""

import sys
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import TYPE_CHECKING, TypeVar

from native_host.cli.running import note
from native_host.progress import Progress
from ocr.text import one_line

if TYPE_CHECKING:
    from rich.progress import Progress as ProgressBar

Event = TypeVar("Event")
_LONG_STAGES = ("downloading", "converting")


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
            self._bar = _new_bar()
            self._bar.add_task("", total=None if progress.fraction is None else 1)
            self._bar.start()
        self._shown = (progress.stage, progress.fraction is None)
        self._bar.update(self._bar.task_ids[0], description=one_line(progress.message), completed=progress.fraction)

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None


def _new_bar() -> "ProgressBar":
    from rich import console, progress  # slow to load, and a quick job shows none

    label = progress.TextColumn("{task.description}", markup=False)
    columns = (label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn())
    return progress.Progress(*columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False)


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
