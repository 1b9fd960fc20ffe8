"""Several sources in one conversation, and the actions on a selection."""

import json

import pymupdf
from playwright.sync_api import expect

from tests.support.accessibility import expect_accessible
from tests.support.documents import BEES, FACT, QUESTION, bees_page, page, pdf
from tests.support.panel import answer_of, ask, finished, summary
from tests.support.programs import sidelight

PDF = "application/pdf"
HEBREW = "יומן הנמל ומפתחות בית הסירות, עם כותרת ארוכה מאוד"


def add_files(panel, files):
    panel.get_by_label("Add a source").click()
    with panel.expect_file_chooser() as chooser:
        panel.get_by_role("option", name="Files").click()
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files])


def test_a_tab_is_added_by_keyboard_compared_cited_and_closed(desktop, site, model):
    model.scripts = [BEES[0], f"{BEES[1]} {FACT}", FACT]
    other = desktop.context.new_page()
    other.goto(site.add("/other", page(f"<p>{FACT}</p>", HEBREW), host="harbour.test"))
    desktop.tab.bring_to_front()
    panel = desktop.summarize(site.add("/", bees_page()))
    summary(panel)
    box = panel.get_by_label("Question")
    box.press_sequentially("@")
    expect(panel.get_by_role("option", selected=True)).to_contain_text("Open tabs")
    box.press("Enter")
    desktop.screen.accept_prompt()
    expect(panel.get_by_role("option", selected=True)).to_contain_text(HEBREW)
    box.press_sequentially("harb")
    expect(panel.get_by_role("option")).to_have_count(1)
    box.press("Enter")
    expect(box).to_have_value("")
    expect(panel.locator("#source-problem")).to_contain_text("needs access to harbour.test")
    desktop.screen.accept_prompt()
    expect(panel.locator("#source-problem")).to_be_hidden()

    panel.get_by_role("button", name="Compare").click()
    turn = finished(panel.locator("article").nth(1))
    assert FACT in model.prompts[1] and BEES[1] in model.prompts[1]
    expect(turn.locator(".citations .origin").last).to_contain_text(HEBREW)
    turn.locator(".cite").last.click()
    assert desktop.highlighted(other) == FACT
    turn.locator(".cite").first.click()  # the answer has stayed in the panel
    assert desktop.highlighted() == BEES[1]

    other.close()
    expect(answer_of(finished(ask(panel, QUESTION)))).to_contain_text(FACT)
    expect(panel.locator("#chips")).to_contain_text("as last read")
    desktop.kill_host()
    expect(ask(panel, "And the door?")).to_contain_text("cannot be read")
    expect(panel.locator("#source-problem")).to_contain_text("Its tab is closed")
    panel.get_by_label("Remove").click()
    expect(panel.locator("#chips")).to_be_hidden()


def test_files_and_a_linked_pdf_stand_beside_the_page(browser, site, model):
    model.scripts = [BEES[0], FACT]
    site.add("/notes.pdf", pdf(BEES[1:2]), PDF)
    panel = browser.summarize(site.add("/", page(f'<p>{BEES[0]}</p><a href="notes.pdf">The notes</a>')))
    summary(panel)
    box = panel.get_by_label("Question")
    box.press_sequentially("ann@")
    box.press_sequentially(" @")
    expect(panel.get_by_role("option")).to_have_count(3)
    box.press("Backspace")
    box.press("Backspace")
    expect(panel.get_by_role("listbox")).to_be_hidden()
    box.fill("@")
    expect(panel.get_by_role("listbox")).to_be_visible()
    box.press("ArrowDown")
    box.press("Enter")
    locked = pdf([BEES[3], FACT], encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="honey")
    add_files(panel, [("log.pdf", pdf(BEES[2:3])), ("log.pdf", locked)])
    expect(panel.locator("#chips li span")).to_have_text(["The notes", "log.pdf", "log (2).pdf"])
    expect(panel.get_by_label("Password")).to_be_visible()
    panel.get_by_label("Add a source").click()
    expect(panel.get_by_role("listbox")).to_be_visible()
    expect_accessible(panel)
    box.press("Escape")
    panel.get_by_label("Password").fill("honey")
    panel.get_by_label("Password").press("Enter")
    expect(panel.locator("#chips small")).to_have_count(0)

    browser.kill_host()
    turn = finished(ask(panel, QUESTION))
    assert all(each in model.prompts[1] for each in (*BEES[:3], FACT))
    turn.locator(".cite").click()
    expect(panel.locator(".block.marked")).to_have_text(FACT)
    panel.get_by_label("Back to this tab").click()
    expect(panel.locator("#chips li")).to_have_count(3)
    assert "boathouse" not in sidelight("history", "list", "--json").stdout


def test_incognito_tabs_are_neither_listed_nor_added(browser, site, model):
    summary(panel := browser.summarize(site.add("/", bees_page())))
    # A browser lets an extension into incognito only by hand, so a made-up tab says that it is there.
    secret = {"id": 7, "url": "https://secret.test/", "title": "Secret", "incognito": True}
    disguised = secret | {"url": "https://other.test/", "title": "Other", "incognito": False}
    panel.evaluate(
        """(tabs) => {
          chrome.tabs.query = async () => tabs;
          chrome.permissions.contains = chrome.permissions.request = async () => true;
        }""",
        [secret, disguised],
    )
    browser.worker.evaluate(
        "(tab) => { const {get} = chrome.tabs; chrome.tabs.get = async (id) => id === tab.id ? tab : get(id) }", secret
    )
    panel.get_by_label("Add a source").click()
    expect(panel.get_by_role("option").locator("span")).to_have_text(["Other", "Files…"])
    panel.get_by_role("option").first.click()
    expect(panel.locator("#toast")).to_contain_text("kept apart")
    expect(panel.locator("#chips")).to_be_hidden()


def test_actions_from_the_menu_and_the_card(desktop, site, model):
    sidelight("config", "set", "prompts.own", json.dumps([{"name": "Q&A <b>", "text": "Quiz me on {selection}!"}]))
    model.scripts = [BEES[0], "Which can?", "Der Schlüssel liegt unter der Kanne.", "Noch einmal."]
    panel = desktop.summarize(site.add("/", page(f"<p>{BEES[0]}</p><p><b>{FACT}</b></p>")))
    summary(panel)
    desktop.click_into_page("b")
    desktop.tab.locator("b").evaluate("element => getSelection().selectAllChildren(element)")
    desktop.screen.choose_from_menu(in_submenu=4)
    turn = finished(panel.locator("article").nth(1))
    assert f"Quiz me on {FACT}!" in model.prompts[1]
    expect(turn.locator(".question")).to_contain_text("Q&A <b>")

    panel.locator("#selection").get_by_role("button", name="Translate").click()
    turn = finished(panel.locator("article").nth(2))
    expect(turn).to_contain_text("The model's own wording")
    expect(turn.locator(".unsupported")).to_have_count(0)
    turn.get_by_role("button", name="Retry").click()
    expect(answer_of(panel).last).to_have_text("Noch einmal.")
    assert model.prompts[3] == model.prompts[2]
    expect_accessible(panel)


def test_a_selection_is_translated_in_a_pdf_that_cannot_be_fetched_again(desktop, site, model):
    model.scripts = ["Übersetzt."]
    desktop.open(site.add("/once.pdf", pdf(BEES * 8), PDF, headers={"Cache-Control": "no-store"}))
    desktop.screen.wait_for_pdf()
    site.add("/once.pdf", "", cookie="never=1")
    desktop.screen.select_all_in_pdf()
    desktop.screen.xdotool("mousemove", 700, 302, "sleep", 1)  # a click beside the text would end the selection
    desktop.screen.choose_from_menu(in_submenu=3)
    expect(answer_of(finished(desktop.panel().locator("article"))).first).to_contain_text("Übersetzt.")
    assert "".join(model.prompts).count("huddles") == 8
