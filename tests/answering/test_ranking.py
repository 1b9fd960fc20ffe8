"""With the real ranking models."""

import asyncio
from contextlib import aclosing
from types import SimpleNamespace

import pytest

from native_host import settings
from native_host.jobs.answering.embedding import embed_likeliest
from native_host.jobs.read import Shelf, open_typed
from native_host.llm import files
from native_host.retrieval.query import Query
from native_host.source import ReadOptions
from tests.support.documents import BEES, FACT, QUESTION, long_page, pdf
from tests.support.programs import sidelight_json
from tests.support.reading import open_source

DOCTOR = "A physician calls at the island every second Thursday."
PLANTED = (f"<p>{FACT}</p>", f"<p>{DOCTOR}</p>")


def test_passages_are_found_by_meaning_and_across_languages(rankers, model, saved):
    questions = {
        "When can I see a doctor?": DOCTOR,
        "Wo liegt der Ersatzschlüssel für das Bootshaus?": FACT,
        "船屋的备用钥匙放在哪里？": FACT,
        "متى يزور الطبيب الجزيرة؟": DOCTOR,
    }
    model.scripts = list(questions.values())
    results = sidelight_json("ask", saved(*PLANTED), "-", stdin="\n".join(questions))
    for result, prompt, wanted in zip(results, model.prompts, questions.values(), strict=True):
        assert wanted in result["evidence"][-1]["text"]
        assert wanted in prompt
    assert "Write in the language of the question." in model.prompts[1]


def test_a_weak_model_is_not_asked_an_off_topic_question(rankers, tiny, ask):
    result = ask("What is the capital of Australia?")
    assert (result["answer"], result["not_found"]) == ("Not in this page.", True)


def test_an_answer_from_memory_is_withheld_until_the_user_insists(rankers, model, ask):
    model.scripts = ["Canberra is the capital. It lies inland."] * 3
    result = ask("What is the capital of Australia?")
    assert (result["answer"], result["not_found"], len(model.bodies)) == ("Not in this page.", True, 1)
    result = ask("What is the capital of Australia?", "--anyway")
    assert (result["answer"], result["background"]) == ("Canberra is the capital. It lies inland.", True)


def test_a_sure_match_makes_a_small_pack_unless_its_size_is_fixed(rankers, ask):
    def size():
        return sum(len(each["text"]) + 1 for each in ask(QUESTION, "--pack")["evidence"])

    assert size() < 1200
    settings.store("pack.max_chars", "2200")
    assert 1800 < size() <= 2200


@pytest.mark.parametrize(
    ("claim", "is_cited"),
    [
        ("Ein Arzt kommt jeden zweiten Donnerstag auf die Insel.", True),
        ("Kein Arzt kommt jeden zweiten Donnerstag auf die Insel.", False),
        ("Ein Arzt kommt seit 1950 jeden zweiten Donnerstag auf die Insel.", False),
    ],
)
def test_a_translated_claim_is_cited_only_if_it_agrees(rankers, model, ask, claim, is_cited):
    model.scripts = [claim]
    result = ask("Wann kommt ein Arzt auf die Insel?", planted=PLANTED)
    assert [each["quote"] for each in result["citations"]] == [DOCTOR] * is_cited


def test_a_damaged_ranker_costs_only_its_ranking(rankers, ask):
    file = files.find("reranker")
    file.unlink()
    file.write_bytes(b"not a network")
    assert FACT in ask(QUESTION, "--pack")["evidence"][-1]["text"]


def test_the_best_passage_comes_before_the_answer_and_a_cancel_leaves_no_stale_scores(rankers, model, host):
    key = host.read(long_page().encode())["key"]
    host.call(type="prepare", document=key)
    host.send(id=host.start(type="ask", document=key, question="Who measured the tide gauge?"), type="cancel")
    replies = list(host.replies(host.start(type="ask", document=key, question=QUESTION)))
    kinds = [reply["type"] for reply in replies]
    assert kinds.index("best_passage") < kinds.index("sources") < kinds.index("text")
    assert FACT in replies[kinds.index("best_passage")]["quote"]["find"]


class PretendEmbedder:
    """A passage is as close to the question as it is near the planted fact, up to a few passages away."""

    def __init__(self, index):
        self.embedder, self.embedded = SimpleNamespace(installed=True), set()
        (self.fact,) = [place for place, passage in enumerate(index.passages) if FACT in passage.text]

    async def embed(self, texts):
        self.embedded.update(texts)
        return True

    async def similarity(self, query, texts):
        return [
            max(8 - abs(place - self.fact), 0) if text in self.embedded else None for place, text in enumerate(texts)
        ]


@pytest.mark.parametrize("chars", [60_000, 600_000])
def test_a_search_by_meaning_takes_no_longer_for_a_book(chars):
    index = open_source(long_page(chars)).index
    rankers = PretendEmbedder(index)

    async def search():
        return [each.fraction async for each in embed_likeliest(index, rankers, Query.of(index, "Wo liegt er?"))]

    fractions = asyncio.run(search())
    assert fractions == sorted(fractions) and fractions[-1] < 1
    assert len(rankers.embedded) == min(len(index.passages), 300)
    assert index.passages[rankers.fact].with_heading in rankers.embedded


def test_a_table_of_contents_counts_for_less_before_its_page_is_read_properly(tmp_path):
    entries = ("The spare key", "The boathouse", "A spare boathouse key", "Keys")
    contents = "".join(f"<p>{each} {'. ' * 20} {number}</p>" for number, each in enumerate(entries, start=2))
    (file := tmp_path / "manual.pdf").write_bytes(pdf([contents, *(f"<p>{each}</p>" for each in (*BEES, FACT))]))

    async def drafted():
        async with aclosing(Shelf(patient=False)) as shelf:
            subject = (await open_typed(shelf, str(file), ReadOptions(), settings.load())).subject
            await subject.read_opening()
            return await subject.index()

    index = asyncio.run(drafted())
    assert "The boathouse … 3" in " ".join(index.passages[0].text.split())
    assert [each.page for each in index.passages if index.is_aside(each)] == [1]
