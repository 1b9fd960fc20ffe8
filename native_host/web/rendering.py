"""Runs a fetched page's scripts in a headless Chrome whose only way out is the guard."""

import asyncio
import base64
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from yarl import URL

from native_host.errors import RenderError
from native_host.settings import FetchSettings
from native_host.source import Source
from native_host.web.devtools import Channel, DevTools
from native_host.web.gateway import Gateway
from native_host.web.guard import Guard
from native_host.web.headers import headers_for
from native_host.web.tab import SECONDS_TO_ANSWER, Tab, new_tab

_NO_WEBRTC = "delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection;"


class _ServedTab(Tab):
    """Shows the bytes that were fetched. A move to another address is not made here, but left to the caller."""

    def __init__(self, devtools: DevTools, target: str, session: str, source: Source) -> None:
        super().__init__(devtools, target, session)
        self.moved_to: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._source, self._served = source, ""

    def on_event(self, method: str, params: dict[str, Any]) -> None:
        if method != "Fetch.requestPaused":
            return super().on_event(method, params)
        which, request = {"requestId": params["requestId"]}, params["request"]
        is_document = params["resourceType"] == "Document"
        is_top = is_document and params["frameId"] == self.target
        if is_top and not self._served:
            self._served, source = request["url"], self._source
            kind = "application/xhtml+xml" if "xhtml" in source.media_type else "text/html"
            headers = [{"name": "Content-Type", "value": kind + f"; charset={source.charset}" * bool(source.charset)}]
            body = base64.b64encode(source.data).decode()
            return self.post("Fetch.fulfillRequest", **which, responseCode=200, responseHeaders=headers, body=body)
        if is_document and (not is_top or request["url"] == self._served):
            return self.post("Fetch.continueRequest", **which)
        if is_top and request["method"] == "GET" and not self.moved_to.done():
            self.moved_to.set_result(request["url"])
        return self.post("Fetch.failRequest", **which, errorReason="Aborted")


async def render(source: Source, chrome: Channel, loopback_name: str, settings: FetchSettings) -> Source | str:
    """The page as HTML, or as PDF with `ocr_everything`; or the address that it sends its reader on to."""
    limit = int(settings.max_megabytes * 2**20)
    gateway = Gateway(Guard(settings), limit)  # what a page loads is never exempt, even where the page was typed
    try:
        async with (
            asyncio.timeout(settings.render_seconds + SECONDS_TO_ANSWER),
            gateway.listening() as port,
            aclosing(DevTools(chrome)) as devtools,
        ):
            tab = await _open(devtools, f"socks5://{loopback_name}:{port}", source, settings)
            await tab.go_to(source.base_url)
            settling: asyncio.Future[Any] = asyncio.create_task(tab.settle(settings.render_seconds))
            try:
                await asyncio.wait([settling, tab.moved_to], return_when=asyncio.FIRST_COMPLETED)
            finally:
                settling.cancel()
            if tab.moved_to.done():
                return tab.moved_to.result()
            notices = ["The page was still loading when it was read."] * (not settling.result())
            taken = await tab.take(source.name, limit, printed=settings.ocr_everything)
    except TimeoutError as error:
        raise RenderError("The page kept Chrome busy for too long.") from error
    notices += ["Parts at private addresses were not loaded: see `fetch.allow_private`."] * gateway.refused_private
    return replace(taken, notice=" ".join(notices), storable=source.storable and settling.result())


async def _open(devtools: DevTools, proxy: str, source: Source, settings: FetchSettings) -> _ServedTab:
    # Such a context is incognito: what the page stores stays in memory.
    context = await devtools.call("Target.createBrowserContext", proxyServer=proxy, proxyBypassList="<-loopback>")
    await devtools.call("Browser.setDownloadBehavior", behavior="deny", **context)
    tab = _ServedTab(devtools, *await new_tab(devtools, **context), source)
    held = ["Document", "Media", *([] if settings.ocr_everything else ["Image", "Font"])]
    patterns = [{"urlPattern": "*/favicon.ico"}, *({"resourceType": kind} for kind in held)]
    await tab.call("Fetch.enable", patterns=patterns)
    await tab.call("Page.addScriptToEvaluateOnNewDocument", source=_NO_WEBRTC)
    headers = headers_for(URL(source.base_url), settings, named=False)
    agent, language = headers.get("User-Agent", ""), headers.get("Accept-Language", "")
    await tab.call("Emulation.setUserAgentOverride", userAgent=agent, acceptLanguage=language)
    return tab
