"""The reader view: opening files, comparing, saving and citing."""

import base64

import pymupdf
from playwright.sync_api import expect

from tests.support.documents import BEES, FACT, FIRST_FORMULA, FORMULAS_PDF, QUESTION, bees_page, page, pdf, picture
from tests.support.panel import answer_of, ask, finished, summary
from tests.support.programs import wait_for

PDF = "application/pdf"
DROP = """([name, encoded]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (each) => each.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def drop(panel, name, data):
    panel.evaluate(DROP, [name, base64.b64encode(data).decode()])


def test_a_listed_link_opens_in_the_reader_and_the_page_can_be_returned_to(browser, site, model, tmp_path):
    model.scripts = [BEES[0], FACT]
    site.add("/bee%20notes.pdf", page("Log in first"))
    panel = browser.summarize(site.add("/", page(f'<p>{BEES[0]}</p><a href="bee notes.pdf">The notes</a>')))
    summary(panel)
    panel.get_by_role("link", name="The notes").click()
    expect(panel.locator("#reader")).to_contain_text("not a PDF")
    site.add("/bee%20notes.pdf", pdf([*BEES, FACT]), "application/octet-stream")
    panel.get_by_role("button", name="Try again").click()
    expect(panel.locator(".block")).to_have_text([*BEES, FACT])

    panel.get_by_label("Pages").fill("9")
    panel.get_by_label("Pages").press("Enter")
    expect(panel.locator("#reader")).to_contain_text("the last page is 5")
    panel.get_by_label("Pages").fill("2-3")
    panel.get_by_label("Pages").press("Enter")
    expect(panel.locator(".block")).to_have_text(BEES[1:3])

    browser.save_downloads_in(tmp_path)
    panel.get_by_role("button", name="Save .md").click()
    saved = tmp_path / "bee notes.md"
    assert wait_for(lambda: saved.exists() and saved.read_text()) == f"{BEES[1]}\n\n{BEES[2]}\n"

    answer_of(finished(ask(panel, QUESTION))).locator(".cite").click()
    expect(panel.locator(".block.marked")).to_have_text(FACT)
    panel.get_by_label("Back to this tab").click()
    expect(answer_of(panel.locator("article"))).to_have_text(BEES[0])


def test_a_reader_keeps_to_its_document_whatever_the_tabs_do(browser, site, model):
    texts = [f"{BEES[number % 4]} So says keeper {number}." for number in range(60)]
    panel = browser.summarize(site.add("/bees.pdf", pdf(texts), PDF))
    summary(panel)
    # Another tab comes to the front while most pages are still to be fetched.
    open_a_tab = "(_, observer) => { observer.disconnect(); chrome.tabs.create({}) }"
    panel.evaluate(f"new MutationObserver({open_a_tab}).observe(pages, {{ childList: true }})")
    expect(panel.locator("#reading")).to_be_hidden()
    panel.get_by_role("button", name="Reader").click()
    expect(panel.locator("#state")).to_contain_text("No access")
    browser.tab.bring_to_front()
    expect(panel.locator(".block")).to_have_text(texts)

    browser.open(site.add("/", bees_page()))
    browser.kill_host()
    panel.get_by_role("button", name="Compare").first.click()
    expect(panel.locator("#toast")).to_contain_text("no longer has this")
    expect(panel.locator("header")).to_contain_text("60 pages")


def test_a_citation_in_a_scan_is_shown_on_the_picture_of_its_page(browser, site, model):
    model.scripts = [BEES[1]]
    panel = browser.summarize(site.add("/scan", pdf([picture(BEES[0]), picture(BEES[1])]), PDF))
    answer_of(summary(panel)).locator(".cite").click()
    second = panel.locator('[data-page="2"]')
    expect(second.locator(".marked")).to_have_text(BEES[1])
    expect(second.locator(".marker")).to_be_in_viewport()
    marker, image = (second.locator(part).bounding_box() for part in (".marker", "img"))
    assert abs((marker["x"] - image["x"]) / image["width"] - 72 / 595) < 0.02
    assert abs((marker["y"] - image["y"]) / image["height"] - 112 / 842) < 0.02


def test_a_formula_is_typeset_and_a_click_copies_its_latex(browser, site, model):
    panel = browser.summarize(site.add("/maths.pdf", FORMULAS_PDF.read_bytes(), PDF))
    summary(panel)
    panel.get_by_role("button", name="Reader").click()
    panel.locator(".formula.display:has(mfrac msqrt)").first.click()
    expect(panel.locator("#toast")).to_have_text("LaTeX copied.")
    panel.get_by_label("Question").press("Control+v")
    expect(panel.get_by_label("Question")).to_have_value(FIRST_FORMULA)


def test_a_locked_pdf_asks_for_its_password(browser, site, model):
    model.scripts = [BEES[0]]
    locked = pdf(BEES, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="honey")
    panel = browser.summarize(site.add("/locked.pdf", locked, PDF))
    for password, then in (("wax", "password is wrong"), ("honey", BEES[0])):
        panel.get_by_label("Password").fill(password)
        panel.get_by_label("Password").press("Enter")
        expect(panel.locator("article")).to_contain_text(then)
    assert 'honey"' not in browser.worker.evaluate("chrome.storage.session.get(null).then(JSON.stringify)")


def test_a_dropped_scan_can_be_cancelled_and_resumed_after_the_host_is_killed(browser, site, model):
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    cancel = "(_, observer) => { observer.disconnect(); reading.lastChild.click() }"
    panel.evaluate(f"new MutationObserver({cancel}).observe(pages, {{ childList: true }})")  # at the first page
    drop(panel, "scan.pdf", pdf([picture(text) for text in BEES * 4]))
    expect(panel.locator("#reading")).to_contain_text("of 16 pages")
    assert panel.locator("section.page").count() < 16
    browser.kill_host()
    panel.get_by_role("button", name="Resume").click()
    expect(panel.locator(".block")).to_have_text(BEES * 4, timeout=90_000)
    expect(panel.locator("#reading")).to_be_hidden()


def test_a_dropped_text_file_is_summarised_and_a_broken_pdf_is_named(browser, site, model):
    model.scripts = [BEES[0], FACT]
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    drop(panel, "note.txt", FACT.encode("utf-16"))
    expect(answer_of(panel.locator("article"))).to_have_text(FACT)
    drop(panel, "cut.pdf", pdf(BEES)[:40])
    expect(panel.locator("#reader")).to_contain_text("damaged or cut off")


def test_the_wide_reader_takes_the_citations_of_the_panel_beside_it(browser, site, model):
    model.scripts = [BEES[2]]
    panel = browser.summarize(site.add("/bees.pdf", pdf(BEES), PDF))
    summary(panel)
    panel.get_by_role("button", name="Reader").click()
    with browser.context.expect_page() as opened:
        panel.get_by_role("button", name="Widen").click()
    expect(opened.value.locator(".block")).to_have_text(BEES)
    answer_of(panel).locator(".cite").click()
    expect(opened.value.locator(".block.marked")).to_have_text(BEES[2])


def test_a_canvas_page_is_read_by_screenshots_and_left_where_it_was(browser, site, model):
    lines = [f"Line {n} of the drawn page tells of bees." for n in range(1, 41)]
    script = (
        "const context = document.querySelector('canvas').getContext('2d'); context.font = '20px sans-serif';"
        f"{lines}.forEach((line, n) => context.fillText(line, 20, 110 + n * 44)); scrollTo(0, 300)"
    )
    bar = '<div style="position:fixed; inset:0 0 auto; height:50px; background:#ddd"></div>'
    panel = browser.summarize(
        site.add("/", page(f"{bar}<canvas width=600 height=1950></canvas><script>{script}</script>"))
    )
    panel.get_by_role("button", name="OCR this page").click()
    expect(panel.locator("#pages")).to_contain_text(lines[-1])
    expect(panel.locator("#reading")).to_be_hidden()
    text = panel.locator("#pages").text_content()
    assert [line for line in lines if text.count(line) != 1] == []
    assert browser.tab.evaluate("scrollY") == 300
