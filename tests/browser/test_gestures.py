"""The context menu, shortcuts and permission prompt, with a real pointer and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.support.documents import BEES, FACT, bees_page, long_page
from tests.support.panel import answer_of, finished, summary

SELECT = "element => getSelection().selectAllChildren(element)"


def by_menu(desktop):
    desktop.screen.choose_from_menu()


def by_shortcut(desktop):
    desktop.screen.xdotool("key", "alt+shift+e")


@pytest.mark.parametrize("gesture", [by_menu, by_shortcut])
def test_asking_about_a_selection(desktop, site, model, gesture):
    model.scripts = [FACT]
    desktop.open(site.add("/", long_page().replace("green watering can", "<b>green watering can</b>")))
    desktop.click_into_page("b")
    desktop.tab.locator("b").evaluate(SELECT)
    gesture(desktop)

    panel = desktop.panel()
    expect(panel.locator("#selection blockquote")).to_have_text("green watering can")
    expect(panel.get_by_label("Question")).to_be_focused()
    desktop.screen.xdotool("type", "hi")
    expect(panel.get_by_label("Question")).to_have_value("hi")
    assert not model.bodies

    panel.get_by_role("button", name="Explain").click()
    expect(answer_of(finished(panel.locator("article"))).locator(".cite")).to_have_count(1)
    assert '"green watering can"' in model.prompts[0]
    assert FACT in model.prompts[0]
    panel.get_by_role("button", name="Dismiss").click()
    expect(panel.locator("#selection")).to_be_hidden()


def test_the_shortcut_summarises(desktop, site, model):
    model.scripts = [BEES[0]]
    desktop.open(site.add("/", bees_page()))
    desktop.click_into_page("h1")
    desktop.screen.xdotool("key", "alt+shift+s")
    expect(answer_of(summary(desktop.panel()))).to_have_text(BEES[0])


def test_allowing_all_sites_opens_other_tabs_and_their_frames(desktop, site, model):
    panel = desktop.summarize(site.add("/", bees_page()))
    summary(panel)
    frame = site.add("/frame", f"<p>{FACT}</p>", host="frames.test")
    other = desktop.context.new_page()
    other.goto(site.add("/other", f"{bees_page()}<iframe src={frame}></iframe>", host="other.test"))
    expect(panel.locator(".card")).to_contain_text("No access to this tab")

    panel.get_by_role("button", name="Allow on all sites").click()
    desktop.screen.accept_prompt()
    summary(panel)
    assert FACT in model.prompts[1]
