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


class Parent:
    """A child process's end of `children.run_child`. Make it before importing any library."""

    def __init__(self) -> None:
        self._output = claim_stdout()
        self.request: dict[str, Any] = json.loads(sys.stdin.buffer.readline())
        self.payload = sys.stdin.buffer.read()

    def reply(self, message: object) -> None:
        self._output.write(json.dumps(message).encode() + b"\n")
        self._output.flush()
