"""Runs Sidelight's programs, and finds the system programs that some tests need."""

import base64
import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from native_host import framing

CHECKOUT = Path(__file__).resolve().parents[2]


def unavailable(reason):
    """Skips, except where SIDELIGHT_FORBID_SKIPS is set, as it is in CI."""
    (pytest.fail if os.environ.get("SIDELIGHT_FORBID_SKIPS") else pytest.skip)(reason)


def require(*names):
    return next(filter(None, map(shutil.which, names)), None) or unavailable(f"needs {names[0]} on PATH")


def sidelight(*arguments, stdin="", status=0):
    command = [sys.executable, "-I", "-m", "native_host.cli", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr and "Unexpected failure" not in done.stderr
    return done


def sidelight_json(*arguments, **options):
    return [json.loads(line) for line in sidelight(*arguments, "--json", **options).stdout.splitlines()]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def is_idle(process):
    try:
        return process.cpu_percent(0.1) < 15
    except psutil.NoSuchProcess:
        return True


def children_running(parent, ending):
    """The living children with an argument that ends so."""
    found = []
    for child in parent.children():
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [child] * any(word.endswith(ending) for word in child.cmdline())
    return found


class Host:
    """The native-messaging host, spoken to as the extension does."""

    def __init__(self, command=(sys.executable, "-I", "-m", "native_host.messaging")):
        self.process = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._last_id = 0
        self.send(type="hello", protocol=framing.PROTOCOL)
        self.hello = self.receive()

    def send(self, **message):
        text = json.dumps(message).encode()
        self.process.stdin.write(len(text).to_bytes(4, sys.byteorder) + text)
        self.process.stdin.flush()

    def receive(self):
        message, text = framing.read_message(self.process.stdout), ""
        while message["type"] == "part":
            text += message["text"]
            message = json.loads(text) if message["last"] else framing.read_message(self.process.stdout)
        return message

    def start(self, upload=b"", **request):
        self._last_id += 1
        for at in range(0, len(upload), 2**20):
            self.send(id=self._last_id, type="chunk", data=base64.b64encode(upload[at : at + 2**20]).decode())
        self.send(id=self._last_id, **request)
        return self._last_id

    def replies(self, request_id):
        while True:
            if (reply := self.receive())["id"] == request_id:
                yield reply
                if reply["type"] in ("done", "error"):
                    return

    def call(self, **request):
        """The last reply of each type."""
        return {reply["type"]: reply for reply in self.replies(self.start(**request))}

    def read(self, data, media_type="text/html", **more):
        replies = self.call(type="read", url="https://example.org/", media_type=media_type, upload=data, **more)
        return replies["done"]["document"]

    def children(self, module):
        return children_running(self.process, module)

    def workers(self):
        return self.children("pdf_worker")

    def model_servers(self):
        return self.children("_server")

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)
        self.process.stdout.close()
