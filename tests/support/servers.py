"""Loopback stand-ins: a web site, an OpenAI-compatible model server and a model hub."""

import contextlib
import hashlib
import json
import re
import select
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server:
    def __init__(self):
        owner = self
        self.requests = []

        class Handler(BaseHTTPRequestHandler):
            def handle_request(self):
                owner.requests.append(self)
                with contextlib.suppress(ConnectionError):
                    owner.respond(self)

            do_GET = do_POST = handle_request

            def reply(self, body, status=200, headers=None):
                body = (
                    body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
                )
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()


class Site(Server):
    def __init__(self):
        self._pages = {}
        super().__init__()

    def add(self, path, body, content_type="text/html; charset=utf-8", host="127.0.0.1", cookie=None, headers=None):
        """`cookie` puts the page behind a login."""
        self._pages[path] = (body, {"Content-Type": content_type} | (headers or {}), cookie)
        return f"http://{host}:{self.port}{path}"

    def respond(self, request):
        if request.path not in self._pages:
            return request.reply("Not found", 404)
        body, headers, cookie = self._pages[request.path]
        if cookie and cookie not in request.headers.get("Cookie", ""):
            return request.reply("Log in first", 403)
        return request.reply(body, headers=headers)


def hangs(model, request):
    """A script step: sends nothing more until the client goes away."""
    select.select([request.connection], [], [], 60)
    model.abandoned.set()
    raise ConnectionError


def dies(model, request):
    raise ConnectionError


class ScriptedModel(Server):
    """Each request takes the next script: a reply, or a list of text pieces, raw chunks and steps like `hangs`."""

    def __init__(self):
        self.scripts = []
        self.bodies = []
        self.read_ahead = []
        """Requests for one token, which take no script."""
        self.names = ["scripted"]
        self.key = None
        self.unknown_fields = ()
        self.abandoned = threading.Event()
        super().__init__()

    @property
    def prompts(self):
        return ["\n".join(message["content"] for message in body["messages"]) for body in self.bodies]

    def respond(self, request):
        if self.key and request.headers["Authorization"] != f"Bearer {self.key}":
            return request.reply({"error": {"message": "Invalid API Key"}}, 401)
        if request.path == "/v1/models":
            return request.reply({"data": [{"id": name} for name in self.names]})
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        if any(field in body for field in self.unknown_fields):
            return request.reply({"error": {"message": "Unrecognized request argument"}}, 400)
        is_read_ahead = body.get("max_tokens") == 1 and body["messages"][0]["role"] == "system"
        (self.read_ahead if is_read_ahead else self.bodies).append(body)
        script = self.scripts.pop(0) if self.scripts and not is_read_ahead else "Nothing was scripted."
        if isinstance(script, tuple):
            return request.reply(*script)
        request.send_response(200)
        request.send_header("Content-Type", "text/event-stream")
        request.end_headers()
        for step in re.findall(r"\s*\S{1,4}", script) if isinstance(script, str) else script:
            if callable(step):
                step(self, request)
            else:
                chunk = step if isinstance(step, dict) else {"choices": [{"delta": {"content": step}}]}
                request.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        return request.wfile.write(b"data: [DONE]\n\n")


class Hub(Server):
    """Serves `repositories[name][path]`, as bytes or a file, and refuses every other repository."""

    def __init__(self):
        self.repositories = {}
        self.cuts_after = None
        self.corrupts = False
        super().__init__()

    def respond(self, request):
        listing = re.match(r"/api/models/(.+)/tree/main", request.path)
        repository, _, path = request.path[1:].partition("/resolve/main/")
        files = self.repositories.get(listing[1] if listing else repository)
        if files is None:
            return request.reply({"error": "Forbidden"}, 403)
        files = {name: data if isinstance(data, bytes) else data.read_bytes() for name, data in files.items()}
        if listing:
            return request.reply([_listed(name, data) for name, data in files.items()])
        start = int(re.match(r"bytes=(\d+)-", request.headers["Range"])[1])
        rest = (files[path][::-1] if self.corrupts else files[path])[start:]
        request.reply(rest[: self.cuts_after], 206, {"Content-Length": len(rest)})
        return time.sleep(0.05)  # lets the client take what was sent before the connection drops


def _listed(path, data):
    digest = hashlib.sha256(data).hexdigest()
    lfs = {"oid": digest, "size": len(data), "pointerSize": 130}
    return {"type": "file", "path": path, "size": len(data), "oid": digest[:40], "lfs": lfs}
