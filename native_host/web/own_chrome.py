"""Opens a typed URL in the user's own Chrome, in debugging mode, where their logins work."""

import asyncio
import base64
from contextlib import aclosing, suppress

import aiohttp
import websockets
from yarl import URL

from native_host.errors import FetchError, RenderError
from native_host.settings import FetchSettings
from native_host.source import MAX_BYTES, Source
from native_host.web.devtools import DevTools
from native_host.web.guard import Guard
from native_host.web.replies import naming_failures, require_success
from native_host.web.session import open_session
from native_host.web.tab import SECONDS_TO_ANSWER, Tab, new_tab

_FACTS = "[location.href, document.contentType, performance.getEntriesByType('navigation')[0]?.responseStatus ?? 0]"
# Chrome's viewers do not give up their bytes, so the file is asked for again.
_FILE = """fetch(location.href).then((reply) => reply.blob()).then((blob) => new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.readAsDataURL(blob);
}))"""


async def read(url: str, settings: FetchSettings) -> Source | None:
    """None for an address that Chrome would download and not show."""
    try:
        address = await _socket_address(settings.own_chrome_url)
        socket = await websockets.connect(address, proxy=None, max_size=2 * MAX_BYTES, ping_interval=None)
    except (aiohttp.ClientError, websockets.WebSocketException, OSError, ValueError, KeyError, TypeError) as error:
        raise RenderError(
            f"No Chrome in debugging mode answers at {settings.own_chrome_url}. "
            "Start it with --remote-debugging-port, or empty `fetch.own_chrome_url`."
        ) from error
    async with socket, aclosing(DevTools(socket)) as devtools:
        tab = Tab(devtools, *await new_tab(devtools, background=True))
        try:
            with naming_failures():
                async with asyncio.timeout(settings.render_seconds + SECONDS_TO_ANSWER):
                    return await _read(tab, url, settings)
        except websockets.ConnectionClosed as error:
            raise RenderError("Chrome stopped before the page was read.") from error
        finally:
            with suppress(RenderError, TimeoutError, websockets.ConnectionClosed):
                await asyncio.wait_for(devtools.call("Target.closeTarget", targetId=tab.target), 2)


async def _socket_address(url: str) -> str:
    if URL(url).scheme == "ws":
        return url
    async with (
        open_session(aiohttp.ClientTimeout(total=5), use_proxy=False) as session,
        session.get(URL(url).origin() / "json/version") as response,
    ):
        return str((await response.json())["webSocketDebuggerUrl"])


async def _read(tab: Tab, url: str, settings: FetchSettings) -> Source | None:
    await tab.call("Emulation.setFocusEmulationEnabled", enabled=True)  # a hidden tab's timers and frames stall
    if (failure := await tab.go_to(url)) == "net::ERR_ABORTED":
        return None
    if failure:
        raise FetchError(f"Chrome could not open the address: {failure}.")
    await tab.settle(settings.render_seconds)
    address, kind, status = await tab.evaluate(_FACTS)
    require_success(status)
    # The user's Chrome goes where it is sent, but what it finds at a private address that was not typed is not read.
    if not (guard := Guard(settings, url)).exempts(URL(address)):
        await guard.check(URL(address))
    if "html" in kind:
        return await tab.take(url, MAX_BYTES, printed=settings.ocr_everything)
    return Source(url, base64.b64decode(await tab.evaluate(_FILE)), kind, base_url=address)
