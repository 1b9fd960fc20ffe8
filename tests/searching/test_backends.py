import asyncio

import pytest

from native_host import settings
from native_host.errors import SearchError, SettingsError
from native_host.web.search.backends import Backends
from native_host.web.search.hits import Hit, Query
from tests.support.engines import DUCKDUCKGO_CHALLENGE, configure, searxng_reply, stalls
from tests.support.internet import Proxy

BEES = ("https://bees.test/a%20b?x=1&y=%26", "Bees <and> wasps", "How they\x1b[31m dance")
BEES_HIT = Hit(BEES[0], BEES[1], "How they dance")


def ask(text="bees", time_range="none", backends=None, **options):
    return asyncio.run((backends or Backends()).search(Query(text, time_range), settings.load(), **options))


def failure():
    with pytest.raises(SearchError) as raised:
        ask("bees & wasps")
    return raised.value


def test_duckduckgo_gets_the_settings_and_its_links_stay_whole(duckduckgo):
    configure(region="de-de", language="de", safe_search="strict", results=2)
    others = [("https://duckduckgo.com/y.js?ad=1", "Buy", ""), ("javascript:alert(1)", "Run", ""), BEES]
    duckduckgo.replies = [[BEES, *others, ("https://b.test/#top", "B", "b"), ("https://c.test/", "C", "c")]]
    assert ask("Bienen über", "week").hits == (BEES_HIT, Hit("https://b.test/", "B", "b"))
    assert duckduckgo.searches == [{"q": "Bienen über", "l": "de-de", "df": "w", "kp": "1"}]
    assert duckduckgo.requests[0].headers["Accept-Language"] == "de"


def test_no_other_engine_of_ddgs_is_asked_even_when_duckduckgo_fails(duckduckgo, monkeypatch):
    from ddgs.http_client import HttpClient

    asked, real = [], HttpClient.request

    def only_loopback(client, method, url, **options):
        asked.append(url)
        return real(client, method, f"{duckduckgo.url}/html/", **options)

    monkeypatch.setattr(HttpClient, "request", only_loopback)
    configure(duckduckgo_url=settings.SearchSettings().duckduckgo_url)
    duckduckgo.replies = [("", 202)]
    assert failure().code == "search_blocked"
    assert asked == ["https://html.duckduckgo.com/html/"]


@pytest.mark.parametrize("name", ["duckduckgo", "searxng"])
def test_a_query_cannot_be_handed_on_to_another_engine(name, request, web):
    engine = request.getfixturevalue(name)
    engine.replies = [("", 302, {"Location": f"{web.url}/?q=secret"})]
    with pytest.raises(SearchError):
        ask("!!g css !important :fr g!")
    assert engine.queries == ['"!!g" css "!important" ":fr" "g!"']
    assert not web.requests


@pytest.mark.parametrize("name", ["duckduckgo", "searxng"])
@pytest.mark.parametrize(("scheme", "seen"), [("http", "http://engine.test/search?"), ("socks5h", "engine.test")])
def test_searches_take_the_proxy(name, scheme, seen, request, internet):
    engine = request.getfixturevalue(name)
    engine.replies = [lambda asked: asked.reply("", 429)]
    configure(**{f"{name}_url": "http://engine.test/search"})
    with Proxy(engine) as proxy:
        settings.store("fetch.proxy", f"{scheme}://{proxy.address}")
        assert failure().code == "search_blocked"
    assert [each[: len(seen)] for each in proxy.destinations] == [seen]
    assert not internet.lookups


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        ((DUCKDUCKGO_CHALLENGE, 202), "search_blocked", "blocked"),
        ((DUCKDUCKGO_CHALLENGE, 200), "search_blocked", "blocked"),
        (("", 403), "search_blocked", "blocked"),
        (("<p>Sign in to the hotel's network", 200), "search_blocked", "some other page"),
        (("<!-- -->", 200), "search_blocked", "some other page"),
        (("", 404), "search_misconfigured", "search.duckduckgo_url"),
        (("", 503), "search_failed", "HTTP 503"),
        (lambda request: None, "search_failed", "Cannot reach"),
    ],
)
def test_duckduckgo_failures_are_told_apart(duckduckgo, reply, code, words):
    duckduckgo.replies = [reply]
    assert (error := failure()).code == code
    assert words in str(error)


def test_an_unusable_proxy_is_not_bypassed(monkeypatch):
    monkeypatch.setattr("native_host.web.search.duckduckgo.proxy_for", lambda *_: "ftp://127.0.0.1:9")
    assert "fetch.proxy" in str(failure())


def test_a_block_offers_the_query_in_the_users_engine(duckduckgo):
    duckduckgo.replies = [("", 429)]
    assert failure().browser_url == "https://www.google.com/search?q=bees+%26+wasps"
    configure(browser_url="https://own.test/?s=%s&x=1")
    assert (failure().query, failure().browser_url) == ("bees & wasps", "https://own.test/?s=bees+%26+wasps&x=1")
    with pytest.raises(SettingsError, match="needs %s"):
        configure(browser_url="https://own.test/")


@pytest.mark.parametrize("name", ["duckduckgo", "searxng"])
def test_nothing_found_is_no_failure_and_silence_is_one(name, request):
    engine = request.getfixturevalue(name)
    assert ask().hits == ()
    configure(timeout_seconds=0.1)
    engine.replies = [stalls]
    assert "did not answer" in str(failure())


def test_searxng_gets_the_settings_and_gives_dates(searxng):
    configure(searxng_url=searxng.url.replace("//", "//me:pw@") + "/search/", language="de-CH", safe_search="off")
    searxng.replies = [[(*BEES, "2026-03-04T05:06:07"), ("https://b.test/", None, None, None)]]
    assert ask("bees", "week").hits == (Hit(*BEES[:2], "How they dance", "2026-03-04"), Hit(*["https://b.test/"] * 2))
    assert searxng.searches == [
        {"q": "bees", "format": "json", "safesearch": "0", "language": "de-CH", "time_range": "week"}
    ]
    assert searxng.requests[0].headers["Authorization"] == "Basic bWU6cHc="


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (("Forbidden", 403), "search_misconfigured", "search.formats"),
        (({"error": "Invalid value"}, 400), "search_misconfigured", "HTTP 400"),
        (("<html>A router</html>", 200), "search_misconfigured", "search.searxng_url"),
        (({"results": 1}, 200), "search_misconfigured", "search.searxng_url"),
        (("Too Many Requests", 429), "search_blocked", "limiter"),
        ((searxng_reply([], [["google", "Suspended: CAPTCHA"]]), 200), "search_blocked", "google: Suspended"),
        ((searxng_reply([], [["bing", "timeout"]]), 200), "search_failed", "bing: timeout"),
        (({"error": "search error"}, 500), "search_failed", "HTTP 500"),
        (lambda request: None, "search_failed", "Cannot reach"),
    ],
)
def test_searxng_failures_are_told_apart_and_nothing_else_is_asked(searxng, duckduckgo, reply, code, words):
    configure(searxng_url=searxng.url.replace("//", "//me:secret@"))
    searxng.replies = [reply]
    assert (error := failure()).code == code
    assert words in str(error)
    assert "secret" not in str(error)
    assert not duckduckgo.requests


def test_one_malformed_searxng_result_does_not_cost_the_others(searxng):
    searxng.replies = [(searxng_reply([None, "text", {"url": None}, {"url": BEES[0], "title": "Bees"}]), 200)]
    assert ask().hits == (Hit(BEES[0], "Bees"),)


def test_listed_back_ends_are_asked_in_order(searxng, duckduckgo):
    configure(backends="searxng, duckduckgo")
    searxng.replies, duckduckgo.replies = [[BEES], ("", 403)], [[BEES], ("", 202)]
    assert (ask().backend, duckduckgo.requests) == ("SearXNG", [])
    reply = ask()
    assert reply.backend == "DuckDuckGo"
    assert "search.formats" in reply.failures[0]
    assert (error := failure()).code == "search_blocked"
    assert "search.formats" in str(error)
    configure(backends="searxng", searxng_url="")
    assert failure().code == "search_misconfigured"


def test_replies_are_remembered_but_not_from_incognito(duckduckgo):
    duckduckgo.replies, backends = [[BEES]], Backends()
    cached = [ask(backends=backends, private=private).cached for private in (True, False, False, True)]
    assert cached == [False, False, True, False]
    backends.forget()
    assert not ask(backends=backends).cached
    configure(cache_seconds=0)
    assert [ask(backends=backends).cached for _ in range(2)] == [False, False]
