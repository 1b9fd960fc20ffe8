"""Explain, Summarise, Translate and the user's own prompts, as the extension asks for them."""

import json

import pytest

from tests.support.documents import BEES, FACT, bees_page, filler_paragraphs, pdf
from tests.support.keeping import done, files_holding
from tests.support.programs import sidelight


def act(host, action, text, **more):
    return host.call(type="act", action=action, question="Do it.", selection={"text": text}, **more)


def set_prompt(text):
    sidelight("config", "set", "prompts.own", json.dumps([{"name": "Terms", "text": text}]))


def test_a_translation_has_no_marks_and_is_kept_as_the_models_wording(host, model):
    model.scripts = [said := "Die Bienen tanzen auf der Wabe [1]. Not in this page."]
    replies = act(host, "translate", BEES[2], document=host.read(bees_page().encode())["key"], language="de-AT")
    assert "into German" in model.prompts[0] and BEES[2] in model.prompts[0] and BEES[0] not in model.prompts[0]
    assert replies["text"]["text"] == said
    assert not any(replies["text"][each] for each in ("citations", "unsupported", "not_found"))
    kept = {"conversation": replies["done"]["conversation"]}
    assert done(host, "load_conversation", **kept)["conversation"]["turns"][0]["action"] == "translate"
    assert "The model's own wording." in done(host, "export_conversation", **kept)["markdown"]


@pytest.mark.parametrize("action", ["translate", "prompt:Terms"])
def test_a_long_selection_is_read_whole_in_parts(host, model, action):
    set_prompt("List the terms.")
    sidelight("config", "set", "model.context_size", "2048")
    text = "\n".join([*filler_paragraphs(9000), "蜜蜂" * 900])
    model.scripts = [f"Reply {n}." for n in range(100)]
    answer = act(host, action, text)["text"]["text"]
    parts = [body["messages"][-1]["content"].partition("\n\n")[2] for body in model.bodies]
    assert len(parts) > 2 and "".join("".join(parts).split()) == "".join(text.split())
    assert parts[0].endswith(".")
    assert answer.count("Reply") == len(parts)
    assert (f"Part 2 of {len(parts)}" in answer) == (action != "translate")


def test_a_summary_sees_the_selection_alone_and_cites_its_page(host, model):
    model.scripts = [f"- {BEES[2]}\n- The moon is made of cheese."]
    key = host.read(pdf(BEES), "application/pdf")["key"]
    answer = act(host, "summarize", " ".join(BEES[1:3]), document=key)["text"]
    assert BEES[0] not in model.prompts[0].partition('":')[2] and BEES[3] not in model.prompts[0]
    assert {each["find"]: each["page"] for each in answer["citations"]}[BEES[2]] == 3
    assert "cheese" not in answer["text"]


def test_with_no_page_a_selection_is_explained_and_stays_out_of_the_library(host, model):
    model.scripts = [FACT]
    replies = act(host, "explain", FACT, address="https://harbour.test/")
    assert [each["find"] for each in replies["text"]["citations"]] == [FACT]
    assert replies["done"]["kept"] and done(host, "list_library")["count"] == 0


def test_nothing_is_kept_from_a_private_page_or_a_never_keep_site(host, model):
    sidelight("config", "set", "privacy.never_keep", "bank.test")
    key = host.read(bees_page().encode(), private=True)["key"]
    for place in ({"document": key}, {"address": "https://bank.test/"}):
        assert not act(host, "translate", FACT, **place)["done"]["kept"]
    assert not files_holding("boathouse")


def test_bad_input_is_named(host, model):
    set_prompt("1" * 3000)
    sidelight("config", "set", "model.context_size", "2048")
    for action, text, cause in (
        ("translate", " \n", "Nothing is selected"),
        ("sing", FACT, "no action named sing"),
        ("prompt:Gone", FACT, "no prompt named Gone"),
        ("prompt:Terms", FACT, "no room for the text"),
    ):
        assert cause in act(host, action, text)["error"]["message"]
    assert not model.bodies
