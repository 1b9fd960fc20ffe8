import re
import threading

from playwright.sync_api import expect

from native_host import settings
from tests.support.documents import BEES, FACT, QUESTION, bees_page, long_page
from tests.support.panel import answer_of, ask, finished, summary
from tests.support.programs import is_gone, wait_for
from tests.support.servers import hangs


def test_the_real_model_finds_and_cites_a_fact_deep_in_a_long_page(tiny, checker, browser, site):
    panel = browser.summarize(site.add("/", long_page(40_000)))
    expect(answer_of(summary(panel))).not_to_be_empty()
    expect(panel.locator("#model")).to_contain_text("weak model")

    answer = answer_of(finished(ask(panel, QUESTION)))
    expect(answer).to_contain_text("watering can")
    expect(panel.locator("header")).to_contain_text(re.compile(r"Harbour notes.*The model saw \d+% of the text", re.S))
    answer.locator(".cite").first.click()
    assert browser.highlighted() == FACT
    expect(browser.tab.get_by_text(FACT)).to_be_in_viewport()

    (host,) = browser.hosts()
    family = [host, *host.children()]
    browser.process.terminate()
    wait_for(lambda: all(map(is_gone, family)))


def test_key_sentences_come_first_and_a_question_interrupts_the_summary(browser, site, model):
    model.scripts = [[hangs], BEES[2], BEES[3]]
    panel = browser.summarize(site.add("/", bees_page()))
    expect(panel.locator(".key-sentences .quote")).to_have_count(3)
    expect(panel.locator(".progress")).to_contain_text("The model is reading")
    wait_for(lambda: model.bodies)

    expect(answer_of(finished(ask(panel, "How do bees talk?")))).to_have_text(BEES[2])
    assert model.abandoned.wait(30)
    expect(panel.locator("article").first).to_contain_text("Stopped")
    finished(ask(panel, "And in winter?"))
    asked, answered = (each["content"] for each in model.bodies[2]["messages"][1:3])
    assert (asked.split("\n\n")[-1], answered) == ("How do bees talk?", BEES[2])  # after the page's opening


def test_an_answer_streams_and_stop_keeps_what_came(browser, site, model):
    model.scripts = [[f"{BEES[0]} Then", hangs], BEES[1]]
    panel = browser.summarize(site.add("/", bees_page()))
    expect(answer_of(panel)).to_contain_text(BEES[0])
    panel.get_by_role("button", name="Stop").click()
    assert model.abandoned.wait(30)
    expect(panel.locator("article")).to_contain_text("Stopped")
    expect(answer_of(panel).locator(".cite")).to_have_count(1)
    panel.get_by_role("button", name="Try again").click()
    expect(answer_of(panel)).to_have_text(BEES[1])


def test_markdown_is_typeset_and_hostile_text_stays_text(browser, site, model):
    markup = f"<img src={site.url}/a> ![b]({site.url}/b)"
    reply = f"{BEES[0]} They fly to Mars.\n\n| a |\n|---|\n| `b` |\n\n$$\\frac{{1}}{{2}}$$\n\n{markup}"
    model.scripts = [BEES[0], reply]
    panel = browser.summarize(site.add("/", bees_page().replace("<title>", "<title>&lt;b&gt;")))
    summary(panel)
    answer = answer_of(finished(ask(panel, "How large is a colony?")))
    expect(answer.locator("td code")).to_have_text("b")
    numerator, denominator = (each.bounding_box() for each in answer.locator("mfrac mn").all())
    assert numerator["y"] < denominator["y"]
    expect(answer.locator("p").first).to_have_text(f"{BEES[0]} They fly to Mars.")
    expect(answer.locator("p").first.locator("button")).to_have_class(["cite", "unsupported"])
    expect(answer).to_contain_text(markup)
    expect(panel.locator("h1")).to_have_text("<b>The life of bees")
    assert not {"/a", "/b"} & {request.path for request in site.requests}


def test_a_second_click_summarises_again_only_if_the_page_changed(browser, site, model):
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    browser.click_toolbar()
    finished(ask(panel, "Who dances?"))
    expect(panel.locator("article")).to_have_count(2)
    browser.tab.evaluate("text => document.body.append(text)", FACT)
    browser.click_toolbar()
    finished(panel.locator("article").nth(2))
    assert FACT in model.prompts[-1]


def test_the_popup_shows_the_same_view_and_the_job_and_the_draft_outlive_it(browser, site, model):
    closed = threading.Event()
    model.scripts = [[lambda *_: closed.wait(30), BEES[0]]]
    browser.worker.evaluate("chrome.storage.local.set({popup: true})")
    wait_for(lambda: browser.worker.evaluate("chrome.action.getPopup({})"))
    popup = browser.summarize(site.add("/", bees_page()))
    assert popup.url.endswith("?popup")
    expect(popup.locator(".key-sentences .quote")).to_have_count(3)
    popup.get_by_label("Question").fill("Half a quest")
    wait_for(lambda: "Half a" in browser.worker.evaluate("chrome.storage.session.get(null).then(JSON.stringify)"))
    popup.close()
    closed.set()
    browser.click_toolbar()
    expect(answer_of(summary(popup := browser.panel()))).to_have_text(BEES[0])
    expect(popup.get_by_label("Question")).to_have_value("Half a quest")
    assert len(model.bodies) == 1


def test_a_browser_without_a_working_side_panel_gets_the_popup(browser, site, model):
    browser.worker.evaluate("chrome.sidePanel.open = () => Promise.reject(new Error('unsupported')); 0")
    popup = browser.summarize(site.add("/", bees_page()))
    assert popup.url.endswith("?popup")
    summary(popup)


def test_the_options_menu_switches_to_the_popup(browser, site, model):
    panel = browser.summarize(site.add("/", bees_page()))
    panel.get_by_role("button", name="Options").click()
    panel.get_by_label("Open as a popup").check()
    assert wait_for(lambda: browser.worker.evaluate("chrome.action.getPopup({})")).endswith("?popup")


def test_a_reply_over_chromes_message_limit_arrives(browser, site, model):
    settings.store("pack.max_chars", "900000")
    settings.store("model.context_size", "900000")
    panel = browser.summarize(site.add("/", long_page(700_000)))
    expect(summary(panel).locator("summary")).to_have_text("The model saw all of the text")
