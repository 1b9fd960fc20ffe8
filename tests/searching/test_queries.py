import asyncio
from contextlib import aclosing
from datetime import date

import pytest

from native_host import settings
from native_host.jobs.searching.queries import Planned, Planner
from native_host.jobs.searching.query_words import Conversation
from native_host.llm.model import Model
from native_host.llm.prompts import Turn
from native_host.web.search.hits import Query
from tests.support.engines import configure, decision

TOWER = Conversation([Turn("Who designed the Eiffel Tower?", "It was designed by Maurice Koechlin.")])
PAPER = Conversation([Turn("What method is proposed?", "The paper proposes LoRA.")], "Low-Rank Adaptation")
CHATTY = "Hi, could you tell me what the weather is in Oslo today?"
BY_RULES = Planned(Query("weather Oslo today", "day"), "rules")


def plan(step):
    async def run():
        async with aclosing(Model()) as model:
            return await step(Planner(model, settings.load(), date(2031, 5, 6)))

    return asyncio.run(run())


def first(question, conversation=None):
    return plan(lambda planner: planner.first(question, conversation or Conversation()))


def test_words_that_make_a_good_query_cost_no_model_call(model):
    for question in (
        "C++ 3.14 site:a.test",
        "What is LoRA and how does it work?",
        "how long does it take to boil eggs",
    ):
        assert first(question, TOWER) == Planned(Query(question), "user")
    assert not model.bodies


def test_the_model_rewrites_in_a_given_shape_and_knows_the_date(model):
    model.scripts = [decision("Oslo weather forecast", "day")]
    assert first(CHATTY, TOWER) == Planned(Query("Oslo weather forecast", "day"), "model")
    assert "2031-05-06" in model.prompts[0]
    assert "Koechlin" not in model.prompts[0]
    assert model.bodies[0]["response_format"]["json_schema"]["schema"]["required"] == ["query", "time_range"]


@pytest.mark.parametrize("refused", ["top_k", "response_format"])
def test_a_strict_server_is_asked_again_with_less(model, refused):
    model.unknown_fields = [refused]
    model.scripts = [f"```json\n{decision('Oslo weather', 'soon')[0]}\n```"]
    assert first(CHATTY).query == Query("Oslo weather")
    assert ("response_format" in model.bodies[0]) == (refused == "top_k")


@pytest.mark.parametrize("opening", ["<think>", ""])
def test_thinking_is_not_sent(model, opening):
    model.scripts = [[opening, *decision("Oslo draft"), "</think>", *decision("Oslo weather")]]
    assert first(CHATTY).query == Query("Oslo weather")


def test_a_poor_reply_gives_way_to_rules(model):
    model.scripts = [
        "Okay, the user wants the weather in Oslo",
        ["<think>", *decision("Oslo draft")],
        [*decision("Oslo draft"), " No, wait, perhaps"],
        decision("Okay, the user wants Oslo weather"),
        decision("Vasa ship"),
        decision("Oslo weather 2023"),
        decision("Oslo Oslo Oslo Oslo"),
        decision(["Oslo"]),
        decision(""),
        ({"error": "out of memory"}, 500),
    ]
    assert [first(CHATTY) for _ in range(10)] == [BY_RULES] * 10


def test_the_weakest_model_may_neither_add_words_nor_drop_names(model, monkeypatch):
    monkeypatch.setattr(Planner, "_weak", True)
    model.scripts = [decision("Oslo weather Norway"), decision("weather today"), decision("Oslo weather", "year")]
    assert [first(CHATTY) for _ in range(3)] == [BY_RULES, BY_RULES, Planned(Query("Oslo weather", "day"), "model")]


def test_rewriting_can_be_forced_or_forbidden_and_a_query_is_kept_short(model):
    configure(rewrite="always")
    model.scripts = [decision("bee dance meaning")]
    assert first("why do bees dance").query == Query("bee dance meaning")
    configure(rewrite="never", query_chars=20)
    assert first("why do the honey bees of the world dance").query == Query("honey bees world")
    assert len(model.bodies) == 1


@pytest.mark.parametrize(
    ("question", "conversation", "text", "borrowed"),
    [
        ("how tall is it?", TOWER, "Eiffel Tower tall", ()),
        ("how tall is the tower?", TOWER, "Eiffel tall tower", ()),
        ("when was he born?", TOWER, "Maurice Koechlin born", ("Maurice", "Koechlin")),
        ("who uses this method?", PAPER, "LoRA uses method", ("LoRA",)),
        ("is this maintained?", Conversation(page_title="Quill"), "Quill maintained", ("Quill",)),
        ("is this true?", Conversation(selection="Bees can count"), "Bees count true", ("Bees", "count")),
        ("how old is it?", Conversation([Turn("the boathouse ** for Ada Quill", "Red.")]), "boathouse old", ()),
        ("and in Spain?", Conversation([Turn("What is the wage in France?", "Low.")]), "wage Spain", ()),
    ],
)
def test_a_follow_up_finds_its_subject_without_a_model(question, conversation, text, borrowed):
    configure(rewrite="never")
    assert first(question, conversation) == Planned(Query(text), "rules", borrowed)


def test_any_new_word_counts_as_borrowed_once_the_model_has_seen_a_page(model):
    model.scripts = [decision("LoRA users 4711"), decision("who uses this method")]
    assert first("who uses this method?", PAPER).borrowed == ("LoRA", "users", "4711")
    assert first("who uses this method?", PAPER).author == "rules"


def test_another_query_really_differs(model):
    tried = [Query('"Oban ferry" winter timetable', "week")]

    async def all_rounds(planner):
        while planned := await planner.another(tried, ["timetable"], found_any=len(tried) > 1):
            tried.append(planned.query)

    model.scripts = [decision("Oban sailings schedule"), decision("schedule of sailings, Oban")]
    plan(all_rounds)
    assert tried[1:4] == [Query(tried[0].text), Query("Oban sailings schedule"), Query("Oban ferry winter timetable")]
    assert len(model.bodies) == 2
