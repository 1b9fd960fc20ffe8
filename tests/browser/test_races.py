"""What the user or the browser does at an awkward moment."""

import threading

from playwright.sync_api import expect

from native_host import settings
from tests.support.documents import BEES, FACT, bees_page, page
from tests.support.panel import answer_of, ask, finished, summary
from tests.support.programs import wait_for

# Holds the worker's script injections until `letGo` is called.
HOLD_CAPTURE = """() => {
  const { executeScript } = chrome.scripting;
  const { promise, resolve } = Promise.withResolvers();
  globalThis.letGo = resolve;
  chrome.scripting.executeScript = (injection) => {
    globalThis.isHolding = true;
    return promise.then(() => executeScript(injection));
  };
}"""


def hold_capture(browser, start):
    browser.worker.evaluate(HOLD_CAPTURE)
    result = start()
    wait_for(lambda: browser.worker.evaluate("globalThis.isHolding"))
    return result


def test_a_click_counts_though_the_answer_grows_under_the_pointer(browser, site, model):
    pressed = threading.Event()
    model.scripts = [BEES[0], [f"{BEES[1]} Then", lambda *_: pressed.wait(120), " more."]]
    summary(panel := browser.summarize(site.add("/", bees_page())))
    answer_of(ask(panel, "How many flowers?")).locator(".cite").hover()
    panel.clock.install()
    panel.clock.pause_at(panel.evaluate("Date.now() / 1000 + 60"))  # a press holds the panel only so long
    panel.mouse.down()
    pressed.set()
    wait_for(lambda: "more." in browser.worker.evaluate("chrome.storage.session.get(null).then(JSON.stringify)"))
    panel.mouse.up()
    assert browser.highlighted() == BEES[1]


def test_a_page_that_is_left_while_it_is_read_is_not_taken_for_the_next(browser, site, model):
    summary(panel := browser.summarize(site.add("/", bees_page())))
    turn = hold_capture(browser, lambda: ask(panel, "Who dances?"))
    browser.open(site.add("/next", page(f"<p>{FACT}</p>")))
    browser.worker.evaluate("letGo()")
    expect(turn).to_contain_text("The page changed while it was being read")
    assert len(model.bodies) == 1


def test_a_question_during_the_check_for_changes_leaves_no_stopped_summary(browser, site, model):
    summary(panel := browser.summarize(site.add("/", bees_page())))
    hold_capture(browser, browser.click_toolbar)
    expect(turn := ask(panel, "Who dances?")).to_be_visible()
    browser.worker.evaluate("letGo()")
    finished(turn)
    expect(panel.locator("article")).to_have_count(2)


def test_a_discarded_tab_keeps_a_conversation_that_the_history_lacks(browser, site, model):
    settings.store("history.enabled", "false")
    model.scripts = [BEES[0]]
    summary(panel := browser.summarize(site.add("/", bees_page())))
    tab_id = browser.worker.evaluate("chrome.tabs.query({active: true}).then(([tab]) => tab.id)")
    browser.worker.evaluate("chrome.tabs.create({})")
    expect(panel.locator("article")).to_have_count(0)
    discard = "async (id) => chrome.tabs.update((await chrome.tabs.discard(id)).id, {active: true})"
    browser.worker.evaluate(discard, tab_id)
    expect(answer_of(panel)).to_have_text(BEES[0])
