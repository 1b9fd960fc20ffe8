"""Standard streams for processes whose output is a protocol."""

import json
import os
import sys
from typing import Any, BinaryIO


def claim_stdout() -> BinaryIO:
    """Puts the real standard output aside, so that a library's stray print cannot corrupt it."""
    claimed = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return claimed


def claim_stdin() -> BinaryIO:
    """On Windows, a library or a child that so much as looks at the standard input hangs while a thread reads it."""
    claimed = os.fdopen(os.dup(0), "rb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return claimed


class Parent:
    """A child process's end of `children.run_child`. Make it before importing any library."""

    def __init__(self) -> None:
        self._output = claim_stdout()
        self.request: dict[str, Any] = {}
        self.payload = b""
        self.await_request()

    def await_request(self) -> None:
        """Takes the next request, or ends this process if there will be none."""
        if not (line := sys.stdin.buffer.readline()):
            sys.exit()
        self.request, size = json.loads(line)
        self.payload = sys.stdin.buffer.read(size)

    def reply(self, message: object) -> None:
        self._output.write(json.dumps(message).encode() + b"\n")
        self._output.flush()
