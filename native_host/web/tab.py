"""A tab in a Chrome that the host drives: waits for its page, then captures or prints it."""

import asyncio
import base64
import time
from contextlib import suppress
from functools import cache
from typing import Any

from native_host import paths
from native_host.errors import RenderError
from native_host.source import Source
from native_host.web.devtools import DevTools, RefusedError
from native_host.web.replies import check_limit

LEAST_TEXT = 200
"""A page with fewer characters may still be waiting for its content."""

SECONDS_TO_ANSWER = 20.0
"""For Chrome to start and to hand a page over, besides the wait for its scripts."""

_QUIET_SECONDS = 0.4
_QUIET_SECONDS_IN_DOUBT = 2.0
_STATE = "[document.readyState, document.body?.innerText.length ?? 0]"


class Tab:
    def __init__(self, devtools: DevTools, target: str, session: str) -> None:
        self.target, self._devtools, self._session = target, devtools, session
        self._loading: set[str] = set()
        devtools.listeners[session] = self.on_event

    async def call(self, method: str, /, **params: Any) -> Any:
        return await self._devtools.call(method, self._session, **params)

    def post(self, method: str, /, **params: Any) -> None:
        self._devtools.post(method, self._session, **params)

    def on_event(self, method: str, params: dict[str, Any]) -> None:
        if method == "Network.requestWillBeSent" and params.get("type") in ("Script", "XHR", "Fetch"):
            self._loading.add(params["requestId"])
        elif method in ("Network.loadingFinished", "Network.loadingFailed"):
            self._loading.discard(params["requestId"])
        elif method == "Page.javascriptDialogOpening":
            self.post("Page.handleJavaScriptDialog", accept=False)

    async def go_to(self, url: str) -> str:
        """Chrome's name for what went wrong, if anything did."""
        await asyncio.gather(self.call("Page.enable"), self.call("Network.enable"))
        return str((await self.call("Page.navigate", url=url)).get("errorText", ""))

    async def settle(self, seconds: float) -> bool:
        """Waits for the text to stop changing. False if it was still empty or changing when the time was up."""
        last, since = None, time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while True:
                    await asyncio.sleep(0.1)
                    with suppress(RefusedError):  # between two documents
                        ready, length = await self.evaluate(_STATE)
                        busy, thin = ready != "complete" or bool(self._loading), length < LEAST_TEXT
                        if (busy, length) != last or (busy and thin):
                            last, since = (busy, length), time.monotonic()
                        elif time.monotonic() - since > (_QUIET_SECONDS_IN_DOUBT if busy or thin else _QUIET_SECONDS):
                            return True
        return False

    async def evaluate(self, expression: str) -> Any:
        reply = await self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RefusedError("The page's scripts kept Sidelight from reading it.")
        return reply["result"].get("value")

    async def take(self, name: str, limit: int, *, printed: bool) -> Source:
        address = await self.evaluate("location.href")
        if address.startswith("chrome-error:"):
            raise RenderError("The page did not load in Chrome.")
        if printed:
            await self.call("Emulation.setEmulatedMedia", media="screen")
            data = base64.b64decode((await self.call("Page.printToPDF"))["data"])
        else:
            data = str(await self.evaluate(_capture_script())).encode(errors="replace")
        check_limit(len(data), limit)
        return Source(name, data, "application/pdf" if printed else "text/html", base_url=address, captured=True)


@cache
def _capture_script() -> str:
    """The extension's own capture, so that a page reads the same here as in a tab."""
    folder = paths.bundled_extension_dir() / "page"
    modules = "\n".join((folder / name).read_text("utf-8") for name in ("capture.js", "mathjax.js"))
    return f"""((chrome) => {{
        {modules.replace("export function", "function")}
        const page = captureFrame(0, mathJaxSources());
        const dates = document.querySelectorAll('meta[content]:not([http-equiv]), script[type="application/ld+json"]');
        return `<!doctype html>${{page.head}}${{[...dates].map((node) => node.outerHTML).join("")}}`
            + page.html;
    }})({{dom: {{openOrClosedShadowRoot: (element) => element.shadowRoot}}}})"""


async def new_tab(devtools: DevTools, **where: Any) -> tuple[str, str]:
    """A blank tab's target and session."""
    target = (await devtools.call("Target.createTarget", url="about:blank", **where))["targetId"]
    return target, (await devtools.call("Target.attachToTarget", targetId=target, flatten=True))["sessionId"]
