"""A small public internet that never leaves this machine, and proxies in front of it."""

import asyncio
import contextlib
import select
import socket
import socketserver
import threading
from urllib.parse import urlsplit

import aiohappyeyeballs

from native_host import settings
from native_host.jobs.fetching import WebReader
from native_host.jobs.read import Shelf
from tests.support.servers import Site

PUBLIC = "93.184.216.34"
PROSE = "Honey bees tell each other where flowers are with a dance on the comb. " * 4


def page(text=PROSE, head=""):
    return f"<!doctype html><html><head><title>Bees</title>{head}</head><body><p>{text}</p></body></html>"


class Web(Site):
    """A page may also be a function of the request."""

    def __init__(self):
        self.handlers = {}
        super().__init__()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def redirect(self, path, target):
        self.handlers[path] = lambda request: request.reply("", 302, {"Location": target})

    def respond(self, request):
        return self.handlers.get(request.path, super().respond)(request)


class Internet:
    """Every `.test` name is public unless `names` says otherwise, and every public connection ends at `web`.

    A connection to 127.0.0.1 is made as asked; any other is recorded and refused.
    """

    def __init__(self, web, monkeypatch):
        self.web, self.names, self.lookups, self.connections = web, {}, [], []
        real_lookup, real_connect = socket.getaddrinfo, aiohappyeyeballs.start_connection

        def lookup(host, port, *more, **options):
            if host in ("127.0.0.1", "localhost"):
                return real_lookup("127.0.0.1", port, *more, **options)
            self.lookups.append(host)
            answer = self.names.get(host, [PUBLIC] if host.endswith(".test") else [])
            if not (addresses := answer() if callable(answer) else answer):
                raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
            return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port or 0)) for address in addresses]

        async def connect(addr_infos, **options):
            self.connections += [each[4][0] for each in addr_infos]
            address, port = addr_infos[0][4][:2]
            if address not in (PUBLIC, "127.0.0.1"):
                raise ConnectionRefusedError("outside the test's internet")
            target = ("127.0.0.1", web.port if address == PUBLIC else port)
            return await real_connect([(socket.AF_INET, socket.SOCK_STREAM, 6, "", target)], **options)

        monkeypatch.setattr(socket, "getaddrinfo", lookup)
        monkeypatch.setattr(aiohappyeyeballs, "start_connection", connect)
        monkeypatch.setattr("native_host.web.proxies.getproxies", dict)


class Proxy(socketserver.ThreadingTCPServer):
    """Speaks SOCKS5 and HTTP, records each destination, and connects them all to one site."""

    daemon_threads = True

    def __init__(self, site):
        self.site, self.destinations, self.heads = site, [], []
        super().__init__(("127.0.0.1", 0), None)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def finish_request(self, client, _):
        with socket.create_connection(("127.0.0.1", self.site.port)) as site, contextlib.suppress(ConnectionError):
            self._open(client, site)
            while chunk := (source := select.select([client, site], [], [])[0][0]).recv(65536):
                (site if source is client else client).sendall(chunk)

    def _open(self, client, site):
        if (head := client.recv(65536))[0] == 5:
            client.sendall(b"\x05\x00")
            request = client.recv(300)
            self.destinations.append(request[5:-2].decode() if request[3] == 3 else socket.inet_ntoa(request[4:8]))
            return client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        self.heads.append(head.decode())
        method, target, rest = head.decode().split(" ", 2)
        self.destinations.append(target)
        if method == "CONNECT":
            return client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        return site.sendall(f"{method} {urlsplit(target).path} {rest}".encode())


def configure(**values):
    for name, value in values.items():
        settings.store(f"fetch.{name}", str(value))


def with_reader(steps):
    async def run():
        async with contextlib.aclosing(Shelf()) as shelf, contextlib.aclosing(WebReader(shelf)) as reader:
            return await steps(reader)

    return asyncio.run(run())


def fetched(url, typed=False, **options):
    """The whole document, read by a reader of its own."""

    async def steps(reader):
        opened = await reader.open(url, now := settings.load(), typed=typed, **options)
        async for _ in opened.subject.read_all(now):
            pass
        return opened.document

    return with_reader(steps)


def text_of(url, **options):
    return "\n".join(block.text for block in fetched(url, **options).blocks)
