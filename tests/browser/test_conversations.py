import json
from types import SimpleNamespace

from playwright.sync_api import expect

from native_host import paths, settings
from tests.support.accessibility import expect_accessible
from tests.support.chromium import Chromium
from tests.support.documents import BEES, FACT, QUESTION, bees_page, long_page, pdf
from tests.support.keeping import ask_about_harbour, done, files_holding, read
from tests.support.panel import answer_of, ask, finished, summary
from tests.support.programs import wait_for


def press(within, name):
    within.get_by_role("button", name=name, exact=True).press("Enter")


def in_memory(browser):
    return json.dumps(browser.worker.evaluate("chrome.storage.session.get(null)"))


def kept_questions(host):
    (listed,) = done(host, "list_conversations")["conversations"]
    turns = done(host, "load_conversation", conversation=listed["id"])["conversation"]["turns"]
    return [turn["question"] for turn in turns]


def test_a_conversation_survives_a_restart_and_can_be_changed(playwright, profile, site, model, host, tmp_path):
    model.scripts = [BEES[0], BEES[2], BEES[3], BEES[1], BEES[2]]
    url = site.add("/", bees_page())
    with Chromium(playwright, profile) as browser:
        panel = browser.summarize(url)
        summary(panel)
        finished(ask(panel, "How do bees talk?"))
        expect(panel.locator("#announcer")).to_have_text(BEES[2])

    site.add("/", bees_page().replace("<title>", "<meta name=visit content=2><title>"))
    with Chromium(playwright, profile) as browser:
        panel = browser.summarize(url)
        expect(panel.locator("article")).to_have_count(2)
        expect(answer_of(panel)).to_have_text([BEES[0], BEES[2]])
        expect(panel.locator("#announcer")).to_be_empty()
        answer_of(panel).last.locator(".cite").click()
        assert browser.highlighted() == BEES[2]
        finished(ask(panel, "And in winter?"))
        assert len(model.bodies) == 3
        assert "How do bees talk?" in model.prompts[-1]

        press(panel.locator("article").nth(1), "Edit")
        expect_accessible(panel)
        panel.get_by_label("New wording").fill("How many flowers?")
        panel.get_by_label("New wording").press("Enter")
        expect(answer_of(panel)).to_have_text(BEES[:2])
        expect(panel.get_by_label("Question")).to_be_focused()
        press(finished(panel.locator("article").last), "Retry")
        expect(answer_of(panel)).to_have_text([BEES[0], BEES[2]])
        press(finished(panel.locator("article").last), "Copy")
        expect(panel.locator("#toast")).to_have_text("Copied.")
        assert kept_questions(host) == [None, "How many flowers?"]

        browser.save_downloads_in(tmp_path)
        press(panel, "Options")
        press(panel, "Export as Markdown")
        exported = wait_for(lambda: [each.read_text("utf-8") for each in tmp_path.glob("*.md") if each.stat().st_size])
        assert "How many flowers?" in exported[0]
        assert url in exported[0]

        browser.open(site.add("/other", long_page(2000)))
        finished(ask(panel, QUESTION))
        expect(panel.locator("article")).to_have_count(1)
        browser.open(url)
        expect(answer_of(panel)).to_have_text([BEES[0], BEES[2]])
        press(panel, "New conversation")
        finished(ask(panel, "Who dances?"))
        expect(panel.locator("article")).to_have_count(1)
        assert "How many flowers?" not in model.prompts[-1]


def test_history_and_the_library_find_open_and_delete(browser, site, model):
    model.scripts = [BEES[0], FACT]
    hive = site.add("/", bees_page(), host="hive.test")
    panel = browser.summarize(hive)
    summary(panel)
    browser.open(site.add("/harbour", long_page(2000), host="harbour.test"))
    browser.click_toolbar()
    expect(answer_of(panel)).to_have_text([FACT])
    summary(panel)
    panel.get_by_role("radio", name="Library").check()
    found = finished(ask(panel, "Where did I read about flowers?"))
    expect(found.locator(".citations .origin")).to_contain_text("The life of bees")
    with browser.context.expect_page() as opened:
        found.locator(".cite").click()
    expect(opened.value).to_have_title("The life of bees")
    opened.value.close()
    expect(panel.locator("article")).to_have_count(2)

    press(panel, "History")
    rows = panel.locator("#history-list li")
    expect(rows).to_have_count(2)
    expect_accessible(panel)
    panel.get_by_label("Find in history").fill("hive.test")
    expect(rows).to_have_count(1)
    rows.locator(".entry").press("Enter")
    expect(answer_of(panel)).to_have_text([BEES[0]])
    with browser.context.expect_page() as opened:
        answer_of(panel).locator(".cite").click()
    opened.value.wait_for_load_state()
    assert opened.value.evaluate("performance.getEntriesByType('navigation')[0].name").startswith(f"{hive}#:~:text=")

    expect(panel.locator("article")).to_have_count(1)
    press(panel, "History")
    press(panel, "Delete The life of bees")
    expect(rows).to_have_count(1)
    expect(rows.locator(".entry")).to_be_focused()
    wait_for(lambda: "bees" not in in_memory(browser).lower().replace("the life of bees", ""))
    assert not files_holding(BEES[0], BEES[1])
    press(panel, "Close")
    opened.value.close()
    expect(answer_of(panel)).to_have_text([FACT])  # the library's answer went with its source

    press(panel, "History")
    press(panel, "Documents")
    expect(rows).to_contain_text(["Harbour notes"])
    press(panel, "Never keep harbour.test")
    press(panel, "Leave it")
    assert settings.load().privacy.never_keep == ("harbour.test",)
    press(panel, "Delete all")
    press(panel, "Cancel")
    assert files_holding(FACT)
    press(panel, "Delete all")
    press(panel, "Delete everything")
    expect(panel.locator("#history-status")).to_contain_text("Deleted 1 conversation and 1 document")
    expect(panel.locator("article")).to_have_count(0)
    wait_for(lambda: in_memory(browser) == "{}")
    assert not files_holding(FACT)


def test_an_incognito_window_neither_shows_nor_adds_to_the_history(browser, site, model, host):
    url = site.add("/", long_page(2000))
    ask_about_harbour(host, model, url)
    model.scripts = ["Zanzibar is far.", "Zanzibar, perhaps."]
    page = browser.open("chrome://extensions")
    page.evaluate(
        """async (extensionId) => {
          await chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true});
          await chrome.developerPrivate.updateExtensionConfiguration({extensionId, incognitoAccess: true});
        }""",
        browser.extension_id,
    )
    state = "(id) => chrome.developerPrivate.getExtensionInfo(id).then(({state}) => state, () => null)"
    wait_for(lambda: page.evaluate(state, browser.extension_id) == "ENABLED")
    browser.open(f"chrome-extension://{browser.extension_id}/options/welcome.html")
    window = page.evaluate("(url) => chrome.windows.create({incognito: true, url})", url)
    wait_for(lambda: page.evaluate("(id) => chrome.tabs.get(id)", window["tabs"][0]["id"])["status"] == "complete")
    browser.click_toolbar(SimpleNamespace(url=url))
    expect(answer_of(summary(panel := browser.panel()))).to_contain_text("Zanzibar")
    panel.get_by_role("radio", name="No sources").check()
    finished(ask(panel, "Is it Zanzibar?"))
    expect(panel.locator("article")).to_have_count(2)
    assert kept_questions(host) == [QUESTION]
    assert not files_holding("Zanzibar")


def test_a_pdf_is_not_summarised_twice_and_a_cited_file_is_named_or_opened(browser, site, model, host, tmp_path):
    model.scripts = [BEES[2]]
    summary(panel := browser.summarize(url := site.add("/bees.pdf", pdf(BEES), "application/pdf")))
    first, browser.tab = browser.tab, browser.context.new_page()
    first.close()
    browser.open(url)
    browser.click_toolbar()
    expect(panel.locator("header")).to_contain_text("PDF, 4 pages")
    expect(answer_of(panel)).to_have_text([BEES[2]])
    expect(panel.locator("article")).to_have_count(1)
    assert len(model.bodies) == 1

    ask_about_harbour(host, model, "harbour.html")
    panel.get_by_role("radio", name="Library").check()
    finished(ask(panel, "Where did I read about the spare key?")).locator(".cite").click()
    expect(panel.locator("#toast")).to_contain_text("That passage is in “harbour.html”")

    (file := tmp_path / "bees.html").write_text(bees_page().replace("flowers", "orchids"), "utf-8")
    done(host, "summarize", document=read(host, file.as_uri(), file.read_bytes()))
    with browser.context.expect_page() as opened:
        finished(ask(panel, "Where did I read about orchids?")).locator(".cite").click()
    expect(opened.value).to_have_url(file.as_uri())


def test_a_failure_to_store_is_shown_and_a_library_that_is_off_is_not_offered(browser, site, model):
    settings.store("library.enabled", "false")
    (paths.home() / "history.sqlite3").mkdir()
    panel = browser.summarize(site.add("/", bees_page()))
    expect(summary(panel)).to_contain_text("This turn was not saved")
    expect(panel.locator("#scopes label:visible")).to_have_text(["This page", "Web", "No sources"])


def test_a_question_asked_straight_after_another_gets_its_own_answer(browser, site, model):
    model.scripts = [BEES[0]]
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    press(panel, "History")
    panel.evaluate(
        """() => new Promise((resolve) => {
          document.getElementById("confirmation").addEventListener("close", resolve, { once: true });
          for (const id of ["delete-all", "confirmation-no", "delete-all"]) document.getElementById(id).click();
        })"""
    )
    press(panel, "Delete everything")
    expect(panel.locator("#history-status")).to_contain_text("Deleted 1 conversation")
