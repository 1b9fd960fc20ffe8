"""A real Chromium with the extension loaded, driven by real gestures."""

import contextlib
import os

import psutil

import manifest_installer
from native_host import paths
from tests.support.programs import is_gone, require, wait_for

LOG = "stderr.log"
"""In the profile: what the browser, the extension's consoles and the host have written."""
_FLAGS = (
    "--remote-debugging-port=0 --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-default-browser-check --test-type --password-store=basic "
    "--window-size=1200,800 --window-position=0,0 --no-proxy-server --enable-logging=stderr"
).split()
_ONLY_LOOPBACK = "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


class Chromium:
    """Headless, or on a screen, which the context menu, shortcuts and permission prompts need."""

    def __init__(self, playwright, profile, screen=None, first_run=False):
        if not first_run:  # its tab would take the focus and start the host
            (paths.extension_dir() / "worker/first-run.js").write_text("")
        self._playwright = playwright
        self.screen = screen
        flags = [
            *_FLAGS,
            _ONLY_LOOPBACK,
            f"--user-data-dir={profile}",
            "--ozone-platform=x11" if screen else "--headless",
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        program = require("chromium", "chromium-browser", "google-chrome")
        port_file = profile / "DevToolsActivePort"
        port_file.unlink(missing_ok=True)
        with (profile / LOG).open("ab") as log:
            self.process = psutil.Popen(
                [program, *flags, "about:blank"], env=screen and screen.environment, stdout=log, stderr=log
            )
        self._address = f"http://127.0.0.1:{wait_for(lambda: port_file.exists() and port_file.read_text()).split()[0]}"
        self._connections = []
        browser = self._connect()
        self.context = browser.contexts[0]
        self.tab = self.context.pages[0] if self.context.pages else self.context.wait_for_event("page")
        self._devtools = browser.new_browser_cdp_session()
        self.extension_id = self._devtools.send("Extensions.loadUnpacked", {"path": str(paths.extension_dir())})["id"]
        assert self.extension_id == manifest_installer.extension_id()
        wait_for(lambda: self._pumped(self.context.service_workers))
        wait_for(lambda: self.worker.evaluate("Boolean(globalThis.chrome?.action?.onClicked.hasListeners())"))
        wait_for(lambda: self.worker.evaluate("chrome.contextMenus.update('page', {}).then(() => true, () => false)"))

    @property
    def worker(self):
        return next(each for each in self.context.service_workers if self.extension_id in each.url)

    def open(self, url):
        self.tab.goto(url)
        return self.tab

    def click_toolbar(self, tab=None):
        def found():
            tabs = self._devtools.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
            return next((each for each in tabs if each["url"] == (tab or self.tab).url), None)

        target = wait_for(found)
        self._devtools.send("Extensions.triggerAction", {"id": self.extension_id, "targetId": target["targetId"]})

    def panel(self):
        """The open side panel or popup. Playwright sees those only if it connects after they open."""
        wait_for(
            lambda: any("panel.html" in each["url"] for each in self._devtools.send("Target.getTargets")["targetInfos"])
        )
        panel = wait_for(
            lambda: next((each for each in self._connect().contexts[0].pages if "panel.html" in each.url), None)
        )
        panel.wait_for_selector("#state > *, article, #selection > *", state="attached")
        return panel

    def summarize(self, url):
        self.open(url)
        self.click_toolbar()
        return self.panel()

    def point_at(self, selector):
        """Moves the real pointer to the start of an element."""
        x, y = self.tab.locator(selector).evaluate(
            """(element) => {
              const box = element.getClientRects()[0], frame = (outerWidth - innerWidth) / 2;
              return [screenX + Math.min(frame, 4) + box.x + 12, screenY + outerHeight - innerHeight + box.y + 6];
            }"""
        )
        self.screen.xdotool("mousemove", round(x), round(y))

    def click_into_page(self, selector):
        self.tab.locator(selector).scroll_into_view_if_needed()
        self.point_at(selector)
        self.tab.evaluate("window.clicked = false; addEventListener('click', () => { clicked = true })")

        def clicked():
            self.screen.xdotool("click", 1, "sleep", 0.7)  # a new window may drop its first click
            return self.tab.evaluate("clicked")

        wait_for(clicked)

    def save_downloads_in(self, folder):
        self._devtools.send("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})

    def highlighted(self, frame=None):
        script = "[...(CSS.highlights.get('sidelight') ?? [])].join('')"
        return wait_for(lambda: (frame or self.tab).evaluate(script))

    def hosts(self):
        found = []
        for child in self.process.children():  # a host's own child looks like it, until it has started
            with contextlib.suppress(psutil.Error):
                found += [child] * ("native_host.messaging" in child.cmdline())
        return found

    def kill_host(self):
        (host,) = self.hosts()
        host.kill()
        wait_for(lambda: not host.is_running())  # the browser reaps it only once it has closed the port

    def kill_worker(self):
        devtools = self.context.new_cdp_session(self.tab)
        devtools.send("ServiceWorker.enable")
        devtools.send("ServiceWorker.stopAllWorkers")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        family = [] if is_gone(self.process) else [*self.process.children(recursive=True), self.process]
        for connection in self._connections:
            connection.close()
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    def _connect(self):
        self._connections.append(self._playwright.chromium.connect_over_cdp(self._address))
        return self._connections[-1]

    def _pumped(self, workers):
        self.tab.wait_for_timeout(1)  # Playwright takes in events only during its own calls
        return any(self.extension_id in each.url for each in workers)
