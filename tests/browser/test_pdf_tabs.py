import random
from urllib.parse import unquote

import pymupdf
from playwright.sync_api import expect

from tests.support.documents import BEES, bees_page, pdf
from tests.support.panel import answer_of, ask, finished, summary

TAB_URL = "chrome.tabs.query({active: true}).then(([tab]) => tab.url)"


def test_a_pdf_behind_a_login_is_read_and_cited_by_page(browser, site, model):
    model.scripts = [BEES[2], BEES[3]]
    browser.open(site.add("/login", bees_page(), headers={"Set-Cookie": "session=1; HttpOnly; SameSite=Strict"}))
    url = site.add(
        "/download?id=7", pdf(BEES), "application/pdf", cookie="session=1", headers={"Cache-Control": "no-store"}
    )
    panel = browser.summarize(url)
    expect(summary(panel).locator(".citations .page")).to_have_text("p. 3")
    expect(panel.locator("header")).to_contain_text("PDF, 4 pages")

    with browser.tab.expect_event("load"):
        answer_of(panel).locator(".cite").click()
    assert unquote(browser.worker.evaluate(TAB_URL)) == f"{url}#page=3:~:text={BEES[2]}"

    browser.kill_host()
    expect(answer_of(finished(ask(panel, "What about winter?")))).to_have_text(BEES[3])
    expect(panel.locator("article")).to_have_count(2)


def test_a_link_that_has_expired_is_not_reloaded_and_the_reader_shows_the_passage(browser, site, model):
    model.scripts = [BEES[2]]
    panel = browser.summarize(url := site.add("/once.pdf", pdf(BEES), "application/pdf"))
    summary(panel)
    site.add("/once.pdf", "", cookie="never")
    answer_of(panel).locator(".cite").click()
    expect(panel.locator(".block.marked")).to_have_text(BEES[2])
    assert browser.worker.evaluate(TAB_URL) == url


def test_a_pdf_over_chromes_message_limit_is_read(browser, site, model):
    document = pymupdf.open(stream=pdf(BEES[:1]))
    document.embfile_add("padding", random.Random(1).randbytes(70 * 2**20))
    panel = browser.summarize(site.add("/large.pdf", document.tobytes(), "application/pdf"))
    summary(panel)
    assert BEES[0] in model.prompts[0]


def test_a_pdf_that_was_rebuilt_and_reloaded_is_read_again(browser, site, model):
    panel = browser.summarize(site.add("/draft.pdf", pdf(BEES[:2]), "application/pdf"))
    summary(panel)
    site.add("/draft.pdf", pdf(BEES[2:3]), "application/pdf")
    browser.tab.reload()
    finished(ask(panel, "What changed?"))
    assert BEES[2] in model.prompts[1]
