from playwright.sync_api import expect

from tests.support.documents import BEES, FACT, QUESTION, bees_page, long_page, page, pdf
from tests.support.panel import answer_of, ask, finished, summary
from tests.support.programs import wait_for
from tests.support.servers import hangs


def test_the_opening_is_read_ahead_and_the_best_passage_precedes_the_answer(browser, site, model):
    model.scripts = ["A summary.", [hangs]]
    panel = browser.summarize(site.add("/", long_page()))
    summary(panel)
    wait_for(lambda: model.read_ahead)
    turn = ask(panel, QUESTION)
    turn.locator(".key-sentences .quote", has_text=FACT).click()
    assert FACT in browser.highlighted()
    expect(answer_of(turn)).to_have_count(0)


def test_a_refusal_can_be_overruled_or_met_by_reading_everything(browser, site, model):
    model.scripts = ["A summary.", *["Canberra is the capital."] * 3]
    panel = browser.summarize(site.add("/", long_page()))
    summary(panel)
    refusal = finished(ask(panel, "What is the capital of Australia?"))
    expect(answer_of(refusal)).to_have_text("Not in this page.")
    panel.get_by_role("button", name="Answer anyway").click()
    overruled = finished(panel.locator("article").nth(2))
    expect(overruled).to_contain_text("Canberra is the capital.")
    expect(overruled.locator(".background")).to_have_count(1)
    expect(overruled.locator(".unsupported")).to_have_count(0)
    panel.get_by_role("button", name="Read everything").click()
    expect(finished(panel.locator("article").nth(3))).to_contain_text("The model saw all of the text")


def test_another_length_takes_the_summarys_place(browser, site, model):
    model.scripts = [BEES[1], BEES[0]]
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel).get_by_role("button", name="One line").click()
    expect(answer_of(panel)).to_have_text(BEES[0])


def test_an_abstract_page_leads_to_its_paper(browser, site, model):
    site.add("/paper", pdf([f"<p>{FACT}</p>"]), "application/pdf")
    panel = browser.summarize(
        site.add("/", page(f"<p>{BEES[0]}</p>", head='<meta name="citation_pdf_url" content="/paper">'))
    )
    summary(panel)
    panel.get_by_role("button", name="Read the full paper").click()
    expect(answer_of(panel)).to_contain_text(FACT)
