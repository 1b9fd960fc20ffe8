"""The real `sidelight serve`, and a plain client for it."""

import http.client
import json
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass

import psutil

FORM = "multipart/form-data; boundary=cut-here"


@dataclass
class Reply:
    status: int
    headers: object
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def failure(self):
        return self.status, self.json["error"]["code"]

    @property
    def events(self):
        assert self.headers["Content-Type"] == "text/event-stream", self.text
        data = [line.removeprefix("data: ") for line in self.text.splitlines() if line.startswith("data: ")]
        return [each if each == "[DONE]" else json.loads(each) for each in data]


class Service:
    def __init__(self, home):
        self.home = home
        self.process = psutil.Popen(
            [sys.executable, "-I", "-m", "native_host.cli", "serve", "--port", "0"],
            env=os.environ | {"SIDELIGHT_HOME": str(home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.stderr.read()
        self.port = int(self.url.rpartition(":")[2])
        self.token = (home / "service-token").read_text().strip()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.communicate(timeout=60)

    def start(self, path, body=None, *, method="POST", headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        usual = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        headers = {name: value for name, value in (usual | (headers or {})).items() if value is not None}
        connection.request(method, path, json.dumps(body).encode() if isinstance(body, dict) else body, headers)
        return connection

    def call(self, path, body=None, **options):
        with closing(self.start(path, body, **options)) as connection:
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())

    def upload(self, path, data, name="notes.html", **fields):
        return self.call(path, form(data, name, **fields), headers={"Content-Type": FORM})

    def chat(self, *messages, **fields):
        return self.call("/v1/chat/completions", conversation(*messages, **fields))


def form(data, name, **fields):
    parts = [(f'name="{key}"', value) for key, value in fields.items()]
    parts += [(f'name="file"; filename="{name}"', data)] if data is not None else []
    body = b""
    for heading, value in parts:
        body += f"--cut-here\r\nContent-Disposition: form-data; {heading}\r\n\r\n".encode()
        body += (value if isinstance(value, bytes) else value.encode()) + b"\r\n"
    return body + b"--cut-here--\r\n"


def conversation(*messages, **fields):
    """Bare texts take turns, ending with the user's."""
    said = [
        each
        if isinstance(each, dict)
        else {"role": "user" if (len(messages) - n) % 2 else "assistant", "content": each}
        for n, each in enumerate(messages)
    ]
    return {"model": "sidelight", "messages": said, **fields}
