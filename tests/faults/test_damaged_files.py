"""Damaged databases, caches and models: each is named, none costs an answer, and history is never deleted."""

import asyncio
import random

import psutil
import pytest

from native_host import paths, settings
from native_host.errors import DamagedStoreError, ModelLoadError
from native_host.jobs import doctor
from native_host.llm import files
from native_host.llm.runtime import Launch, run_server
from native_host.store import conversations, database
from native_host.store.page_cache import PageCache
from native_host.store.records import TurnRecord
from native_host.store.web_cache import WebCache
from native_host.system import hardware
from tests.support.documents import BEES, FACT, QUESTION, long_page, pdf
from tests.support.keeping import HARBOUR, ask_about_harbour, done, read
from tests.support.programs import sidelight, sidelight_json

PAGE = 4096
NOISE = random.Random(1).randbytes(10 * PAGE)


def overwritten(at, new):
    return lambda data: data[:at] + new + data[at + len(new) :]


DAMAGE = {
    "header": overwritten(0, NOISE[:100]),
    "schema format": overwritten(44, NOISE[:4]),
    "schema": overwritten(PAGE - 300, NOISE[:300]),
    "middle pages": overwritten(2 * PAGE, NOISE[: 4 * PAGE]),
    "cut short": lambda data: data[: len(data) // 2],
}
HISTORY_DAMAGE = DAMAGE | {"format number": overwritten(60, b"\xff\0\0\0")}
BLOB_DAMAGE = {"one byte": lambda data: data.replace(NOISE[5000:5010], bytes(10))}


def damage(file, how):
    """A link to a model that other tests share becomes a file of its own."""
    data = how(sound := file.read_bytes())
    assert data != sound
    file.unlink()
    file.write_bytes(data)
    return data


def add_turn(conversation="c"):
    with database.writing() as connection:
        conversations.add_turn(connection, conversation, "", "", TurnRecord("t", 1, "none", "Why?"))


def check(name):
    return asyncio.run(doctor.check(name))


def test_each_damaged_history_is_set_aside_beside_the_others(host, model):
    ask_about_harbour(host, model)
    damaged = []
    for how in HISTORY_DAMAGE.values():
        damaged.append(damage(paths.database_file(), how))
        outcome = ask_about_harbour(host, model)["done"]
        assert outcome["kept"] and str(database.set_aside_files()[-1]) in outcome["store_notice"]
    done(host, "delete_history")
    assert [file.read_bytes() for file in database.set_aside_files()] == damaged


def test_damage_that_the_panel_met_silently_is_told_with_the_next_answer(host, model):
    add_turn()
    damage(paths.database_file(), DAMAGE["header"])
    assert host.call(type="latest_conversation", address=HARBOUR)["error"]["code"] == "store_damaged"
    assert [bool(ask_about_harbour(host, model)["done"]["store_notice"]) for _ in range(2)] == [True, False]


def test_the_command_line_and_doctor_name_the_file_that_was_set_aside():
    add_turn()
    damage(paths.database_file(), DAMAGE["cut short"])
    assert ".damaged-" in sidelight("history", status=1).stderr
    add_turn()
    damage(paths.database_file(), lambda data: data[:-PAGE] + NOISE[:PAGE])
    found, again = check("storage"), check("storage")
    assert not found.ok and again.ok and len(database.set_aside_files()) == 2
    assert all(str(file) in again.detail for file in database.set_aside_files())


def test_the_second_process_to_meet_damage_leaves_the_new_file_alone():
    add_turn()
    with pytest.raises(DamagedStoreError), database.reading() as slower:
        paths.database_file().rename(aside := paths.home() / "history.sqlite3.damaged-1")
        add_turn("new")
        aside.write_bytes(NOISE)
        conversations.count(slower)
    with database.reading() as connection:
        assert [each.id for each in conversations.listed(connection)] == ["new"]
    assert database.set_aside_files() == [aside]


@pytest.mark.parametrize("how", DAMAGE | BLOB_DAMAGE)
def test_a_damaged_page_cache_gives_nothing_wrong_and_fills_again(how):
    parts = {1: NOISE[: 3 * PAGE], 2: NOISE[3 * PAGE :]}
    PageCache("f00d auto", 10**6).store(parts)
    damage(paths.cache_file(), (DAMAGE | BLOB_DAMAGE)[how])
    cache = PageCache("f00d auto", 10**6)
    assert cache.load().items() < parts.items()
    cache.store(parts)
    assert cache.load() == parts and not cache.trouble


def test_a_page_that_changed_in_the_cache_is_read_again(tmp_path):
    (paper := tmp_path / "bees.pdf").write_bytes(pdf(BEES))
    sound = sidelight_json("read", paper)
    damage(paths.cache_file(), lambda data: data.replace(b"colony", b"felony"))
    assert sidelight_json("read", paper) == sound


@pytest.mark.parametrize("how", [DAMAGE["header"], DAMAGE["cut short"], *BLOB_DAMAGE.values(), lambda _: b""])
def test_a_damaged_web_cache_gives_nothing(how, home):
    cache = WebCache("scope", 600, 10**6)
    cache.store("page", NOISE)
    assert cache.load("page") == NOISE
    damage(*(home / "web-cache").iterdir(), how)
    assert cache.load("page") is None


def cut_short(file):
    with file.open("rb") as content:
        start = content.read(3_000_000)
    file.unlink()
    file.write_bytes(start)


def test_a_damaged_chat_model_is_named_with_the_commands_that_mend_it(tiny, host, tmp_path):
    remedy = "`sidelight models remove tiny`, then `sidelight models use tiny`"
    cut_short(file := files.find("tiny"))
    failure = host.call(type="ask", document=read(host, HARBOUR, long_page(8000)), question=QUESTION)["error"]
    assert failure["code"] == "model_load_failed" and remedy in failure["message"]
    file.write_bytes(NOISE)
    (notes := tmp_path / "notes.txt").write_text(FACT)
    assert remedy in sidelight("ask", notes, QUESTION, status=1).stderr


def test_changed_weights_are_found_by_doctor_and_fetched_anew(hub):
    hub.repositories = {"a/b": {"m.gguf": NOISE}}
    sidelight("models", "get", "a/b")
    damage(files.find("a/b"), *BLOB_DAMAGE.values())
    assert check("model files").detail == "a/b is damaged. Run `sidelight models get a/b`."
    sidelight("models", "get", "a/b")
    assert files.find("a/b").read_bytes() == NOISE and not files.is_damaged("a/b")


def test_damaged_small_models_are_named_and_the_answer_comes(host, model, tmp_path):
    helpers = {"checker": "model-Q8_0.gguf", "reranker": files.ENCODER, "embedder": files.ENCODER}
    for name, file in helpers.items():
        files.folder_for(name).mkdir(parents=True)
        (files.folder_for(name) / file).write_bytes(NOISE)
    model.scripts = [f"{FACT} The spare key is hidden near the boathouse, somewhere out of sight."] * 2
    (notes := tmp_path / "notes.html").write_text(long_page(8000))
    asked = sidelight("ask", notes, QUESTION)
    assert FACT in asked.stdout and "`sidelight models get checker`" in asked.stderr
    done(host, "prepare", document=(key := read(host, HARBOUR, long_page(8000))))
    notice = done(host, "ask", document=key, question=QUESTION)["store_notice"]
    assert all(f"`sidelight models remove {name}`, then `sidelight models get {name}`" in notice for name in helpers)


def test_a_damaged_vision_model_is_named(tmp_path):
    files.folder_for("vision").mkdir(parents=True)
    for name in ("model.gguf", "mmproj.gguf"):
        (files.folder_for("vision") / name).write_bytes(NOISE)
    (paper := tmp_path / "bees.pdf").write_bytes(pdf(BEES[:1]))
    failure = sidelight("read", paper, "--engine", "vision", status=1).stderr
    assert "`sidelight models remove vision`, then `sidelight models get vision`" in failure


def test_a_model_larger_than_a_containers_memory_is_refused_before_it_starts(tiny, tmp_path, monkeypatch):
    async def load():
        async with run_server(Launch.of(settings.load().model), 64):
            pass

    limits = [tmp_path / name for name in ("unlimited", "absent", "limited")]
    limits[0].write_text("max\n")
    limits[2].write_text("300000000\n")
    monkeypatch.setattr(hardware, "_CONTAINER_LIMITS", limits)
    with pytest.raises(ModelLoadError, match=r"needs 0.5 GB of memory and 0.3 GB is free.*smaller model"):
        asyncio.run(load())


def test_a_context_that_memory_cannot_hold_is_not_called_damage(tiny, host):
    settings.store("model.context_size", "2000000")
    host.process.rlimit(psutil.RLIMIT_AS, (16 * 2**30,) * 2)
    failure = host.call(type="chat", question="Hello?")["error"]
    assert failure["code"] == "model_load_failed" and "lower model.context_size" in failure["message"]
