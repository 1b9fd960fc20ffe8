import pytest

from native_host.document import Link
from native_host.errors import BadRequestError, FetchError
from native_host.jobs.events import Claim
from native_host.jobs.searching.links import expand, go_to, more_links
from native_host.jobs.searching.search_events import Consulted, Picked, Shortfall, Trail
from native_host.jobs.status import ModelStatus
from tests.support.documents import BEES, FACT, QUESTION, bees_page, page
from tests.support.engines import configure, run_job


def test_go_to_then_additional_links_then_expand(web, site, model):
    web.add("/key", page(f"<p>{FACT}</p>"))
    links = {"http://a.test/fees": "Fees", "http://a.test/key": "Boathouse", f"{site.url}/admin": "Admin"}
    listed = " ".join(f'See <a href="{url}">{text}</a>.' for url, text in links.items())
    start = site.add("/start", page(f"<p>{BEES[0]} {listed}</p>"))
    model.scripts = [BEES[0], '{"best": [1, 3]}', FACT]

    (trail,) = run_job(go_to, Trail(), [start], "How many workers?").of(Trail)
    assert [link.url for link in trail.seen] == list(links)

    picked, trail = run_job(more_links, trail, "about the boathouse")
    assert ([link.text for link in picked.links], picked.by) == (["Boathouse", "Admin"], "model")
    assert not web.requests

    found = run_job(expand, trail, QUESTION)
    assert found.of(Claim)[0].citations[0].sentence.text == FACT
    # Typing one URL of a private host does not open its other pages.
    assert "not a public address" in found.of(Shortfall)[0].message
    assert [request.path for request in site.requests] == ["/start"]
    assert run_job(more_links, found.of(Trail)[0])[0].links == (Link("http://a.test/fees", "Fees"),)


def test_links_are_picked_by_retrieval_if_the_model_cannot(model):
    configure(pages=1)
    seen = (Link("http://a.test/1", "Fees"), Link("http://a.test/winter-care", "More"))
    assert run_job(more_links, Trail("bees in winter", seen))[0] == Picked(seen[1:], "retrieval")


def test_the_weakest_model_chooses_only_among_links_that_match(model, monkeypatch):
    monkeypatch.setattr("native_host.jobs.searching.links.model_status", lambda _: ModelStatus("tiny", "weak"))
    model.scripts = ['{"best": [1, 2, 3]}']
    seen = tuple(Link(f"http://a.test/{n}", text) for n, text in enumerate(["Privacy", "Winter feed", "Winter hives"]))
    assert set(run_job(more_links, Trail("", seen), "winter")[0].links) == set(seen[1:])


def test_go_to_with_no_request_summarises_what_can_be_read(site, model):
    urls = [site.add("/bees", bees_page()), f"{site.url}/gone", site.add("/key", page(f"<p>{FACT}</p>"))]
    found = run_job(go_to, Trail(), urls)
    assert [source.url for source in found.of(Consulted)[0].sources] == urls[::2]
    assert "404" in found.of(Shortfall)[0].message
    assert "Summarize" in model.prompts[0]


def test_with_nothing_to_read_the_model_is_not_asked(site, model):
    with pytest.raises(FetchError, match="404"):
        run_job(go_to, Trail(), [f"{site.url}/gone"], "What is it?")
    for job in (more_links, expand):
        with pytest.raises(BadRequestError, match="first"):
            run_job(job, Trail())
    assert not model.bodies


def test_links_outside_the_main_content_can_be_picked_and_come_last(site, model):
    more = '<nav><a href="http://a.test/winter">Winter care</a> <a href="/start?utm_source=menu">Home</a></nav>'
    start = site.add("/start", page(f'{more}<p>{" ".join(BEES)} See <a href="http://a.test/fees">fees</a>.</p>'))
    (trail,) = run_job(go_to, Trail(), [start], "How many workers?").of(Trail)
    assert [link.text for link in trail.unread] == ["fees", "Winter care"]
