"""Each process is killed in mid-job, the two sides differ in version, and two profiles share a home."""

import contextlib
import shlex
import sys
import threading

import pymupdf
from playwright.sync_api import expect

import manifest_installer
from native_host import __version__, framing, settings
from native_host.jobs import installation
from tests.support.chromium import Chromium
from tests.support.documents import BEES, FORMULAS_PDF, bees_page, pdf
from tests.support.page_models import formula
from tests.support.panel import answer_of, ask, finished, summary
from tests.support.programs import is_gone, wait_for
from tests.support.servers import ScriptedModel, dies, hangs

DRAFT = "Half a quest"


@contextlib.contextmanager
def leaving_no_process(browser):
    (host,) = browser.hosts()
    family = [host, *host.children(recursive=True)]
    yield
    wait_for(lambda: all(map(is_gone, family)))


def until(event):
    return lambda *_: event.wait(120)


def try_again(panel):
    panel.get_by_role("button", name="Try again").click()


def test_each_process_is_killed_in_mid_answer(playwright, profile, site, model):
    url = site.add("/", bees_page())
    answers = [BEES[0]]

    def begin(question, *script):
        model.scripts = [[f"{BEES[1]} Then", *script], BEES[2]]
        turn = ask(panel, question)
        expect(answer_of(turn)).to_contain_text(BEES[1])
        panel.get_by_label("Question").fill(DRAFT)
        return turn

    def recover(turn, message):
        expect(turn).to_contain_text(message)
        try_again(panel)
        answers.append(BEES[2])
        expect(answer_of(panel)).to_have_text(answers)
        finished(turn)

    with Chromium(playwright, profile) as browser:
        model.scripts = [BEES[0]]
        summary(panel := browser.summarize(url))

        turn = begin("How do bees talk?", until(failing := threading.Event()), dies)
        failing.set()
        recover(turn, "model server stopped")
        for question, kill, message in [
            ("Who dances?", browser.kill_host, "host stopped"),
            ("Where are the flowers?", browser.kill_worker, "Sidelight restarted"),
        ]:
            turn = begin(question, hangs)
            with leaving_no_process(browser):
                kill()
            recover(turn, message)
            expect(panel.get_by_label("Question")).to_have_value(DRAFT)

        begin("What do bees tell each other?", hangs)
        with leaving_no_process(browser):
            browser.process.kill()

    with Chromium(playwright, profile) as browser:
        panel = browser.summarize(url)
        expect(answer_of(panel)).to_contain_text([*answers, BEES[1]])
        recover(panel.locator("article", has_text="What do bees tell each other?"), "Stopped")


def test_each_process_is_killed_in_mid_reading(playwright, profile, site, model):
    """The vision model holds the job at the last page's formula."""
    scan = pymupdf.open(FORMULAS_PDF)[0].get_pixmap(dpi=200, clip=(100, 110, 500, 175))
    document = pymupdf.open(stream=pdf(BEES[:2]))
    sheet = document.new_page(width=400, height=65)
    sheet.insert_image(sheet.rect, pixmap=scan)
    site.add("/bees.pdf", document.tobytes(), "application/pdf")

    def held(resume, *script):
        vision.scripts, asked = [list(script)], len(vision.bodies)
        resume()
        wait_for(lambda: len(vision.bodies) > asked, 120)

    def expect_pages():
        expect(panel.locator("section.page")).to_contain_text([*BEES[:2], "Page 3"])

    with ScriptedModel() as vision:
        with Chromium(playwright, profile) as browser:
            summary(panel := browser.summarize(site.add("/", f'<p>{BEES[3]}</p><a href="bees.pdf">Notes</a>')))
            settings.store("ocr.vision_url", vision.url)
            held(panel.get_by_role("link", name="Notes").click, hangs)
            expect_pages()
            with leaving_no_process(browser):
                browser.kill_host()
            expect(panel.locator("#reader")).to_contain_text("host stopped")
            expect_pages()

            held(lambda: try_again(panel), hangs)
            with leaving_no_process(browser):
                browser.kill_worker()
            expect(panel.locator("#reading")).to_contain_text("Sidelight restarted")
            expect_pages()

            held(panel.get_by_role("button", name="Resume").click, dies)
            expect(panel.locator("#reader")).to_contain_text("The vision model failed")
            expect_pages()

            held(panel.get_by_role("button", name="Read", exact=True).click, hangs)
            with leaving_no_process(browser):
                browser.process.kill()

        vision.scripts = [formula("a")]
        with Chromium(playwright, profile) as browser:
            panel = browser.summarize(site.url + "/")
            panel.get_by_role("link", name="Notes").click()
            expect(panel.locator('[data-page="3"]')).to_contain_text("by the vision model", timeout=120_000)
            expect_pages()


def replace_host(protocol, version):
    code = (
        f"import native_host, native_host.framing as framing; native_host.__version__ = {version!r}; "
        f"framing.PROTOCOL = {protocol}; from native_host.messaging.__main__ import main; main()"
    )
    command = shlex.join([sys.executable, "-I", "-c", code])
    manifest_installer.launcher_path().write_text(f"#!/bin/sh\nexec {command}\n")


def test_the_older_side_is_named_and_nothing_is_lost(browser, site, model):
    def retry_until(text):
        """A host from before the change may still be starting."""
        retry = "document.querySelector('article .card button')?.click()"
        wait_for(lambda: text in turn.inner_text() or panel.evaluate(retry), 120)

    model.scripts = BEES[:2]
    summary(panel := browser.summarize(site.add("/", bees_page())))
    replace_host(framing.PROTOCOL + 1, "99.0.0")
    browser.kill_host()
    turn = ask(panel, "How many flowers?")
    expect(turn).to_contain_text(f"The extension ({__version__}) is older than its host (99.0.0)")
    replace_host(framing.PROTOCOL - 1, "0.0.1")
    retry_until(f"The host (0.0.1) is older than the extension ({__version__})")

    replace_host(framing.PROTOCOL, "10.0.0")
    retry_until(BEES[1])
    expect(answer_of(panel)).to_have_text(BEES[:2])
    expect(panel.locator("#model")).to_contain_text("is older than its host (10.0.0)")


def test_two_profiles_share_the_history_and_keep_each_others_turns(playwright, browser, site, model, tmp_path):
    model.scripts = [BEES[0], BEES[1], BEES[3], BEES[2]]
    summary(first := browser.summarize(url := site.add("/", bees_page())))
    finished(ask(first, "How many flowers?"))
    installation.install(tmp_path / "other")
    with Chromium(playwright, tmp_path / "other") as other:
        second = other.summarize(url)
        expect(answer_of(second)).to_have_text(BEES[:2])
        finished(ask(second, "And in winter?"))

        first.get_by_role("button", name="Retry").click()
        expect(answer_of(first)).to_have_text([BEES[0], BEES[2]])
        finished(first.locator("article").last)
        first.get_by_role("button", name="History").click()
        first.locator("#history-list .entry", has_text="3 turns").click()
        expect(answer_of(first)).to_have_text([BEES[0], BEES[3], BEES[2]])
