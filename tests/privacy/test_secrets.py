"""Who can see data and keys: on disk, in the list of processes, and in logs and messages."""

import subprocess
import sys
from contextlib import closing

import pytest

from native_host import paths, settings
from tests.service.running import Service
from tests.support.documents import BEES, FACT, QUESTION, long_page, pdf
from tests.support.engines import Searxng, configure
from tests.support.internet import configure as fetching
from tests.support.programs import Host, require, sidelight

KEY = "sesame-0123456789"
# Stands for any bug whose message quotes a page, and any library that logs or warns of one.
WITH_A_BUG = """
import logging, runpy, sys, threading, warnings
from native_host.jobs import read

def fail(text):
    raise ValueError(text)

def read_markup(source):
    text = source.data.decode()
    logging.getLogger("library").error(text)
    warnings.warn(text)
    (thread := threading.Thread(target=fail, args=(text,))).start()
    thread.join()
    fail(text)

read.read_markup = read_markup
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


def open_to_others(path):
    if path.lstat().st_mode & 0o077:
        if path.is_dir():
            yield from (each for inner in path.iterdir() for each in open_to_others(inner))
        elif path.stat().st_size:  # a lock is empty
            yield path


def test_others_can_read_nothing_that_was_read_asked_or_set(home, user_folder, model, site, tmp_path):
    require("chromium", "chromium-browser", "google-chrome")
    home.chmod(0o755)  # as a folder that the user made would be
    (paper := tmp_path / "paper.pdf").write_bytes(pdf([*BEES, FACT]))
    sidelight("config", "set", "model.api_key", "-", stdin=f"{KEY}\n")
    sidelight("ask", paper, QUESTION)
    with Searxng() as searxng:
        searxng.replies = [[(site.add("/notes", long_page(4000)), "Notes", "")]]
        configure(searxng_url=searxng.url, timeout_seconds=600, read_seconds=600, pages=1)
        fetching(allow_private=True, timeout_seconds=600, render_seconds=600)
        sidelight("search", QUESTION)
    fetching(render="always")
    sidelight("read", f"{site.url}/notes")
    with Service(home) as service:
        assert service.upload("/ask", long_page(4000), question=QUESTION).status == 200
    assert settings.load().model.api_key == KEY
    assert {paths.cache_file(), paths.database_file(), home / "service-token"} < set(home.iterdir())
    assert [*open_to_others(home), *open_to_others(user_folder / "tmp")] == []


def test_no_listing_or_error_prints_a_key(model, site, tmp_path):
    with_login = site.url.replace("//", f"//me:{KEY}@")
    for key in ("model.api_key", "ocr.vision_api_key", "fetch.jina_api_key"):
        settings.store(key, KEY)
    for key in ("search.searxng_url", "fetch.proxy"):
        settings.store(key, with_login)
    settings.store("search.rewrite", "never")
    settings.store("fetch.headers", f"Authorization: {KEY}")
    model.scripts = [({"error": f"Bad headers: Bearer {KEY}"}, 500)] * 2
    (file := tmp_path / "notes.txt").write_text(FACT)
    for done in (
        sidelight("config", "get"),
        sidelight("config", "set", "model.url", with_login, status=2),
        sidelight("ask", file, QUESTION, status=1),
        sidelight("search", QUESTION, "--verbose", status=1),
        sidelight("doctor", "--json", status=1),
    ):
        assert KEY not in done.stdout + done.stderr
    assert len(model.bodies) == 2


@pytest.mark.parametrize("program", ["cli", "messaging"])
def test_a_bug_is_logged_by_its_kind_and_place_without_the_page(program, tmp_path, capfd):
    command = [sys.executable, "-I", "-c", WITH_A_BUG, f"native_host.{program}"]
    (file := tmp_path / "notes.txt").write_text(FACT)
    if program == "cli":
        assert subprocess.run([*command, "read", file]).returncode == 1
    else:
        with closing(Host(command)) as host:
            host.send(id=99, type="chunk", data=[FACT])
            assert "boathouse" not in str(host.call(type="ask", document=[FACT], question={FACT: FACT}))
            assert "hit a bug" in str(host.call(type="read", url="", media_type="", upload=FACT.encode()))
    log = capfd.readouterr().err
    assert "Unexpected failure: ValueError" in log and "read.py:" in log
    assert "boathouse" not in log
