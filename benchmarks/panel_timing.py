"""Times questions in a real browser, from the Enter key to the screen."""

from html import escape

from playwright.sync_api import sync_playwright

from native_host.jobs import installation
from tests.support.chromium import Chromium
from tests.support.documents import page
from tests.support.panel import finished
from tests.support.servers import Site

_MS_A_KEY = 40
_NOTE_ARRIVALS = """() => {
  const before = document.querySelector("article:last-child")?.id;
  window.arrivals = {};
  addEventListener("keydown", () => { arrivals.start = performance.now(); }, {capture: true, once: true});
  window.observer?.disconnect();
  window.observer = new MutationObserver(() => {
    const article = document.querySelector("article:last-child");
    if (article.id === before) return;
    if (article.querySelector(".key-sentences .quote")) arrivals.passage ??= performance.now();
    if (article.querySelector(".answer").textContent.trim()) arrivals.word ??= performance.now();
  });
  observer.observe(document.body, {subtree: true, childList: true});
}"""


def panel_waits(questions, profile):
    """For each question, on a page that is new to the browser: seconds to the best passage and to the first word."""
    installation.install(profile)
    waits = []
    with sync_playwright() as playwright, Site() as site, Chromium(playwright, profile) as browser:
        panel = browser.summarize(site.add("/", "<p>Ready.</p>"))
        for nth, question in enumerate(questions):
            before = panel.locator("article").last.get_attribute("id")
            browser.open(site.add(f"/{nth}", _as_html(question["path"])))
            browser.click_toolbar()
            panel.locator(f'article:not([id="{before}"]) .key-sentences .quote').first.wait_for()
            panel.evaluate("document.getElementById('stop').click()")
            box = panel.get_by_label("Question")
            box.press_sequentially(question["question"], delay=_MS_A_KEY)
            panel.evaluate(_NOTE_ARRIVALS)
            box.press("Enter")
            finished(panel.locator("article").nth(1))
            times = panel.evaluate("arrivals")
            waits.append([(times.get(name, times["word"]) - times["start"]) / 1000 for name in ("passage", "word")])
    return waits


def _as_html(path):
    text = path.read_text("utf-8")
    if path.suffix == ".html":
        return text
    lines = list(filter(None, map(escape, text.splitlines())))
    return page("<article>" + "".join(f"<p>{line}</p>" for line in lines) + "</article>", lines[0][:100])
