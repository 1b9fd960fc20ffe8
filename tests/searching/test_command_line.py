import pytest

from native_host import settings
from native_host.cli.searching import Findings
from native_host.jobs.results import Answer
from native_host.jobs.searching.search_events import WebSource
from native_host.jobs.searching.web_evidence import text_document
from native_host.retrieval.index import Index
from native_host.retrieval.pack import Pack
from tests.support.documents import FACT, QUESTION, long_page
from tests.support.engines import configure
from tests.support.programs import sidelight, sidelight_json


@pytest.fixture
def url(site, searxng):
    settings.store("fetch.allow_private", "true")
    configure(read_seconds=600, pages=1)
    url = site.add("/notes", long_page(8000))
    searxng.replies = [[(f"{site.url}/gone", "Gone", ""), (url, "Notes", "", "2026-03-04T00:00:00")]]
    return url


def test_json_has_dated_citations_that_open_at_the_passage(url, model, searxng):
    model.scripts = [FACT]
    (result,) = sidelight_json("search", f"{QUESTION} ** Be brief.")
    (citation,) = result["citations"]
    assert result["answer"] == f"{FACT} [{citation['n']}]"
    assert FACT in result["evidence"][citation["n"] - 1]["text"]
    assert [citation[key] for key in ("quote", "source", "page", "title", "published")] == [
        *(FACT, url, None, "Harbour notes", "2026-03-04")
    ]
    assert citation["link"] == f"{url}#:~:text=The%20spare%20key%20to%20the%20boathouse%20is%20kept"
    assert 0 < result["timings"]["first_token_s"] <= result["timings"]["total_s"]
    assert [each["query"] for each in result["rounds"]] == searxng.queries == [QUESTION]
    assert [each["state"] for each in result["fetches"]] == ["failed", "read"]


def test_the_pack_needs_no_model_and_verbose_shows_each_step(url, model):
    configure(rewrite="always", ranking="model")
    done = sidelight("search", QUESTION, "--pack", "--verbose")
    assert FACT in done.stdout
    assert done.stdout.endswith(f"Harbour notes, 2026-03-04: {url}\n")
    for step in (f"Searching for “{QUESTION}”", "2 results from SearXNG", f"2. Notes: {url}", "404", "is enough"):
        assert step in done.stderr
    assert not model.requests


def test_a_block_gives_the_address_to_open(duckduckgo):
    duckduckgo.replies = [("", 202)]
    (result,) = sidelight_json("search", "bees", status=1)
    assert result["error"]["code"] == "search_blocked"
    assert result["browser_url"] in sidelight("search", "bees", status=1).stderr


def test_a_source_s_address_cannot_control_the_terminal(capsys):
    source = WebSource("http://a.test/\x1b]0;title\x07.pdf", "Rules")
    pack = Pack.of(index := Index(text_document(source.url, "", FACT)), index.passages)
    Findings(sources={source.url: source}).print_sources(Answer(pack))
    assert capsys.readouterr().out.endswith("snippet only: http://a.test/]0;title.pdf\n")
