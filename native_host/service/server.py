"""`sidelight serve`: listens on loopback until it is told to stop."""

import asyncio
import signal
import socket
import sys
from contextlib import aclosing

from aiohttp import web

from native_host import settings
from native_host.jobs.read import Shelf
from native_host.jobs.searching.web import Web
from native_host.llm.model import Model
from native_host.service import access, loops
from native_host.service.failures import RefusedError
from native_host.service.routes import application

_SECONDS_TO_FINISH = 0.1


async def serve(port: int, *, token_only: bool = False) -> None:
    token = access.stored_token()
    if token_only:
        print(token)
        return
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        loops.require_model_elsewhere(settings.load().model.url, port)
        async with aclosing(Model()) as model, aclosing(Shelf()) as shelf, aclosing(Web(shelf, model)) as jobs:
            app = application(jobs, token, port)
            runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=_SECONDS_TO_FINISH)
            await runner.setup()
            try:
                await web.SockSite(runner, listener).start()
                print(f"The token is in {access.token_file()}. Ctrl-C stops the service.", file=sys.stderr)
                print(f"http://127.0.0.1:{port}", flush=True)
                await stop.wait()
            finally:
                await runner.cleanup()
    for number in (signal.SIGINT, signal.SIGTERM):  # the loop is about to close
        signal.signal(number, signal.SIG_DFL)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0].rstrip(".")  # `os.strerror` lacks Windows' socket errors
        raise RefusedError("port_unavailable", f"Cannot listen on port {port}: {reason}. Try `--port`.") from error
