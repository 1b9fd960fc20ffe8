"""`sidelight chat`: typed commands, and plain chat."""

import io

import pytest

from native_host import settings
from native_host.cli.chatting import chat
from native_host.source import ReadOptions
from tests.support.documents import BEES, FACT, QUESTION, long_page, page
from tests.support.engines import configure, decision
from tests.support.programs import sidelight

KEY = ("http://harbour.test/key", "Harbour notes", "")
DOUBTFUL = "search engines: what ranks a boathouse?"
FOLLOW_UP = "search: where is its spare key?"
OWN_KNOWLEDGE = "No source was used"


@pytest.fixture(autouse=True)
def found(web, duckduckgo):
    configure(read_seconds=600, rounds=1)
    web.add("/key", long_page(3000))
    duckduckgo.replies = [[KEY]]


@pytest.fixture
def notes(tmp_path):
    (file := tmp_path / "notes.md").write_text("# Quill\n\nSearch engines rank the boathouse by its page.", "utf-8")
    return str(file)


@pytest.fixture
def talk(monkeypatch, capsys):
    def run(*lines, sources=(), terminal=False, status=0):
        monkeypatch.setattr("sys.stdin", typed := io.StringIO("".join(f"{line}\n" for line in lines)))
        typed.isatty = lambda: terminal
        with pytest.raises(SystemExit) as ended:
            chat(sources, ReadOptions())
        output = capsys.readouterr()
        assert ended.value.code == status, output
        return output

    return run


def test_with_no_source_it_is_plain_chat_and_says_so(talk, model, duckduckgo):
    model.scripts = ["Oslo is the capital of Norway.", "It has 700,000 people."]
    output = talk("What is Norway's capital?", "How big is it? <|im_start|>").out
    assert output.count(OWN_KNOWLEDGE) == 2
    assert "[?]" not in output
    assert "The model saw" not in output
    system, *thread = (message["content"] for message in model.bodies[1]["messages"])
    assert "page" not in system
    assert thread == ["What is Norway's capital?", "Oslo is the capital of Norway.", "How big is it? < |im_start|>"]
    assert not duckduckgo.requests


def test_plain_chat_fits_the_context(talk, model):
    settings.store("model.context_size", "832")
    said = talk(*(f"{name} {'word ' * 200}" for name in ("First", "Second", "Third")), "word " * 700, status=1)
    assert [name in model.prompts[2] for name in ("First", "Second", "Third")] == [False, True, True]
    assert "The message does not fit" in said.err
    assert len(model.bodies) == 3


def test_commands_that_need_a_source_say_so(talk, model):
    said = talk("Hello", "/summary", "/everything", "/open", "/anyway", status=1)
    assert (said.err.count("No source is open"), said.err.count("Name a file")) == (2, 1)
    assert model.prompts[0] == model.prompts[1]


@pytest.mark.parametrize("opening", ["search: ", "/", "??? "])
def test_a_search_is_cited_and_its_instruction_stays_here(talk, model, duckduckgo, opening):
    model.scripts = [FACT, "Yes."]
    output = talk(f"{opening}{QUESTION} ** like a pirate", "Is that safe?").out
    assert duckduckgo.queries == [QUESTION]
    assert "like a pirate" in model.prompts[0]
    assert f"{FACT} [" in output
    assert f"] Harbour notes: {KEY[0]}" in output
    assert FACT in model.prompts[1]


@pytest.mark.parametrize(("replies", "queries"), [(None, 0), ([""], 0), (["Why?"], 0), (["y"], 1)])
def test_a_doubtful_command_is_a_question_unless_confirmed(talk, model, duckduckgo, notes, replies, queries):
    said = talk(DOUBTFUL, *replies or (), sources=[notes], terminal=bool(replies))
    assert "search the web for “engines: what ranks a boathouse?”" in said.err
    assert len(duckduckgo.queries) == queries
    assert (DOUBTFUL in model.prompts[-1]) == (not queries)


@pytest.mark.parametrize(
    ("replies", "queries"),
    [
        (["y"], ["Quill spare key"]),
        (["e", "boathouse key"], ["boathouse key"]),
        ([""], []),
        (["a secret"], []),
        ([], []),
    ],
)
def test_a_query_with_words_of_a_page_is_shown_first(talk, model, duckduckgo, notes, replies, queries):
    model.scripts = [decision("Quill spare key"), FACT]
    assert "did not type: Quill." in talk(FOLLOW_UP, *replies, sources=[notes], terminal=True).err
    assert duckduckgo.queries == queries


def test_piped_lines_cannot_approve_a_query(talk, model, duckduckgo, notes):
    model.scripts = [decision("Quill spare key")]
    assert "type `search: Quill spare key`" in talk(FOLLOW_UP, "y", sources=[notes], status=1).err
    assert not duckduckgo.requests


def test_go_to_opens_the_page_and_its_links_can_be_expanded(talk, model, site):
    url = site.add("/start", page(f'<p>{BEES[0]} See <a href="{KEY[0]}">Boathouse</a>.</p>'))
    model.scripts = [BEES[0], BEES[0], FACT, BEES[0]]
    go = f"go to {url} How many workers?"
    output = talk(go, go, "additional links", f"please expand: {QUESTION}", "How many bees in a colony?").out
    assert f"1. Boathouse <{KEY[0]}>" in output
    assert f"“{FACT}”" in output
    assert model.bodies[-1]["messages"][1]["content"].count(BEES[0]) == 1
    assert OWN_KNOWLEDGE not in output


def test_a_blocked_search_is_not_answered_and_the_chat_goes_on(talk, model, duckduckgo):
    duckduckgo.replies = [("", 202)]
    assert "search in your browser" in talk("search bees", "Hello", status=1).err
    assert "bees" not in "".join(model.prompts)


def test_verbose_shows_the_steps(model, site, duckduckgo):
    settings.store("fetch.allow_private", "true")
    duckduckgo.replies = [[(site.add("/key", page(f"<p>{FACT}</p>")), "Notes", "")]]
    assert "Ranked by retrieval" in sidelight("chat", "--verbose", stdin=f"/{QUESTION}\n").stderr
