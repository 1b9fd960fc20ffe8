import asyncio
import re
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from markdown_it import MarkdownIt

from native_host import paths, settings
from native_host.errors import StoreError
from native_host.jobs.keeping import export, history
from native_host.store.records import Conversation, Excerpt, Mark, Quote, TurnRecord
from tests.support.documents import BEES, FACT, QUESTION, bees_page, long_page
from tests.support.keeping import HARBOUR, HIVE, ask_about_harbour, done, files_holding, read
from tests.support.programs import Host, sidelight, sidelight_json
from tests.support.servers import hangs


def turns(host, conversation):
    return done(host, "load_conversation", conversation=conversation)["conversation"]["turns"]


def test_a_conversation_comes_back_as_it_was_shown_in_another_host(host, model):
    model.scripts = [BEES[0], f"**{BEES[2]}** They also play $x^2$ chess on Mars. 🐝"]
    place = {"document": read(host, f"{HIVE}#top", bees_page()), "conversation": "c"}
    shown = [
        host.call(type="summarize", **place),
        host.call(type="ask", question="How do bees talk?", selection={"text": "dancing"}, **place),
    ]
    assert shown[1]["text"]["citations"] and shown[1]["text"]["unsupported"] and shown[1]["done"]["kept"]
    with closing(Host()) as later:
        kept = done(later, "latest_conversation", address=f"{HIVE}#other")["conversation"]
        assert done(later, "latest_conversation", address=HARBOUR)["conversation"] is None
    assert (kept["id"], kept["address"], kept["title"]) == ("c", HIVE, "The life of bees")
    assert [(each["question"], each["selection"]) for each in kept["turns"]] == [
        (None, ""),
        ("How do bees talk?", "dancing"),
    ]
    for turn, live in zip(kept["turns"], shown, strict=True):
        again = {reply["type"]: reply | {"id": live["done"]["id"]} for reply in turn["replies"]}
        for kind in {"key_sentences", "sources", "text"} & live.keys():
            assert again[kind] == live[kind]
    assert stat.S_IMODE(paths.database_file().stat().st_mode) == 0o600


def test_turns_are_stopped_retried_dropped_and_searched(host, model):
    key = read(host, HIVE, bees_page())
    model.scripts = [[BEES[0], " And", " then", hangs], BEES[1], BEES[2], BEES[3], "Paris.", ("Refused", 401)]

    def start(turn, question):
        return host.start(type="ask", document=key, question=question, conversation="c", turn=turn)

    stopped = start("1", "How large is a colony?")
    next(reply for reply in host.replies(stopped) if reply["type"] == "text")
    host.send(id=stopped, type="cancel")
    assert model.abandoned.wait(10)
    for turn, question in [("2", "How many flowers?"), ("3", "How do bees talk?"), ("2", "What happens in winter?")]:
        list(host.replies(start(turn, question)))
    assert [(each["question"], each["stopped"]) for each in turns(host, "c")] == [
        ("How large is a colony?", True),
        ("What happens in winter?", False),
    ]
    chat = done(host, "chat", question="法国的首都是哪里?")["conversation"]
    assert "error" in list(host.replies(start("4", "How do bees talk?")))[-1].values()

    def found(search):
        return [each["id"] for each in done(host, "list_conversations", search=search)["conversations"]]

    assert [found(each) for each in ("", "SHIVERS colony", "首都", "flowers%", "talk")] == [
        [chat, "c"],
        ["c"],
        [chat],
        [],
        [],
    ]
    done(host, "drop_turns", conversation="c", turn="2")
    assert [each["id"] for each in turns(host, "c")] == ["1"]
    done(host, "drop_turns", conversation="c", turn="1")
    assert host.call(type="load_conversation", conversation="c")["error"]["code"] == "unknown_conversation"


def test_an_answer_under_way_does_not_bring_back_what_was_deleted(host, model):
    model.scripts = [[FACT, " And", hangs]]
    asking = host.start(type="ask", document=read(host, HARBOUR, long_page(8000)), question=QUESTION)
    next(reply for reply in host.replies(asking) if reply["type"] == "text")
    done(host, "delete_history")
    host.send(id=asking, type="cancel")
    assert model.abandoned.wait(10)
    assert done(host, "list_conversations")["conversations"] == files_holding("boathous") == []


def test_a_newer_format_is_refused_untouched_and_the_answer_still_comes(host, model):
    with closing(sqlite3.connect(paths.database_file())) as newer:
        newer.execute("PRAGMA user_version = 999")
    before = paths.database_file().read_bytes()
    replies = ask_about_harbour(host, model)
    assert replies["text"]["text"] == FACT and not replies["done"]["kept"]
    assert "newer Sidelight" in replies["done"]["store_notice"]
    assert host.call(type="delete_history")["error"]["code"] == "store_too_new"
    assert paths.database_file().read_bytes() == before


def test_a_damaged_file_is_set_aside_and_an_unusable_one_is_told(host, model, home):
    paths.database_file().write_bytes(junk := b"not a database " * 500)
    outcome = ask_about_harbour(host, model)["done"]
    (aside,) = home.glob("*.damaged-*")
    assert outcome["kept"] and str(aside) in outcome["store_notice"]
    assert str(aside) in done(host, "delete_history")["notice"] and aside.read_bytes() == junk
    paths.database_file().unlink()
    paths.database_file().mkdir()
    replies = ask_about_harbour(host, model)
    assert replies["text"]["text"] == FACT and "not saved" in replies["done"]["store_notice"]


def test_a_record_may_lack_fields_or_have_unknown_ones(host, model):
    ask_about_harbour(host, model, conversation="c")
    record = """{"id": "t", "time": 1, "scope": "web", "question": "Why?", "answer": "So.", "later_field": 1,
        "marks": [{"at": 3, "citations": [1]}],
        "citations": [{"source": "https://a.example/", "title": "A", "excerpt": {"text": "It is so.", "page": 2}}]}"""
    with closing(sqlite3.connect(paths.database_file())) as database, database:
        database.execute("UPDATE turns SET record = ?", [record])
    markdown = done(host, "export_conversation", conversation="c")["markdown"]
    assert "So. [1]" in markdown and "“It is so.” (A, page 2, <https://a.example/>)" in markdown


def test_a_damaged_row_costs_only_itself(host, model):
    ask_about_harbour(host, model, conversation="c")
    with closing(sqlite3.connect(paths.database_file())) as database, database:
        database.execute("UPDATE turns SET record = '{'")
        database.execute("UPDATE passages SET blocks = '[' WHERE NOT instr(blocks, 'boathouse')")
    where = host.call(type="ask_library", question="Where did I read about a harbour boathouse?")
    assert "Harbour notes" in where["text"]["text"]
    assert host.call(type="load_conversation", conversation="c")["error"]["code"] == "store_failed"
    assert done(host, "delete_conversation", conversation="c")["documents"] == 1


def test_a_locked_file_holds_up_no_answer_and_loses_no_turn(host, model):
    ask_about_harbour(host, model)
    with closing(sqlite3.connect(paths.database_file())) as deleting:
        deleting.execute("BEGIN EXCLUSIVE")
        host.start(type="list_conversations")
        asking = host.start(type="ask", document=read(host, HIVE, bees_page()), question="How do bees talk?")
        replies = host.replies(asking)
        next(reply for reply in replies if reply["type"] == "text")
    assert list(replies)[-1]["kept"]


def test_a_lock_that_outlasts_the_wait_is_named(host, model, monkeypatch):
    ask_about_harbour(host, model)
    monkeypatch.setattr("native_host.store.database._SECONDS_TO_WAIT_FOR_LOCK", 0)
    with closing(sqlite3.connect(paths.database_file())) as other, pytest.raises(StoreError, match="keeps it locked"):
        other.execute("BEGIN EXCLUSIVE")
        asyncio.run(history.list_conversations())


def test_several_processes_start_one_database_at_once(model):
    def chat(_):
        with closing(Host()) as host:
            return [done(host, "chat", question="Hello?")["kept"] for _ in range(4)]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(chat, range(3))) == [[True] * 4] * 3
    assert len(asyncio.run(history.list_conversations())) == 12


def test_the_command_line_lists_exports_and_deletes(model, tmp_path):
    (file := tmp_path / "harbour.html").write_text(long_page(8000))
    model.scripts = [FACT, FACT]
    sidelight("ask", file, "-", stdin=f"{QUESTION}\n{QUESTION}\n")
    (listed,) = sidelight_json("history", "search", "watering")
    assert (listed["address"], listed["turns"]) == (str(file), 2)
    (shown,) = sidelight_json("history", "export", listed["id"], "-o", tmp_path)
    assert shown["turns"][0]["citations"][0]["excerpt"]["text"] == FACT
    assert f"{FACT} [1]" in (tmp_path / "Harbour notes.md").read_text("utf-8")
    sidelight("history", "delete", status=2)
    file.unlink()
    assert sidelight("history", "delete", file).stdout == "Deleted 1 conversation and 1 library document.\n"
    assert not files_holding("boathous", "harbour")


def test_history_can_be_turned_off_by_itself(host, model):
    settings.store("history.enabled", "false")
    assert not ask_about_harbour(host, model)["done"]["kept"]
    assert not files_holding(QUESTION) and done(host, "list_library")["count"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "<img src=//a.example/x> <script>x</script> \\<b> \\\\<b> <!-- x --> <javascript:x>",
        "![x](https://a.example/x) [x](javascript:x) ![x][r] [r]\n\n[r]: https://a.example/x\n[1]: javascript:x",
        "$<img src=x>$ `<b>`` $![x](https://a.example)$\n\n$$\n```\n$$\n<img src=x>\n```\n<img src=x>",
    ],
)
def test_an_export_holds_nothing_that_acts(text):
    cited = [Quote("javascript:alert(1)", text, Excerpt(text, page_label=text))]
    turn = TurnRecord("t", 1e9, "page", text, text, f"A.(javascript:x) {text}", [Mark(2, [1])], cited)
    conversation = Conversation("c", "https://a.example/a b>![x](y)", f"../{text}", [turn])
    html = MarkdownIt("commonmark").render(export.as_markdown(conversation))
    assert set(re.findall(r"<([^/\s>]+)", html)) <= {
        "h1",
        "h2",
        "p",
        "em",
        "blockquote",
        "ul",
        "li",
        "code",
        "pre",
        "a",
    }
    assert re.findall(r'href="(.*?)"', html) == ["https://a.example/a%20b%3E%21%5Bx%5D%28y%29"]
    assert re.fullmatch(r"\w[\w ()-]*\.md", export.file_name(conversation))


def test_a_terminal_chat_is_one_conversation_and_its_sources_enter_the_library(model, site):
    url = site.add("/bees", bees_page())
    model.scripts = ["Hello.", BEES[2], BEES[3]]
    sidelight("chat", stdin=f"Good morning\ngo to {url}\nWhat does the colony do in winter?\n")
    (listed,) = asyncio.run(history.list_conversations())
    assert [turn.scope for turn in asyncio.run(history.load(listed.id)).turns] == ["none", "page", "page"]
    assert [each.address for each in asyncio.run(history.list_documents())] == [url]
