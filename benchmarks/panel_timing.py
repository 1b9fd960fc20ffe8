"""Times the panel in a real browser, from the click or the Enter key to the screen."""

import base64
import contextlib
import time
from html import escape

from playwright.sync_api import sync_playwright

from native_host.jobs import installation
from tests.support.chromium import Chromium
from tests.support.documents import page
from tests.support.panel import finished
from tests.support.servers import Site

_MS_A_KEY = 40
_LONGEST_WAIT_MS = 600_000
_NOTE_ARRIVALS = """() => {
  const before = document.querySelector("article:last-child")?.id;
  const parts = {passage: ".key-sentences .quote", results: ".results li", word: ".answer"};
  window.arrivals = {};
  const note = (name) => { arrivals[name] ??= Date.now(); };
  addEventListener("keydown", () => note("key"), {capture: true, once: true});
  window.observer?.disconnect();
  window.observer = new MutationObserver(() => {
    if (document.querySelector("#reader:not([hidden]) .block")) note("page");
    if (arrivals.page && document.getElementById("reading").hidden) note("pages");
    const article = document.querySelector("article:last-child");
    if (!article || article.id === before) return;
    for (const name in parts) if (article.querySelector(parts[name])?.textContent.trim()) note(name);
    if (/done|failed/.test(article.dataset.state)) note("end");
  });
  observer.observe(document.body, {subtree: true, childList: true, attributes: true});
}"""
_DROP = """(encoded) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (each) => each.charCodeAt(0))], "dropped.pdf"));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
  return Date.now();
}"""


class TimedPanel:
    """Each step gives the seconds until each thing was on screen, and the clock's time at its `start`."""

    def __init__(self, browser, site):
        self.browser, self._site, self._pages = browser, site, 0
        self._panel = browser.summarize(site.add("/", "<p>Ready.</p>"))

    def open(self, data):
        """At an address that is new to the browser."""
        self.stop()
        self._pages += 1
        kind = "application/pdf" if data.startswith(b"%PDF") else "text/html; charset=utf-8"
        self.browser.open(self._site.add(f"/{self._pages}", data, kind))

    def click_toolbar(self, until):
        self._panel.evaluate(_NOTE_ARRIVALS)
        start = time.time() * 1000
        self.browser.click_toolbar()
        return self._since(start, until)

    def stop(self):
        self._panel.evaluate("document.getElementById('stop').click()")

    def ask(self, question, scope="This page"):
        self._panel.get_by_role("radio", name=scope).check()
        box = self._panel.get_by_label("Question")
        box.press_sequentially(question, delay=_MS_A_KEY)
        self._panel.evaluate(_NOTE_ARRIVALS)
        box.press("Enter")
        waits = self._since(self._panel.evaluate("arrivals.key"), "end")
        finished(self._panel.locator("article").last)
        return waits

    def drop(self, pdf):
        """Ends with the panel back at the tab."""
        self._panel.evaluate(_NOTE_ARRIVALS)
        waits = self._since(self._panel.evaluate(_DROP, base64.b64encode(pdf).decode()), "pages")
        self._panel.get_by_label("Back to this tab").click()
        self._panel.locator("#reader").wait_for(state="hidden")
        return waits

    def _since(self, start, until):
        # The panel's policy forbids what `wait_for_function` evaluates.
        deadline = start + _LONGEST_WAIT_MS
        while until not in (times := self._panel.evaluate("arrivals")):
            assert time.time() * 1000 < deadline, self._panel.inner_text("body")
            time.sleep(0.1)
        return {name: (at - start) / 1000 for name, at in times.items()} | {"start": start / 1000}


@contextlib.contextmanager
def timed_panel(profile):
    installation.install(profile)
    with sync_playwright() as playwright, Site() as site, Chromium(playwright, profile) as browser:
        yield TimedPanel(browser, site)


def panel_waits(questions, profile):
    """For each question, on a page that is new to the browser: seconds to the best passage and to the first word."""
    waits = []
    with timed_panel(profile) as panel:
        for question in questions:
            panel.open(_as_html(question["path"]).encode())
            panel.click_toolbar(until="passage")
            panel.stop()
            times = panel.ask(question["question"])
            waits.append([times.get(name, times["word"]) for name in ("passage", "word")])
    return waits


def _as_html(path):
    text = path.read_text("utf-8")
    if path.suffix == ".html":
        return text
    lines = list(filter(None, map(escape, text.splitlines())))
    return page("<article>" + "".join(f"<p>{line}</p>" for line in lines) + "</article>", lines[0][:100])
