"""Each released format of the database opens whole."""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from native_host import paths
from native_host.jobs.keeping import history
from native_host.jobs.keeping.library import find
from native_host.store.migrations import MIGRATIONS
from native_host.store.records import Excerpt
from tests.support.keeping import ask_about_harbour, done, files_holding

KILN, LANTERNS = "https://pottery.example/kiln", "https://pier.example/lanterns.pdf"


def sql(statement):
    with closing(sqlite3.connect(paths.database_file())) as database, database:
        return database.execute(statement).fetchall()


def holds(now, stored):
    """Fields may have been added since."""
    if isinstance(stored, dict):
        return all(holds(now[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return all(holds(*pair) for pair in zip(now, stored, strict=True))
    return now == stored


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1))
def released(request):
    with closing(sqlite3.connect(paths.database_file())) as database:
        database.executescript((Path(__file__).parent / "formats" / f"{request.param}.sql").read_text("utf-8"))


def test_every_turn_and_document_opens_and_can_be_added_to_and_deleted(released, host, model):
    stored = [json.loads(record) for (record,) in sql("SELECT record FROM turns ORDER BY number")]
    names = [each.id for each in reversed(asyncio.run(history.list_conversations()))]
    assert names == ["kiln", "lanterns", "library", "chat"]
    assert holds(
        msgspec.to_builtins([turn for name in names for turn in asyncio.run(history.load(name)).turns]), stored
    )
    assert [len(done(host, "load_conversation", conversation=each)["conversation"]["turns"]) for each in names] == [
        2,
        1,
        1,
        1,
    ]
    assert "fired for nine hours. [1]" in done(host, "export_conversation", conversation="kiln")["markdown"]
    for words in ("firing", "celadon", "九个小时", "الفخار"):
        assert [entry.address for entry, _ in find(words)] == [KILN]
    ((_, paper),) = find("lantern")
    assert [(each.text, each.page, bool(each.box)) for each in paper.blocks] == [
        ("The lanterns are lit at dusk.", 1, True)
    ]
    assert ask_about_harbour(host, model)["done"]["kept"]
    assert done(host, "delete_page", address=LANTERNS)["conversations"] == 2 and not files_holding("lantern")


def test_terms_of_another_stemmer_are_made_anew(released, monkeypatch):
    monkeypatch.setattr("native_host.jobs.keeping.shelving._DOCUMENTS_REINDEXED_AT_ONCE", 1)
    sql("UPDATE passage_terms SET terms = 'outdated'")
    sql("UPDATE documents SET terms_version = 'another'")
    assert [[entry.address for entry, _ in find(words)] for words in ("notes", "bowl", "lantern")] == [
        [KILN],
        [KILN],
        [LANTERNS],
    ]
    assert not sql("SELECT * FROM vocabulary WHERE term = 'outdated'")


def test_every_kind_and_method_that_was_stored_keeps_its_name():
    kinds = "heading paragraph list table code formula caption footnote".split()
    methods = "text scan vision nougat unread".split()
    for field, names in (("kind", kinds), ("method", methods)):
        assert [getattr(msgspec.convert({"text": "", field: name}, Excerpt).block(), field) for name in names] == names
