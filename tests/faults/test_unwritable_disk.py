"""A full disk and a read-only folder: the work is delivered, the user is told, and no file is harmed."""

import asyncio
import json
from contextlib import closing

import pytest

import manifest_installer
from native_host import paths, settings
from native_host.errors import StoreError
from native_host.jobs import extension
from native_host.llm import catalogue, files, speed
from native_host.llm.messages import Endpoint
from native_host.llm.runtime import Launch, Server
from native_host.store import database, library
from tests.support import disks
from tests.support.disks import contents, sidelight_in, unwritable
from tests.support.documents import BEES, FACT, QUESTION, long_page, pdf
from tests.support.engines import Searxng, configure
from tests.support.keeping import HIVE, ask_about_harbour, done, read
from tests.support.programs import Host, sidelight

REMEDIES = {"full": "disk space", "read-only": "permissions"}
# More than any cached bytecode, which Python would leave cut short.
ROOM = 3_000_000
both_faults = pytest.mark.parametrize("fault", REMEDIES)


def names(message, fault, place):
    return REMEDIES[fault] in message and str(place) in message


@both_faults
def test_the_host_answers_and_reads_and_what_was_kept_stays(fault, host, model, home):
    ask_about_harbour(host, model, conversation="kept")
    done(host, "summarize", document=read(host, HIVE, pdf(BEES[:1]), "application/pdf"))
    before = contents(home)
    with unwritable(fault, home) as python, closing(Host([*python, "-m", "native_host.messaging"])) as stuck:
        replies = ask_about_harbour(stuck, model)
        assert replies["text"]["text"] == FACT and not replies["done"]["kept"]
        assert names(replies["done"]["store_notice"], fault, paths.database_file())
        reading = done(stuck, "read_pages", document=read(stuck, HIVE, pdf(BEES), "application/pdf"))
        assert names(reading["document"]["notice"], fault, paths.cache_file())
        refusal = stuck.call(type="set_setting", key="history.enabled", value="false")["error"]
        assert names(refusal["message"], fault, paths.settings_file())
        refusal = stuck.call(type="delete_conversation", conversation="kept", keep_library=True)["error"]
        assert names(refusal["message"], fault, paths.database_file())
        assert FACT in done(stuck, "export_conversation", conversation="kept")["markdown"]
        assert done(stuck, "ask_library", question="Where did I read about a boathouse?")
    assert contents(home) == before


@both_faults
def test_the_command_line_prints_what_it_cannot_save(fault, model, home, tmp_path):
    (paper := tmp_path / "bees.pdf").write_bytes(pdf(BEES))
    (notes := tmp_path / "notes.html").write_text(long_page(8000))
    (out := tmp_path / "out").mkdir()
    model.scripts = [FACT, FACT]
    sidelight("ask", notes, QUESTION)
    before = contents(home)
    with unwritable(fault, home, out) as python:
        asked = sidelight_in(python, "ask", notes, QUESTION)
        assert FACT in asked.stdout and names(asked.stderr, fault, paths.database_file())
        saved = sidelight_in(python, "read", paper, "-o", out, status=1)
        assert BEES[-1] in saved.stdout and names(saved.stderr, fault, out / "bees.md")
        assert saved.stderr.count(str(paths.cache_file())) == 1
        exported = json.loads(sidelight_in(python, "history", "export", notes, "-o", out, "--json", status=1).stdout)
        assert FACT in exported["markdown"] and names(exported["error"]["message"], fault, out)
        changed = sidelight_in(python, "config", "set", "history.enabled", "false", status=1)
        assert names(changed.stderr, fault, paths.settings_file())
    assert contents(home) == before and not contents(out)


@both_faults
def test_a_search_answers_without_its_cache(fault, model, site, home):
    with Searxng() as searxng:
        searxng.replies = [[(site.add("/notes", long_page(8000)), "Notes", "", None)]]
        configure(searxng_url=searxng.url, read_seconds=600, timeout_seconds=600, rewrite="never")
        settings.store("fetch.allow_private", "true")
        model.scripts, before = [FACT], contents(home)
        with unwritable(fault, home) as python:
            searched = sidelight_in(python, "search", QUESTION)
    assert FACT in searched.stdout and searched.stderr.count(str(home / "web-cache")) == 1
    assert contents(home) == before


def test_a_measured_speed_that_cannot_be_noted_costs_no_answer(model, home):
    (home / "reading-speeds.json").mkdir()
    launch = Launch("embedded", __file__, 512, 1, 0)
    assert asyncio.run(speed.measure(Server(launch, Endpoint(settings.load().model.url, ""), None)))
    assert speed.recorded(launch) is None


def test_output_to_a_full_disk_is_an_error(tmp_path):
    (notes := tmp_path / "notes.txt").write_text(FACT)
    with (tmp_path / "out.md").open("w") as output:
        assert "disk space" in sidelight_in(disks.python(0), "read", notes, stdout=output, status=1).stderr


def test_a_disk_that_fills_within_a_change_undoes_it(host, model):
    ask_about_harbour(host, model)
    before = contents(paths.home())
    with pytest.raises(StoreError, match="Free some disk space"), database.writing() as connection:
        connection.execute("PRAGMA max_page_count = 1")
        (old,) = library.entries(connection)
        library.put(connection, old, [library.Row("x" * 10**6, "")])
    assert contents(paths.home()) == before


@both_faults
def test_setup_names_the_folder(fault, home, tmp_path):
    manifest_installer.install(profile := tmp_path / "profile")
    before = contents(tmp_path)
    with unwritable(fault, home) as python:
        assert names(sidelight_in(python, "setup", "--user-data-dir", profile, status=1).stderr, fault, home)
    assert contents(tmp_path) == before


def test_doctor_names_a_full_disk(home):
    report = json.loads(sidelight_in(disks.python(0), "doctor", "--json", status=1).stdout)
    assert names(next(each["detail"] for each in report["checks"] if each["name"] == "storage"), "full", home)


def test_an_upgrade_that_runs_out_of_room_leaves_the_old_extension(monkeypatch):
    extension.lay_out()
    before = contents(paths.home())
    monkeypatch.setattr(extension, "_files", lambda: {"new": b"", "new/cannot be written": b""})
    with pytest.raises(OSError, match="chrome-extension"):
        extension.lay_out()
    assert contents(paths.home()) == before


def test_a_download_stops_clearly_and_resumes_once_there_is_room(hub, home):
    hub.repositories = {"a/b": {"m.gguf": (weights := bytes(ROOM + 1000))}}
    with unwritable("read-only", home) as python:
        assert names(sidelight_in(python, "models", "get", "a/b", status=1).stderr, "read-only", paths.models_dir())
    with closing(Host([*disks.python(ROOM), "-m", "native_host.messaging"])) as host:
        assert names(host.call(type="get_model", name="a/b")["error"]["message"], "full", files.folder_for("a/b"))
    assert not files.find("a/b")
    sidelight("models", "get", "a/b")
    assert hub.requests[-1].headers["Range"] == f"bytes={ROOM}-" and files.find("a/b").read_bytes() == weights


def test_a_failed_conversion_keeps_the_download_and_nothing_else(hub):
    shape = {"dtype": "F16", "shape": [ROOM, 1], "data_offsets": [0, 2 * ROOM]}
    header = json.dumps({"embeddings.word_embeddings.weight": shape}).encode()
    weights = len(header).to_bytes(8, "little") + header + bytes(2 * ROOM)
    hub.repositories = {catalogue.RERANKER.reference: {"model.safetensors": weights}}
    (originals := files.folder_for("reranker") / "originals").mkdir(parents=True)
    (originals / "model.safetensors").write_bytes(weights)
    before = contents(paths.models_dir())
    failed = sidelight_in(disks.python(ROOM), "models", "get", "reranker", status=1)
    assert names(failed.stderr, "full", originals.parent) and contents(paths.models_dir()) == before
