"""Frame times in the panel while a 200-message conversation streams and scrolls, in a real browser."""

import os
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from native_host import settings
from native_host.jobs import installation
from native_host.store import conversations, database
from tests.support.chromium import Chromium
from tests.support.documents import FACT, QUESTION, long_page
from tests.support.panel import ask, finished, summary
from tests.support.servers import ScriptedModel, Site

_TURNS = 100  # a question and an answer each
_SECONDS_A_WORD = 0.02
_ANSWER = f"{FACT} " + " ".join(f"Remark {n} adds a **little** more about the harbour and its boats." for n in range(6))
_STREAMED = f"{FACT} " + " ".join(f"Boat {n} left quay {n * 7} with {n * 13} crates aboard." for n in range(20))
_NOTE_FRAMES = """(pixelsAFrame) => {
  const chat = document.getElementById("chat"), frames = (window.frameTimes = []);
  requestAnimationFrame(function note(now) {
    frames.push(now);
    if (pixelsAFrame) chat.scrollTop -= pixelsAFrame;
    if (window.frameTimes === frames) requestAnimationFrame(note);
  });
}"""


def main():
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model, Site() as site:
        os.environ["SIDELIGHT_HOME"] = folder
        settings.store("discovery.ports", "")
        settings.store("model.url", model.url)
        installation.install(profile := Path(folder, "profile"))
        with sync_playwright() as playwright, Chromium(playwright, profile) as browser:
            _measure(browser, model, site.add("/", long_page(20_000)))


def _measure(browser, model, url):
    slowly = [step for word in _STREAMED.split() for step in (f" {word}", lambda *_: time.sleep(_SECONDS_A_WORD))]
    model.scripts = [FACT, _ANSWER, slowly, slowly]
    summary(panel := browser.summarize(url))
    finished(ask(panel, QUESTION))
    _report("streaming, 4 messages", panel, lambda: _stream(panel))
    _lengthen()

    first, browser.tab = browser.tab, browser.context.new_page()
    first.close()
    browser.open(url)
    started = time.perf_counter()
    browser.click_toolbar()
    panel.wait_for_function(f"() => document.querySelectorAll('article[data-state=done]').length === {_TURNS}")
    print(f"{2 * _TURNS} messages come back from the history in {time.perf_counter() - started:.2f} s")
    _report(f"streaming, {2 * _TURNS} messages", panel, lambda: _stream(panel))
    _report(f"scrolling, {2 * _TURNS} messages", panel, lambda: time.sleep(3), pixels_a_frame=150)


def _lengthen():
    with database.writing() as connection:
        kept = conversations.load(connection, conversations.listed(connection)[0].id)
        turn = kept.turns[1]
        for nth in range(_TURNS - len(kept.turns)):
            turn.id = f"copy{nth}"
            conversations.add_turn(connection, kept.id, kept.address, kept.title, turn)


def _stream(panel):
    """Playwright's own locators would search the whole conversation in each frame."""
    panel.evaluate(
        """(question) => new Promise((resolve) => {
          const turns = document.getElementById("turns"), before = turns.lastElementChild;
          document.getElementById("question").value = question;
          document.getElementById("composer").requestSubmit();
          const hasEnded = (last) => last !== before && last.dataset.state !== "working";
          setInterval(() => hasEnded(turns.lastElementChild) && resolve(), 50);
        })""",
        QUESTION,
    )
    assert panel.evaluate("document.getElementById('turns').lastElementChild.dataset.state") == "done"


def _report(name, panel, act, pixels_a_frame=0):
    panel.evaluate(_NOTE_FRAMES, pixels_a_frame)
    act()
    gaps = sorted(panel.evaluate("frameTimes.slice(1).map((time, nth) => time - frameTimes[nth])"))
    middle, high = statistics.median(gaps), gaps[int(len(gaps) * 0.95)]
    print(f"{name}: {len(gaps)} frames, median {middle:.1f} ms, 95% {high:.1f} ms, longest {gaps[-1]:.1f} ms")


if __name__ == "__main__":
    main()
