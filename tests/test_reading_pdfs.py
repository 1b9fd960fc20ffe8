"""PDFs and pictures through the host's workers and cache."""

import asyncio
import signal
import stat
import subprocess
import sys
from dataclasses import replace
from functools import partial
from subprocess import PIPE

import pymupdf
import pytest

from native_host import paths, settings
from native_host.errors import SidelightError
from native_host.reading import pdf as pdf_reading
from native_host.store.page_cache import PageCache
from tests.support.documents import BEES, pdf, picture
from tests.support.programs import sidelight, sidelight_json, wait_for
from tests.support.reading import markdown_of, open_source


@pytest.fixture
def patch_worker(monkeypatch, tmp_path):
    """Runs `before_page`, a statement that sees `number`, whenever a worker reads a page properly."""
    run = asyncio.create_subprocess_exec

    def patch(before_page):
        script = tmp_path / "patched_worker.py"
        script.write_text(
            "import os, time\nfrom native_host.reading.pdf_worker import Tasks, main\nread = Tasks.read\n"
            f"def patched(self, number, **how):\n    {before_page}\n    return read(self, number, **how)\n"
            "Tasks.read = patched\nmain()"
        )
        monkeypatch.setattr(asyncio, "create_subprocess_exec", lambda python, *_, **io: run(python, script, **io))

    return patch


def texts(document):
    return [block.text for block in document.blocks if block.main]


def test_a_pdf_is_known_by_content_and_loses_its_running_heads():
    data = pdf([f"<h1>Bees</h1><p>{BEES[0]}</p>", *(f"<p>{each}</p>" for each in BEES[1:])], running_head="Bee Journal")
    document = open_source(data, "download.html").document
    assert document.title == "Bees"
    assert [(block.page, block.text) for block in document.blocks if block.main][1:] == list(enumerate(BEES, start=1))
    assert "Bee Journal" in markdown_of(data, everything=True)


def test_each_page_takes_the_cheapest_method_that_reads_it(tmp_path):
    (path := tmp_path / "mixed.pdf").write_bytes(pdf([BEES[0], picture(BEES[1])]))
    (result,) = sidelight_json("read", path)
    assert [(page["method"], page["markdown"]) for page in result["pages"]] == [("text", BEES[0]), ("scan", BEES[1])]
    (result,) = sidelight_json("read", path, "--engine", "text")
    assert [page["method"] for page in result["pages"]] == ["text", "unread"]
    assert result["notice"].startswith("Page 2: ")


def test_several_sources_come_out_in_order_and_a_bad_one_stops_none(tmp_path):
    files = {"slow.PNG": picture(BEES[0]), "cut.pdf": pdf(BEES)[:40], "quick.pdf": pdf(BEES[1:2])}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    results = sidelight_json("read", *(tmp_path / name for name in files), status=1)
    assert [each.get("markdown") or each["error"]["code"] for each in results] == [BEES[0], "bad_pdf", BEES[1]]


def test_a_locked_pdf_opens_with_its_password_and_is_never_cached():
    data = pdf(BEES, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="hüney")
    for password, message in ((None, "locked"), ("wrong", "wrong")):
        with pytest.raises(SidelightError, match=message):
            open_source(data, password=password)
    assert texts(open_source(data, password="hüney", pages=((2, 3),)).document) == BEES[1:3]
    assert not paths.cache_file().exists()


@pytest.mark.parametrize("fault", ["os.abort()", "time.sleep(60)"], ids=["crashes", "hangs"])
def test_a_page_that_breaks_its_worker_costs_that_page_alone(fault, patch_worker, monkeypatch):
    data = pdf(BEES)
    patch_worker(f"number == 2 and {fault}")
    monkeypatch.setattr(pdf_reading, "SECONDS_FOR_PAGE", 5)
    document = open_source(data).document
    assert document.notice.startswith("Page 2: The reader ")
    assert texts(document) == BEES
    patch_worker("number != 2 and os.abort()")
    assert not open_source(data).document.notice


def test_a_page_that_takes_too_much_memory_costs_that_page_alone(patch_worker, monkeypatch):
    patch_worker("number == 2 and (hoard := b'x' * 10**9) and time.sleep(600)")
    monkeypatch.setattr("native_host.reading.workers.MOST_MEMORY", 400 * 10**6)
    document = open_source(pdf(BEES)).document
    assert document.notice == "Page 2: The reader gave up on it at 0.4 GB of memory. Only its plain text is given."
    assert texts(document) == BEES


def test_a_damaged_page_is_named_and_a_blank_one_is_not():
    document = pymupdf.open()
    for text in (BEES[0], BEES[1], ""):
        document.new_page().insert_text((72, 200), text)
    document.update_stream(document[1].get_contents()[0], b"BT /Nope 1 Tf (\xff [[[ <<")
    notice = open_source(document.tobytes() + bytes(5000)).document.notice
    assert notice == "Page 2: Nothing could be read: this part of the file is damaged."


def test_ctrl_c_ends_quietly_and_keeps_the_finished_pages(tmp_path):
    (path := tmp_path / "scan.pdf").write_bytes(pdf([picture(text) for text in BEES * 5]))
    command = [sys.executable, "-m", "native_host.cli", "read", path, path]
    # A test run in the background would pass on that it ignores Ctrl-C.
    listens = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True, preexec_fn=listens) as process:
        wait_for(paths.cache_file().exists)
        process.send_signal(signal.SIGINT)
        assert "".join(process.communicate()).strip() == ""
    assert b"scan" in paths.cache_file().read_bytes()


def test_cached_pages_are_the_same_and_only_the_others_are_read(patch_worker):
    data = pdf([f"<h1>Bees</h1><p>{BEES[0]}</p>", *BEES[1:]])
    fresh = open_source(data, use_cache=False).document
    assert not paths.cache_file().exists()
    open_source(data, pages=((1, 2),))
    patch_worker("number <= 2 and os.abort()")
    assert open_source(data).document == replace(fresh, private=False)
    assert open_source(data, use_cache=False).document.notice.startswith("Pages 1-2: ")


def test_the_cache_is_private_and_can_be_cleared_and_turned_off():
    open_source(pdf(BEES))
    assert stat.S_IMODE(paths.cache_file().stat().st_mode) == 0o600
    sidelight("cache", "clear")
    settings.store("cache.max_megabytes", "0")
    open_source(pdf(BEES))
    assert b"colony" not in paths.cache_file().read_bytes()


def test_a_full_cache_drops_what_was_used_longest_ago():
    caches = [PageCache(name, 300_000) for name in ("first", "second", "third")]
    for cache, word in zip(caches, (b"one.", b"two.", b"six."), strict=True):
        caches[0].load()
        cache.store({1: word * 25_000})
    assert [bool(cache.load()) for cache in caches] == [True, False, True]
    assert b"two.two." not in paths.cache_file().read_bytes()


def test_a_damaged_cache_is_set_aside():
    paths.cache_file().write_bytes(b"not a database" * 100)
    assert texts(open_source(pdf(BEES)).document) == BEES
    assert paths.cache_file().with_suffix(".sqlite3.damaged").read_bytes().startswith(b"not a database")


def test_a_citation_names_the_printed_page(tmp_path, model):
    (path := tmp_path / "offprint.pdf").write_bytes(pdf(BEES, running_head="Bee Journal", first_number=211))
    model.scripts = [BEES[2], BEES[2]]
    (citation,) = sidelight_json("ask", path, "How do bees talk?")[0]["citations"]
    assert (citation["page"], citation["page_label"]) == (3, "213")
    assert "(page 213)" in sidelight("ask", path, "How do bees talk?").stdout
