"""Runs a command, and reports its failures."""

import asyncio
import json
import signal
import sys
from collections.abc import Coroutine, Iterator
from contextlib import suppress
from typing import Any

from native_host import startup
from native_host.errors import as_reported
from ocr.text import clean


def run(command: Coroutine[Any, Any, bool | None]) -> None:
    """A command that has reported failures of its own returns False."""
    startup.end()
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
