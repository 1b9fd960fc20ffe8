"""A SOCKS5 server on loopback, through which one rendered page makes its connections, each by way of a `Guard`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

from yarl import URL

from native_host.errors import FetchError, PrivateAddressError
from native_host.web.guard import Guard

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECT_BY_NAME = b"\x05\x01\x00\x03"  # Chrome sends addresses as names too
_GRANTED, _REFUSED = (bytes([5, code, 0, 1, 0, 0, 0, 0, 0, 0]) for code in (0, 2))


class Gateway:
    def __init__(self, guard: Guard, max_bytes: int) -> None:
        self.refused_private = False
        self._guard, self._bytes_left = guard, max_bytes
        self._tasks: list[asyncio.Task[None]] = []

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[int]:
        """Gives the port."""

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._tasks.append(asyncio.create_task(self._serve(reader, writer)))
            self._tasks[-1].add_done_callback(lambda _: writer.close())

        server = await asyncio.start_server(accept, "127.0.0.1", 0)
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            server.close()
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            sock = await self._guard.connect(await _destination(reader, writer))
        except (FetchError, OSError, EOFError, ValueError) as error:
            self.refused_private |= isinstance(error, PrivateAddressError)
            writer.write(_REFUSED)
            return
        site_reader, site_writer = await asyncio.open_connection(sock=sock)
        with closing(site_writer):
            writer.write(_GRANTED)
            await asyncio.gather(self._relay(reader, site_writer), self._relay(site_reader, writer))

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError):
            while self._bytes_left > 0 and (chunk := await reader.read(2**16)):
                self._bytes_left -= len(chunk)
                writer.write(chunk)
                await writer.drain()


async def _destination(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> URL:
    _, method_count = await reader.readexactly(2)
    await reader.readexactly(method_count)
    writer.write(_NO_AUTHENTICATION)
    request = await reader.readexactly(5)
    if not request.startswith(_CONNECT_BY_NAME):
        raise ValueError(request)
    host, port = (await reader.readexactly(request[4])).decode(), int.from_bytes(await reader.readexactly(2))
    return URL.build(scheme="https" if port == 443 else "http", host=host, port=port)
