import pytest

from native_host.jobs.searching.commands import ChatCommand, Expand, GoTo, MoreLinks, Question, Search, parse
from native_host.settings import SearchSettings

DEFAULTS = SearchSettings()
SURE = {
    "search tide tables for Oban": Search("tide tables for Oban"),
    "Search who won the cup in 1998?": Search("who won the cup in 1998?"),
    "search for results of the election": Search("results of the election"),
    "search the web for what this page is about": Search("what this page is about"),
    "search:engines compared": Search("engines compared"),
    "search forest fires": Search("forest fires"),
    "search online banking outage": Search("online banking outage"),
    "search": Search(""),
    "/tide tables Oban": Search("tide tables Oban"),
    "/search tides": Search("tides"),
    "??? tides": Search("tides"),
    "???tides": Search("tides"),
    "search bee news ** answer in French: is it bad?": Search("bee news", "answer in French: is it bad?"),
    "/bee news** one line\nno more": Search("bee news", "one line\nno more"),
    "??? 2**10 in **old** Python": Search("2**10 in **old** Python"),
    "search python **briefly": Search("python", "briefly"),
    "??? why do bees dance?**3 lines **a list": Search("why do bees dance?", "3 lines **a list"),
    "??? bees **a short list": Search("bees", "a short list"),
    "??? **kwargs, **my_dict and x**n ** why?": Search("**kwargs, **my_dict and x**n", "why?"),
    "additional links": MoreLinks(),
    "Additional links about winter": MoreLinks("about winter"),
    "additional links: which are recent?": MoreLinks("which are recent?"),
    "please expand": Expand(),
    "Please expand.": Expand(),
    "please expand: how do they differ?": Expand("how do they differ?"),
    "go to https://a.test/x?y=1": GoTo(("https://a.test/x?y=1",)),
    "go to http://a.test, www.b.test and https://c.test/A_(b). And compare them": GoTo(
        ("http://a.test", "https://www.b.test", "https://c.test/A_(b)"), "compare them"
    ),
    "go to https://a.test tell me if https://b.test is linked": GoTo(
        ("https://a.test",), "tell me if https://b.test is linked"
    ),
    "/open my notes.pdf": ChatCommand("open", "my notes.pdf"),
    "/open": ChatCommand("open"),
    "/summary": ChatCommand("summary"),
    "/quit": ChatCommand("quit"),
    "/exit": ChatCommand("exit"),
}


def test_sure_commands():
    assert {line: parse(line, DEFAULTS) for line in SURE} == SURE


def test_ordinary_questions_stay_questions():
    lines = ["searching is slow", "search-based methods", "go to section 3", "is this true???", "what is a ** b?"]
    assert [parse(line, DEFAULTS) for line in lines] == [Question(line) for line in lines]


def test_what_may_be_an_ordinary_question_is_not_sure():
    lines = [
        "search engines: how does this page rank them?",
        "search engine optimisation tips",
        "Search is slow, why",
        "search this page for Smith",
        "search for Smith in the document",
        "search costs are high",
        "search python **/*.py",
        "/etc/hosts is for what?",
        "search 2 ** 10",
        "/help",
        "/opne taxes.pdf",
        "/summary please",
        "additional links are listed where?",
        "please expand on that",
        "go to main.py and explain it",
    ]
    assert [line for line in lines if parse(line, DEFAULTS).sure] == []


@pytest.mark.parametrize(
    ("trigger", "line", "expected"),
    [
        ("???", "tides ??? at Oban", Search("tides at Oban")),
        ("???", "is this true???", Search("is this true", sure=False)),
        ("web", "Web tides", Search("tides")),
        ("web", "webs of spiders", Question("webs of spiders")),
        ("/w", "/w tides", Search("tides")),
        ("/", "/quit", ChatCommand("quit")),
        ("", "??? tides", Question("??? tides")),
    ],
)
def test_the_trigger_is_a_setting(trigger, line, expected):
    assert parse(line, SearchSettings(trigger=trigger, trigger_anywhere=True)) == expected


def test_the_scope_and_the_off_switch_settle_a_doubt():
    line = "search engines: which is best? ** briefly"
    assert parse(line, DEFAULTS, web_scope=True) == Search("search engines: which is best?", "briefly")
    assert parse("please expand", DEFAULTS, web_scope=True) == Expand()
    assert parse(line, SearchSettings(enabled=False)) == Question(line)
