import asyncio
import random
from pathlib import Path

import pytest

from native_host import paths, settings
from native_host.document import Document
from native_host.errors import SettingsError, StoreError
from native_host.jobs.fetching import WebReader
from native_host.jobs.keeping import history
from native_host.jobs.keeping.library import find
from native_host.jobs.keeping.shelving import shelve
from native_host.jobs.read import Shelf
from native_host.settings import LibrarySettings
from native_host.store import library, page_cache
from ocr.blocks import Block
from tests.support.documents import BEES, FACT, QUESTION, bees_page, filler_paragraphs, long_page, pdf
from tests.support.keeping import HARBOUR, HIVE, ask_about_harbour, done, files_holding, read
from tests.support.programs import sidelight, sidelight_json
from tests.support.servers import Server


def add(address, *texts, megabytes=100):
    blocks = tuple(Block("paragraph", text, text) for text in texts)
    shelve(Document(address, "Notes", blocks), LibrarySettings(max_megabytes=megabytes))


def found(words):
    return [entry.address for entry, _ in find(words)]


def fetch(url):
    asyncio.run(WebReader(Shelf()).open(url, settings.load(), typed=False))


def test_what_was_asked_about_answers_later_and_names_its_source(host, model):
    ask_about_harbour(host, model)
    done(host, "summarize", document=read(host, HIVE, bees_page()))
    model.scripts, model.bodies = [FACT], []
    live = host.call(type="ask_library", question=QUESTION, conversation="c")
    (cited,) = live["text"]["citations"]
    assert (cited["find"], cited["source"]["url"], cited["source"]["title"]) == (FACT, HARBOUR, "Harbour notes")
    assert cited["link"].startswith(f"{HARBOUR}#:~:text=") and live["sources"]["coverage"] < 0.5
    (turn,) = done(host, "load_conversation", conversation="c")["conversation"]["turns"]
    assert next(each for each in turn["replies"] if each["type"] == "text")["citations"] == [cited]
    where = host.call(type="ask_library", question="Where did I read about bees dancing?")["text"]
    assert "The life of bees" in where["text"] and where["citations"][0]["find"] == BEES[2]
    assert len(model.bodies) == 1
    assert (
        host.call(type="ask_library", question="Where did I read about zeppelins?")["error"]["code"] == "nothing_found"
    )
    settings.store("library.enabled", "false")
    assert host.call(type="ask_library", question=QUESTION)["error"]["code"] == "library_off"


def test_the_command_line_searches_it_with_web_search_off(model, tmp_path):
    settings.store("search.enabled", "false")
    (file := tmp_path / "harbour.pdf").write_bytes(pdf([f"<p>{BEES[0]}</p>", f"<p>{FACT}</p>"]))
    sidelight("ask", file, QUESTION, "--pack")
    sidelight("ask", file, QUESTION, "--no-cache")
    assert not asyncio.run(history.knows(str(file)))
    sidelight("summarize", file)
    model.scripts = [FACT]
    (cited,) = sidelight_json("search", "--library", QUESTION)[0]["citations"]
    assert (cited["quote"], cited["source"], cited["page"]) == (FACT, str(file), 2)
    assert FACT in sidelight("search", "--library", "--pack", QUESTION).stdout
    assert len(asyncio.run(history.list_conversations())) == 2


def test_a_question_that_only_shares_a_word_is_not_answered_from_memory(host, model):
    ask_about_harbour(host, model)
    model.scripts = ["France won the World Cup in 1998."]
    replies = host.call(type="ask_library", question="Who won the harbour football world cup in 1998?")
    assert replies["text"]["text"] == "Not in the library."


def test_one_source_has_one_address_however_it_is_spelled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes:2.txt").touch()
    for name in ("HTTPS://Hive.example", "https://hive.example/", "https://hive.example?Q", "notes:2.txt"):
        add(name, "Zeppelins.")
    assert set(found("zeppelin")) == {"https://hive.example/", "https://hive.example/?Q", str(tmp_path / "notes:2.txt")}


def test_deleted_pages_leave_a_damaged_cache_too_and_a_reading_does_not_bring_them_back():
    paths.cache_file().write_bytes(b"zeppelin " * 500)
    cache = page_cache.PageCache("f00d auto", 10**6)
    cache.load()
    cache.store({1: b"zeppelin"})
    assert len(files_holding("zeppelin")) == 2
    page_cache.forget(["f00d"])
    cache.store({2: b"zeppelin"})
    assert not files_holding("zeppelin")


def test_a_new_file_with_the_same_text_is_deleted_from_the_page_cache(host, model):
    settings.store("history.enabled", "false")
    for ending in (b"", b"\n"):
        done(host, "summarize", document=read(host, HARBOUR, pdf([f"<p>{FACT}</p>"]) + ending, "application/pdf"))
    done(host, "delete_page", address=HARBOUR)
    assert not files_holding("boathous")


def test_any_script_is_found_and_no_question_is_query_syntax():
    add("zh", "蜜蜂通过跳舞告诉同伴花在哪里。")
    add("ar", "يعيش النحل في مستعمرات كبيرة.")
    add("hi", "मधुमक्खियाँ छत्ते में रहती हैं। 3.14")
    asked = ("蜜蜂怎么跳舞?", "أين يعيش النحل؟", "छत्ते", "3.14", "14", '" OR * NEAR( -x:', "")
    assert list(map(found, asked)) == [["zh"], ["ar"], ["hi"], ["hi"], [], [], []]


def test_common_words_do_not_hide_an_old_document(monkeypatch):
    monkeypatch.setattr(library, "_MOST_SCORED", 5)
    add("old", "The harbour council bought a zeppelin.")
    add("new", *filler_paragraphs(20_000))
    assert found("harbour council zeppelin")[0] == "old"
    assert found("harbour council") == ["new"]


def test_a_changed_page_replaces_itself_and_the_oldest_give_way():
    add(f"{HIVE}#one", "Zeppelins.")
    add(f"{HIVE}#two", "Airships.")
    assert (found("zeppelin"), found("airship")) == ([], [HIVE])
    for name in ("a", "b", "a", "c"):
        add(name, *filler_paragraphs(10_000), megabytes=0.07)
    with pytest.raises(StoreError, match="larger than"):
        add("d", *filler_paragraphs(50_000), megabytes=0.07)
    assert [each.address for each in asyncio.run(history.list_documents())] == ["c", "a"]


def test_nothing_private_or_unasked_reaches_the_disk(host, model):
    settings.store("privacy.never_keep", "https://Bank.example/login, *.bücher.example")
    paper, locked = pdf([f"<p>{FACT}</p>"]), pdf([f"<p>{FACT}</p>"], encryption=5, user_pw="secret")
    done(host, "prepare", document=read(host, HARBOUR, long_page(8000)))
    keys = [
        read(host, HARBOUR, long_page(8000), private=True),
        read(host, "https://my.bank.example.:8443/", long_page(8000)),
        read(host, "https://xn--bcher-kva.example/a.pdf", paper, "application/pdf"),
        read(host, HARBOUR, locked, "application/pdf", password="secret"),
    ]
    for key in keys:
        assert not done(host, "ask", document=key, question=QUESTION, conversation="secret")["kept"]
    done(host, "ask", document=read(host, HIVE, bees_page()), also=keys[:1], question=QUESTION)
    for place in ({"private": True}, {"address": "https://bank.example/"}, {"conversation": "secret"}):
        done(host, "chat", question=QUESTION, **place)
    assert not files_holding("boathous", "harbour", "bank.example")
    assert ask_about_harbour(host, model, "https://riverbank.example/")["done"]["kept"]
    with pytest.raises(SettingsError, match="not a site"):
        settings.store("privacy.never_keep", "/")


def test_a_never_keep_site_stays_out_of_the_web_cache(site):
    settings.store("fetch.allow_private", "true")
    settings.store("privacy.never_keep", "127.0.0.1")
    fetch(site.add("/harbour", long_page(8000)))
    assert not files_holding("boathous")


@pytest.mark.parametrize("how", ["page", "site", "conversation", "history"])
def test_deleting_leaves_no_byte_of_the_text(host, model, site, how):
    settings.store("fetch.allow_private", "true")
    fetch(url := site.add("/harbour", long_page(8000)))
    done(host, "summarize", document=read(host, HIVE, bees_page()))
    model.scripts = [FACT, FACT]
    done(
        host,
        "ask",
        document=read(host, url, pdf([f"<p>{FACT}</p>"]), "application/pdf"),
        question=QUESTION,
        conversation="c",
    )
    assert done(host, "ask_library", question=QUESTION)["kept"]
    assert len(files_holding(FACT)) == 3
    done(host, f"delete_{how}", address=url, conversation="c")
    assert not files_holding("boathous", "watering", url)
    assert found("honeycomb") == [HIVE] * (how != "history")
    ask_about_harbour(host, model)
    assert found("boathouse") == [HARBOUR]


@pytest.mark.parametrize("kept_in", ["history", "library"])
def test_deleting_a_site_finds_what_was_redirected_to_it(model, site, kept_in):
    settings.store("fetch.allow_private", "true")
    settings.store(f"{'library' if kept_in == 'history' else 'history'}.enabled", "false")
    target = site.add("/paper", pdf([f"<p>{FACT}</p>"]), "application/pdf", host="localhost")
    with Server() as shortener:
        shortener.respond = lambda request: request.reply("", 302, {"Location": target})
        sidelight("summarize", shortener.url)
    assert len(files_holding("boathous")) == 2
    asyncio.run(history.delete_site("localhost"))
    assert not files_holding("boathous", "localhost")


def test_what_gives_way_leaves_no_trace():
    add("old", "Zeppelins.", *filler_paragraphs(10_000))
    add("new", *filler_paragraphs(10_000), megabytes=0.035)
    assert found("harbour") == ["new"] and not files_holding("zeppelin")


def test_deleting_one_of_many_leaves_none_of_its_terms():
    chance = random.Random(1)
    for number in range(40):
        add(
            f"page:{number}",
            *(
                f"{each} {chance.randrange(10**6)} {'qzxjv' * (number == 17)}"
                for each in filler_paragraphs(6000, number)
            ),
        )
    assert files_holding("qzxjv")
    asyncio.run(history.delete_page("page:17"))
    assert not files_holding("zxjv") and len(asyncio.run(history.list_documents())) == 39


def test_a_page_stays_while_a_conversation_asks_about_it_or_on_request(host, model):
    for name in "ab":
        ask_about_harbour(host, model, conversation=name)
    assert done(host, "delete_conversation", conversation="a")["documents"] == 0
    assert done(host, "delete_conversation", conversation="b", keep_library=True)["conversations"] == 1
    assert found("boathouse") == [HARBOUR] and not files_holding(QUESTION)


def test_a_bare_topic_is_placed_although_the_reranker_scores_it_low(host, rankers):
    add(HIVE, *(f"Tree {n} in the orchard bore {n * 7} baskets of sweet apples last autumn." for n in range(40)))
    replies = host.call(type="ask_library", question="Which article mentioned apples?")
    assert replies["text"]["citations"][0]["source"]["url"] == HIVE
