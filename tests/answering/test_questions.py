"""How each kind of question is answered, with a scripted model and ranking by words."""

from functools import partial

import pytest

from native_host import settings
from native_host.retrieval import intent
from native_host.tokens import estimate_tokens
from tests.support.documents import FACT, QUESTION, bees_page, long_page
from tests.support.programs import sidelight, sidelight_json

BOATS = ["Kittiwake", "Puffin", "Gannet", "Fulmar"]
MOORED = [f"<p>The boat {name} is moored here.</p>" for name in BOATS]


def test_a_refusal_is_not_shown_until_a_wider_pack_has_been_tried(model, ask):
    model.scripts = ["The text does not mention it.", FACT]
    result = ask(QUESTION)
    assert result["answer"].startswith(FACT)
    assert not result["not_found"]
    assert len(model.prompts[1]) > len(model.prompts[0]) + 1000
    model.scripts = ["Not in this page."] * 2
    result = ask(QUESTION)
    assert (result["answer"], result["not_found"], result["unsupported"]) == ("Not in this page.", True, [])


def test_a_polite_refusal_is_one_but_a_partial_answer_is_not(model, ask):
    model.scripts = ["Sorry, the text does not mention that."] * 2 + [f"The text does not say which, but {FACT}"]
    assert [ask(QUESTION)["not_found"] for _ in range(2)] == [True, False]


def test_an_explanation_is_labelled_once_but_a_changed_figure_is_still_marked(model, ask):
    planted = ["<p>The breakwater is 450 metres long.</p>"]
    model.scripts = ["Such walls shelter ships. They absorb waves. The breakwater is 900 metres long."] * 2
    result = ask("Explain what a breakwater is.", planted=planted)
    assert (result["background"], result["unsupported"]) == (True, ["The breakwater is 900 metres long."])
    result = ask("How long is the breakwater?", planted=planted)
    assert (result["background"], len(result["unsupported"])) == (False, 3)


def test_a_list_is_gathered_from_every_part(model, saved):
    model.scripts = ["\n".join(f"- {name}" for name in [*BOATS, "Titanic"])] * 20
    (result,) = sidelight_json("ask", saved(*MOORED), "List every boat that is mentioned.")
    assert [line.split()[1] for line in result["answer"].splitlines()] == BOATS
    assert [each["quote"] for each in result["citations"]] == [f"The boat {name} is moored here." for name in BOATS]
    assert all(result["evidence"][each["n"] - 1]["text"].count(each["quote"]) for each in result["citations"])
    assert all(each["text"] in "".join(model.prompts) for each in result["evidence"])
    assert result["coverage"] == 1


def test_read_everything_answers_from_what_each_part_gave(model, saved):
    model.scripts = [FACT] * 20
    (result,) = sidelight_json("ask", saved(f"<p>{FACT}</p>"), "How do I get in?", "--everything")
    assert len(model.prompts) > 3
    assert FACT in model.prompts[-1]
    assert [each["quote"] for each in result["citations"]] == [FACT]


def test_the_nth_item_and_a_missing_label_need_no_model(model, ask):
    items = "".join(f"<li>Knot of kind {'abcdefghijklmnopqrstuvwxyz'[n] * 3}" for n in range(25))
    planted = [f"<ul>{items}</ul><p>Table 1: Knots by strength.</p>"]
    result = ask("What is the 20th item in the list?", planted=planted)
    assert [each["quote"] for each in result["citations"]] == ["Knot of kind ttt"]
    assert ask("What does Table 7 show?", planted=planted)["answer"] == "Not in this page. It has no Table 7."
    assert not model.bodies


def test_a_label_brings_its_own_passage(ask):
    planted = [f"<p>Figure {n}: The {name} at anchor.</p>" for n, name in enumerate(BOATS, start=1)]
    assert "Gannet" in "".join(each["text"] for each in ask("Describe Fig. 3", "--pack", planted=planted)["evidence"])


def test_what_is_read_ahead_is_how_the_next_prompt_begins(model, host):
    key, earlier = host.read(long_page().encode())["key"], [{"question": QUESTION, "answer": FACT}]
    settings.store("pack.max_chars", "2200")
    for turns in ([], earlier):
        host.call(type="prepare", document=key, earlier=turns)
        host.call(type="ask", document=key, question="Who measured the tide gauge?", earlier=turns)
        ahead = "\n".join(each["content"] for each in model.read_ahead[-1]["messages"])
        assert len(ahead) > 500
        assert model.prompts[-1].startswith(ahead)


def test_nothing_is_read_ahead_on_another_machine(model, host):
    settings.store("model.remote_name", "big-cloud")
    assert "done" in host.call(type="prepare", document=host.read(bees_page().encode())["key"])
    assert not model.requests


def test_a_fast_server_earns_a_bigger_pack(model, saved):
    sidelight("ask", saved(*MOORED), "-", stdin="Who repainted the pier?\nWho measured the mast?\n" * 2)
    assert len(model.prompts[-1]) > 2 * len(model.prompts[0])


def test_a_server_with_less_context_gets_a_smaller_prompt_whether_it_refuses_or_cuts(model, ask):
    settings.store("pack.max_chars", "50000")
    cuts = ["Half of it.", {"choices": [], "usage": {"prompt_tokens": 300}}]
    model.scripts = [({"error": {"message": "exceeds the context size"}}, 400), cuts, FACT]
    assert ask(QUESTION)["answer"].startswith(FACT)
    assert [estimate_tokens(each) < size for each, size in zip(model.prompts, (4096, 2048, 1024), strict=True)] == [
        True
    ] * 3


def test_thinking_with_no_opening_tag_is_taken_back(model, ask):
    model.scripts = [f"The user wants a key. Let me look.</think>\n\n{FACT}"]
    result = ask(QUESTION)
    assert result["answer"].startswith(FACT)
    assert not result["unsupported"]
    assert model.bodies[0]["chat_template_kwargs"] == {"enable_thinking": False}


def test_the_reply_language_can_be_set(model, ask):
    settings.store("answer.language", "pt-BR")
    ask(QUESTION)
    assert "Write in Portuguese." in model.prompts[0]


@pytest.mark.parametrize(
    ("rule", "yes", "no"),
    [
        (
            intent.asks_for_gist,
            ["What is this page about?", "tl;dr", "Worum geht es?", "总结一下这篇文章"],
            ["Summarise the methods", "summarize the api", "how much is it?"],
        ),
        (
            intent.follows_on,
            ["and when was that?", "Why?", "Where was she born?"],
            [QUESTION, "Is there a ferry on Sundays?"],
        ),
        (
            partial(intent.speaks_of_document, holds=lambda _: False),
            ["Is this article biased?", "who wrote it?", "Who is the author of this paper?"],
            ["What does this page say about Mars?", "Who is the author of Dune?"],
        ),
        (intent.wants_list, ["Name all the boats"], ["Is it safe at all?"]),
        (
            intent.allows_background,
            ["Derive equation 3", "What does BM25 mean?"],
            ["What is the mean score?", "What did it prove?"],
        ),
    ],
)
def test_kinds_of_question(rule, yes, no):
    assert [each for each in yes + no if rule(each)] == yes
