import pytest
from playwright.sync_api import expect

import manifest_installer
from native_host import settings
from tests.support.documents import BEES, FACT, QUESTION, bees_page
from tests.support.panel import answer_of, ask, finished, summary
from tests.support.programs import wait_for
from tests.support.servers import hangs


def test_nothing_starts_until_the_user_acts(browser, site, model):
    browser.open(site.add("/", bees_page()))
    manifest = browser.worker.evaluate("chrome.runtime.getManifest()")
    assert not {"content_scripts", "host_permissions", "externally_connectable"} & manifest.keys()
    assert browser.worker.evaluate("chrome.permissions.getAll()") == {
        "origins": [],
        "permissions": ["activeTab", "contextMenus", "nativeMessaging", "storage", "scripting", "sidePanel"],
    }
    assert not browser.hosts()


def test_a_missing_host_shows_the_command_and_recovers(browser, profile, site, model):
    manifest_installer.uninstall()
    panel = browser.summarize(site.add("/", bees_page()))
    expect(panel.locator(".card pre")).to_have_text("sidelight setup")
    manifest_installer.install(profile)
    panel.get_by_role("button", name="Check again").click()
    summary(panel)


def test_a_failure_shows_its_remedy_and_can_be_retried(browser, site, model):
    model.key = "secret"
    panel = browser.summarize(site.add("/", bees_page()))
    expect(panel.locator(".card code")).to_have_text("sidelight config set model.api_key -")
    settings.store("model.api_key", "secret")
    panel.get_by_role("button", name="Try again").click()
    summary(panel)


@pytest.mark.parametrize("address", ["/next", "#/next"])
def test_navigation_inside_a_page_is_noticed(browser, site, model, address):
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    browser.tab.evaluate("location.hash = 'section'")
    finished(ask(panel, "Who dances?"))
    expect(panel.locator("article")).to_have_count(2)

    browser.tab.evaluate(
        "([to, text]) => { history.pushState(0, '', to); document.body.innerText = text }", [address, FACT]
    )
    expect(panel.locator("#banner")).to_contain_text("moved to another page")
    finished(ask(panel, QUESTION))
    expect(panel.locator("article")).to_have_count(1)
    assert FACT in model.prompts[-1]
    assert "bees tell" not in model.prompts[-1].lower()


def test_a_rewritten_query_keeps_the_conversation_and_leaving_stops_the_summary(browser, site, model):
    model.scripts = [BEES[0], BEES[1], [hangs]]
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    browser.tab.evaluate("history.replaceState(0, '', '?scroll=2')")
    finished(ask(panel, "How many flowers?"))
    expect(answer_of(panel)).to_have_text(BEES[:2])

    browser.open(site.add("/second", bees_page()))
    browser.click_toolbar()
    wait_for(lambda: len(model.bodies) == 3)
    browser.open(site.add("/third", "<title>Elsewhere</title>"))
    assert model.abandoned.wait(30)


def test_each_tab_keeps_its_conversation(browser, site, model):
    model.scripts = [BEES[0]]
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    other = browser.context.new_page()
    other.goto("chrome://version")
    expect(panel.locator(".card")).to_contain_text("No access to this tab")
    expect(panel.locator("article")).to_have_count(0)
    browser.click_toolbar(other)
    expect(panel.locator(".card")).to_contain_text("lets no extension read this page")
    browser.tab.bring_to_front()
    expect(answer_of(panel)).to_have_text(BEES[0])
    assert len(model.bodies) == 1


def test_the_upgrade_from_tiny_reports_a_refusal_and_then_works(tiny, hub, browser, site):
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    panel.get_by_role("button", name="Download a better one").click()
    expect(panel.locator("#model")).to_contain_text("The hub refused")
    stand_in = tiny.read_bytes().ljust(450_000_000, b"\0")  # a smaller file counts as a weak model
    hub.repositories = {"ggml-org/Qwen3.5-0.8B-GGUF": {"stand-in-Q8_0.gguf": stand_in}}
    panel.get_by_role("button", name="Download a better one").click()
    expect(panel.locator("#model p")).to_have_text(["qwen3.5-0.8b, on this machine"], timeout=120_000)
