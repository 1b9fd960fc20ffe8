"""The OCR items of the context menu, with a real pointer and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.support.documents import BEES, FIRST_FORMULA, FORMULAS_PDF, page, pdf, picture
from tests.support.panel import ask, finished

PDF = "application/pdf"
TOP = "<h1>Library</h1>"


def choose_at(desktop, selector):
    desktop.click_into_page("h1")
    desktop.point_at(selector)
    desktop.screen.choose_from_menu()
    return desktop.panel()


def choose_in_viewer(desktop):
    desktop.screen.wait_for_pdf()
    desktop.screen.xdotool("mousemove", 700, 500, "click", 1, "sleep", 1)
    desktop.screen.choose_from_menu()
    return desktop.panel()


def test_a_link_behind_a_login(desktop, site, model):
    site.add("/download?id=7", pdf(BEES), "application/octet-stream", cookie="session=1")
    login = {"Set-Cookie": "session=1; HttpOnly; SameSite=Strict"}
    desktop.open(site.add("/", page(f'{TOP}<a href="download?id=7">Full text</a>'), headers=login))
    expect(choose_at(desktop, "a").locator(".block")).to_have_text(BEES)
    assert not model.bodies


def test_a_picture_on_another_site_asks_for_that_site(desktop, site):
    url = site.add("/scan", picture(BEES[0]), "image/png", host="pictures.test")
    desktop.open(site.add("/", page(f'{TOP}<img src="{url}" width=300>')))
    panel = choose_at(desktop, "img")
    expect(panel.locator("#reader")).to_contain_text("needs access to pictures.test")
    panel.get_by_role("button", name="Allow this site").click()
    desktop.screen.accept_prompt()
    expect(panel.locator(".block")).to_have_text(BEES[:1])


def test_a_picture_in_a_blob_needs_no_further_access(desktop, site):
    site.add("/scan", picture(BEES[0]), "image/png")
    show = "fetch('scan').then((reply) => reply.blob()).then((blob) => { shown.src = URL.createObjectURL(blob) })"
    desktop.open(site.add("/", page(f"{TOP}<img id=shown width=300>"))).evaluate(f"{show}.then(() => shown.decode())")
    expect(choose_at(desktop, "img").locator(".block")).to_have_text(BEES[:1])


def test_a_canvas(desktop, site):
    draw = (
        "const context = document.querySelector('canvas').getContext('2d');"
        f"context.font = '18px serif'; context.fillText('{BEES[2]}', 9, 90)"
    )
    desktop.open(site.add("/", page(f"{TOP}<canvas width=700 height=200></canvas><script>{draw}</script>")))
    desktop.click_into_page("h1")
    desktop.point_at("canvas")
    desktop.screen.choose_from_menu(in_submenu=None)
    expect(desktop.panel().locator("#pages")).to_contain_text(BEES[2])


@pytest.mark.parametrize("embedded", [False, True])
def test_in_the_viewer(desktop, site, embedded):
    url = site.add("/paper", pdf(BEES), PDF)
    embedding = page(f'<embed src="{url}" style="position:fixed; inset:0; width:100%; height:100%">')
    desktop.open(site.add("/", embedding) if embedded else url)
    expect(choose_in_viewer(desktop).locator(".block")).to_have_text(BEES)


def test_a_blob_in_a_tab_of_its_own(desktop, site, model):
    site.add("/paper", pdf(BEES), PDF)
    desktop.open(site.add("/", page(TOP))).evaluate(
        "fetch('paper').then((reply) => reply.blob()).then((blob) => { open(URL.createObjectURL(blob)) })"
    )
    panel = choose_in_viewer(desktop)
    panel.get_by_role("button", name="Allow this site").click()
    desktop.screen.accept_prompt()
    expect(panel.locator(".block")).to_have_text(BEES)
    model.scripts = [BEES[3]]
    panel.get_by_label("Back to this tab").click()
    ask(panel, "What about winter?").locator(".cite").click()
    expect(panel.locator(".block.marked")).to_have_text(BEES[3])


def test_an_equation_selected_in_the_viewer_is_asked_about_as_latex(desktop, site, model):
    desktop.open(site.add("/equation.pdf", FORMULAS_PDF.read_bytes(), PDF))
    desktop.screen.wait_for_pdf()
    desktop.screen.xdotool("mousemove", 1000, 250, "click", 1, "sleep", 1)
    # From the integral sign to the equation's number, and back to the middle.
    desktop.screen.xdotool("mousemove", 700, 358, "mousedown", 1, "sleep", 0.3, "mousemove", 800, 358, "sleep", 0.3)
    desktop.screen.xdotool("mousemove", 981, 358, "sleep", 0.3, "mouseup", 1, "mousemove", 755, 358, "sleep", 1)
    desktop.screen.choose_from_menu()
    panel = desktop.panel()
    panel.get_by_role("button", name="Explain").click()
    finished(panel.locator("article"))
    assert FIRST_FORMULA in model.prompts[0].partition("The question is about")[2]


def test_a_local_file(desktop, tmp_path):
    (path := tmp_path / "my bées.pdf").write_bytes(pdf(BEES))
    desktop.open(path.as_uri())
    panel = choose_in_viewer(desktop)
    panel.get_by_role("button", name="Allow files").click()
    expect(panel.locator(".block")).to_have_text(BEES)
