import re

import pytest
from playwright.sync_api import expect

import manifest_installer
from native_host import paths, settings
from native_host.llm import files
from native_host.messaging.rendering import render_answer
from tests.support.accessibility import expect_accessible
from tests.support.chromium import Chromium
from tests.support.documents import bees_page
from tests.support.engines import Searxng
from tests.support.panel import answer_of, summary
from tests.support.programs import wait_for
from tests.support.servers import ScriptedModel

_ASK_FROM_THE_PAGE = """async () => {
  const [tab] = await chrome.tabs.query({ active: true });
  const func = () => new Promise((resolve) => {
    const port = chrome.runtime.connect();
    port.onMessage.addListener(resolve);
    port.onDisconnect.addListener(() => resolve("refused"));
    port.postMessage({ type: "get_settings" });
  });
  return (await chrome.scripting.executeScript({ target: { tabId: tab.id }, func }))[0].result;
}"""


def opened(browser, name):
    def found():
        browser.tab.wait_for_timeout(1)  # Playwright takes in events only during its own calls
        return next((each for each in browser.context.pages if name in each.url), None)

    return wait_for(found)


def open_settings(browser):
    page = browser.context.new_page()
    page.goto(f"chrome-extension://{browser.extension_id}/options/settings.html")
    return page


def row(page, key):
    return page.locator(".setting", has=page.locator(f'[id="{key}"]'))


def enter(page, label, value):
    page.get_by_label(label, exact=True).fill(value)
    page.keyboard.press("Enter")


def test_values_are_checked_as_typed_saved_and_reset(browser):
    settings.store("model.api_key", "sesame")
    page = open_settings(browser)
    expect(page.locator(".key")).to_have_count(len(settings.Settings().flat()))

    longest = page.get_by_label("Longest answer", exact=True)
    longest.fill("0")
    expect(row(page, "model.max_tokens")).to_contain_text("greater than or equal to 1")
    expect(longest).to_have_attribute("aria-invalid", "true")
    longest.fill("77")
    expect(row(page, "model.max_tokens")).to_contain_text("Valid")
    assert settings.load().model.max_tokens == 400
    page.keyboard.press("Tab")
    wait_for(lambda: settings.load().model.max_tokens == 77)
    page.keyboard.press("Enter")  # the focus has moved to Reset
    expect(longest).to_have_value("400")
    assert "max_tokens" not in paths.settings_file().read_text("utf-8")

    key = page.get_by_label("Server key", exact=True)
    expect(key).to_have_attribute("placeholder", re.compile("^Set"))
    key.fill("x")
    key.fill("")
    page.get_by_label("Search the web", exact=True).uncheck()
    page.get_by_label("Summary", exact=True).select_option("line")
    wait_for(lambda: settings.load().answer.summary == "line" and not settings.load().search.enabled)
    assert settings.load().model.api_key == "sesame"

    page.get_by_role("button", name="Add a prompt").click()
    for text in ("<b>Terms", "Define {selection}\nBriefly."):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    wait_for(lambda: settings.load().prompts.own)
    assert settings.load().flat()["prompts.own"] == [{"name": "<b>Terms", "text": "Define {selection}\nBriefly."}]
    page.get_by_role("button", name="Clear caches").click()
    expect(page.locator("#privacy-group")).to_contain_text("The caches are empty")

    page.get_by_label("Translate into", exact=True).fill("Welsh")
    page.reload()
    wait_for(lambda: settings.load().prompts.translate_into == "Welsh")
    expect(page.get_by_label("Name", exact=True)).to_have_value("<b>Terms")
    page.get_by_role("button", name="Delete this prompt").click()
    wait_for(lambda: not settings.load().prompts.own)

    paths.settings_file().write_text("[model\n")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("is not valid TOML")
    paths.settings_file().write_text("[discovery]\nports = []\n")
    page.get_by_role("button", name="Check again").click()
    expect(longest).to_be_visible()


def test_servers_are_tested_and_an_open_panel_follows(browser, site, model):
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    assert browser.worker.evaluate(_ASK_FROM_THE_PAGE) == "refused"
    panel.get_by_label("Options").click()
    panel.get_by_role("button", name="Settings").click()
    page = opened(browser, "settings.html")
    with ScriptedModel() as other, Searxng() as searxng:
        other.names, other.key = ["first", "second"], "sesame"
        page.get_by_label("Server address", exact=True).fill("http://models.test")
        expect(row(page, "model.url")).to_contain_text("not on this machine")
        page.get_by_label("Server address", exact=True).fill(other.url)
        page.get_by_role("button", name="Test Server address").click()
        expect(row(page, "model.url")).to_contain_text("wants another key")
        expect(row(page, "model.url")).not_to_contain_text("not on this machine")
        enter(page, "Server key", "sesame")
        expect(page.get_by_label("Server key", exact=True)).to_have_value("")
        page.get_by_role("button", name="Test Server address").click()
        page.get_by_role("button", name="second").click()
        expect(page.get_by_label("Model on the server", exact=True)).to_have_value("second")
        expect(panel.locator("#model")).to_contain_text(f"second at 127.0.0.1:{other.port}")

        searxng.replies = [("", 403), [("http://a.test/", "A", "a")]]
        enter(page, "SearXNG address", searxng.url)
        for outcome in ("does not serve JSON", "SearXNG answers"):
            page.get_by_role("button", name="Test SearXNG address").click()
            expect(row(page, "search.searxng_url")).to_contain_text(outcome)


def test_a_model_is_cancelled_downloaded_switched_and_removed(tiny, hub, browser, monkeypatch):
    page = open_settings(browser)
    get = page.get_by_role("button", name="Download and use qwen3-0.6b")
    get.click()
    expect(page.locator(".download-status")).to_contain_text("The hub refused")

    with monkeypatch.context() as patch:
        patch.setattr(hub, "respond", lambda request: request.rfile.read(1))  # until the client leaves
        get.click()
        page.get_by_role("button", name="Cancel").click()
        expect(get).to_be_enabled()
    assert settings.load().model.name == "tiny"

    hub.repositories = {"Qwen/Qwen3-0.6B-GGUF": {"stand-in-Q8_0.gguf": tiny}}
    get.click()
    expect(page.locator(".current")).to_contain_text("qwen3-0.6b, on this machine", timeout=120_000)
    expect(page.get_by_role("button", name="Use tiny")).to_be_enabled()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove qwen3-0.6b").click()
    expect(page.locator(".current")).to_contain_text("No model is set up")
    assert files.downloaded() == ["tiny"]


def test_both_pages_are_accessible(browser, model):
    settings.store("prompts.own", "Terms: Define the terms.")
    page = open_settings(browser)
    page.get_by_role("button", name="Test Server address").click()
    expect(page.locator(".offers button")).to_be_visible()
    enter(page, "Longest answer", "many")
    expect(row(page, "model.max_tokens")).to_contain_text("Not saved")
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true })")
    expect_accessible(page)
    page.get_by_role("link", name="try a sample").click()
    expect(page.locator("#sample")).to_be_visible()
    expect_accessible(page)

    # The page has the panel's maths styles. Only a font with a MATH table lets a bracket grow.
    matrix = render_answer(r"$$\begin{bmatrix} 1 \\ 2 \\ 3 \\ 4 \end{bmatrix}$$")
    page.locator("#sample").evaluate("(sample, html) => { sample.innerHTML = html }", matrix)
    assert page.evaluate("async () => (await document.fonts.load('1em \"Sidelight Maths\"')).length") == 1
    bracket, table = (page.locator(tag).first.bounding_box()["height"] for tag in ("mo", "mtable"))
    assert bracket > 0.9 * table


@pytest.fixture
def first_run(playwright, profile):
    manifest_installer.uninstall()
    with Chromium(playwright, profile, first_run=True) as started:
        yield started


def test_the_first_run_page_leads_to_a_cited_summary(first_run, profile):
    page = opened(first_run, "welcome.html")
    expect(page.locator("#host")).to_contain_text("sidelight setup")
    manifest_installer.install(profile)
    page.get_by_role("button", name="Check again").click()
    page.get_by_role("button", name="Download a model").click()
    expect(page.locator("#model-step")).to_contain_text("No model could be set up")
    expect(page.locator("#try")).to_be_disabled()

    with ScriptedModel() as model:
        fact = "Most coasts see two high tides and two low tides every day."
        model.scripts = [fact]
        settings.store("model.url", model.url)
        page.reload()
        expect(page.locator("#model-step")).to_have_attribute("data-state", "done")
        expect(page.locator("#sample")).to_contain_text("Bay of Fundy")
        page.get_by_role("button", name="Summarise the sample").click()
        turn = summary(first_run.panel())
        expect(answer_of(turn)).to_contain_text(fact)
        turn.locator("button.cite").first.click()
        assert first_run.highlighted(page).split() == fact.split()
