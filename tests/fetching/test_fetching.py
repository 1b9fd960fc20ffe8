import asyncio
import gzip
import os
import select
import stat
import subprocess
import sys
import threading
from urllib.parse import parse_qs

import pytest

from native_host import settings
from native_host.document import Link
from native_host.errors import FetchError, FetchTimeoutError, RobotsError, SidelightError, TooLargeError
from native_host.reading.html import read_html
from tests.support.documents import pdf
from tests.support.internet import PROSE, Web, configure, fetched, page, text_of, with_reader
from tests.support.programs import sidelight

BEES = "http://a.test/bees"


def hang(request):
    select.select([request.connection], [], [], 60)


def test_each_failure_has_its_code(web):
    configure(max_megabytes=1, max_redirects=2)
    web.add("/film", b"\0" * 9, "video/mp4")
    web.add("/archive", b"PK\x03\x04", "application/octet-stream")
    web.add("/long", "x" * (2**20 + 1))
    web.add("/bomb", gzip.compress(b"x" * 2**24), headers={"Content-Encoding": "gzip"})
    web.add("/cut", page(), headers={"Content-Length": 9999})
    web.add("/blank", "<html></html>")
    web.handlers["/garbled"] = lambda request: request.wfile.write(b"Not HTTP\r\n\r\n")
    for path, target in (("/3", "/2"), ("/2", "/1"), ("/1", "/bees")):
        web.redirect(path, target)
    expected = {"film": "unsupported_source", "archive": "unsupported_source", "long": "too_large", "bomb": "too_large"}
    expected |= dict.fromkeys(("gone", "cut", "garbled", "3"), "fetch_failed") | {"blank": "no_text", "2": None}

    async def steps(reader):
        opening = (reader.open(f"http://a.test/{path}", settings.load(), typed=False) for path in expected)
        return await asyncio.gather(*opening, return_exceptions=True)

    assert [getattr(result, "code", None) for result in with_reader(steps)] == list(expected.values())
    assert web.paths.count("/robots.txt") == 1
    with pytest.raises(FetchError, match=r"gone\.invalid was not found"):
        fetched("http://gone.invalid/")
    assert len(text_of("http://a.test/long", typed=True)) > 2**20


def test_text_has_a_lower_limit_whatever_it_is_called(web):
    web.add("/long", "x" * (5 * 2**20 + 1), "application/pdf")
    with pytest.raises(TooLargeError, match="5 MB"):
        fetched("http://a.test/long")


def test_a_signed_link_is_sent_as_it_was_written_after_a_redirect_too(web):
    signed = "/a%2fb%7E%3a?sig=x%2f%7E%3d+y"
    web.redirect("/start?k=%2f", f"http://B.test{signed}#top")
    web.redirect(signed, "../up/./é?sig=%2f z".encode().decode("latin-1"))
    web.add("/up/%C3%A9?sig=%2f%20z", page())
    assert "dance" in text_of("http://a.test/x/../start?k=%2f")


def test_a_slow_site_times_out(web):
    configure(timeout_seconds=0.2)
    web.handlers["/bees"] = hang
    with pytest.raises(FetchTimeoutError):
        fetched(BEES)


def test_a_cancelled_fetch_holds_up_no_other_and_closing_stops_the_rest(web):
    asked = threading.Event()
    web.handlers["/robots.txt"] = lambda request: request.reply("") if asked.is_set() else (asked.set(), hang(request))
    web.handlers["/slow"] = hang

    async def steps(reader):
        def start(url):
            return asyncio.create_task(reader.open(url, settings.load(), typed=False))

        first, second, slow = start(BEES), start(BEES), start("http://a.test/slow")
        await asyncio.to_thread(asked.wait)
        first.cancel()
        assert (await second).document.title == "Bees"
        await reader.aclose()
        await asyncio.wait([slow])
        assert slow.cancelled()

    with_reader(steps)


def test_robots_txt_binds_all_but_typed_urls(web):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: Sidelight\nDisallow: /*.html$\nAllow: /open.html"
    web.add("/robots.txt", rules, "text/plain")
    web.redirect("/detour", "/shut.html")
    for path in ("/open.html", "/shut.html"):
        web.add(path, page())
    assert "dance" in text_of("http://a.test/open.html")
    for path in ("/shut.html", "/detour"):
        with pytest.raises(RobotsError):
            fetched(f"http://a.test{path}")
    assert web.paths == ["/robots.txt", "/open.html", "/detour"]
    assert "dance" in text_of("http://a.test/shut.html", typed=True)
    web.handlers["/robots.txt"] = lambda request: request.reply("", 503)
    with pytest.raises(RobotsError, match="503"):
        fetched("http://b.test/bees")
    configure(obey_robots=False)
    assert "dance" in text_of("http://a.test/shut.html")


def test_the_cache_keeps_results_for_a_time_and_can_be_cleared(web, home):
    def requests_after(url=BEES, **options):
        fetched(url, **options)
        return web.paths.count("/bees")

    assert [requests_after(), requests_after(), requests_after(typed=True)] == [1, 1, 2]
    files = list((home / "web-cache").iterdir())
    if os.name == "posix":
        assert {stat.S_IMODE(each.stat().st_mode) for each in (*files, home / "web-cache")} == {0o600, 0o700}
    for file in files:
        os.utime(file, (0, file.stat().st_mtime - 3601))
    assert requests_after("http://b.test/bees") == 3 and not any(file.exists() for file in files)
    for file in (home / "web-cache").iterdir():
        file.write_bytes(b"damaged")
    assert requests_after("http://b.test/bees") == 4
    sidelight("cache", "clear")
    assert not (home / "web-cache").exists()
    web.add("/bees", page(), headers={"Cache-Control": "private, no-store"})
    assert [requests_after(), requests_after()] == [5, 6]


def test_the_cache_keeps_to_its_size(web, home):
    configure(cache_megabytes=1)
    web.add("/bees", page(head=f"<!--{'x' * 400_000}-->"))
    for host in "abcd":
        fetched(f"http://{host}.test/bees")
    assert 800_000 < sum(file.stat().st_size for file in (home / "web-cache").iterdir()) <= 10**6


def test_a_private_fetch_leaves_nothing_on_disk(web, home):
    web.add("/paper", pdf([f"<p>{PROSE}</p>"]), "application/octet-stream")
    before = set(home.rglob("*"))
    assert "dance" in text_of(BEES, private=True)
    assert "dance" in fetched("http://a.test/paper", private=True).pages[0].blocks[0].text
    assert set(home.rglob("*")) == before


@pytest.fixture
def jina():
    def read(request):
        server.urls += parse_qs(request.rfile.read(int(request.headers["Content-Length"])).decode())["url"]
        request.reply(*server.reply)

    with Web() as server:
        data = {"title": "Hives", "content": "See [wax](https://b.test/wax).", "publishedTime": "2023-02-01T10:00:00Z"}
        server.urls, server.reply, server.handlers["/"] = [], ({"code": 200, "data": data},), read
        configure(engine="jina", jina_url=server.url, jina_api_key="key", cache_minutes=0)
        yield server


def test_jina_reads_public_pages_and_hears_of_no_others(jina, web, intranet, internet):
    document = fetched("http://a.test/app#/hives")
    assert (document.title, document.published) == ("Hives", "2023-02-01")
    assert document.links == (Link("https://b.test/wax", "wax"),)
    assert jina.requests[0].headers["Authorization"] == "Bearer key" and web.paths == ["/robots.txt"]
    internet.names["inside.test"] = ["127.0.0.1"]
    assert "4711" in text_of(f"{intranet.url}/secret", typed=True)
    assert "dance" in text_of("http://ada:hush@a.test/bees", typed=True)
    configure(allow_private=True)
    assert "4711" in text_of(f"http://inside.test:{intranet.port}/secret")
    assert jina.urls == ["http://a.test/app#/hives"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (({}, 401), "jina_api_key"),
        (({}, 429), "rate limit"),
        (({"data": None, "code": 451, "message": "Access to a.test is blocked"}, 451), "451: Access to a.test is"),
        (("<html>",), "is not Jina Reader's"),
        (({"data": {"content": "Gone", "warning": "Target URL returned error 404: Not Found"}},), "404"),
        (({"data": {"title": "Blank", "content": ""}},), "empty"),
    ],
)
def test_jinas_failures_are_named(reply, message, jina):
    jina.reply = reply
    with pytest.raises(SidelightError, match=message):
        fetched(BEES)


def test_a_captcha_that_jina_met_is_pointed_out_and_not_cached(jina):
    configure(cache_minutes=5)
    jina.reply = ({"data": {"content": "One moment.", "warning": "This page maybe requiring CAPTCHA, please"}},)
    assert all("CAPTCHA" in fetched(BEES).notice for _ in range(2))
    assert len(jina.urls) == 2


@pytest.mark.parametrize(
    ("html", "published"),
    [
        ('<meta property="article:published_time" content="2024-03-05T23:30:00-08:00">', "2024-03-05"),
        ('<meta name="date" content="soon"><meta name="citation_date" content="2019/7/1">', "2019-07-01"),
        ('<meta name="DC.date" content="Tue, 05 Mar 2024 10:00:00 GMT">', "2024-03-05"),
        ('<script type="application/ld+json">{"@graph": [{"datePublished": "2021-12-31"}]}</script>', "2021-12-31"),
        ('<article><header><time datetime="2020-02-29">Saturday</time></header></article>', "2020-02-29"),
        (f'<article><p>{PROSE}<time datetime="1945-05-08">Then</time></p></article>', ""),
        ('<article><time datetime="2020-01-01"></time></article>' * 2, ""),
        ('<meta name="date" content="2023-02-30"><meta name="pubdate" content="03/04/2020">', ""),
    ],
)
def test_the_date_of_publication(html, published):
    assert read_html(html, "page").published == published


def test_links_come_from_the_main_content_once_each():
    html = f"""<nav><a href="/menu">Menu</a></nav><main><p>{PROSE} <a href="/w(a)x#1">Wax [1] <code>a_b</code></a>
        <a href="/w(a)x#2">again</a> <a href="mailto:a@a.test">mail</a> <a href="/bees#top">top</a>
        [typed](http://b.test/) <code>[code](http://c.test/)</code></p><p>{PROSE}</p></main>"""
    assert read_html(html, BEES, BEES).links == (Link("http://a.test/w%28a%29x#1", "Wax [1] a_b"),)
    many = "".join(f'<p>{PROSE}<a href="/{n}">{n}</a></p>' for n in range(300))
    assert len(read_html(many, BEES, BEES).links) == 200


def test_a_page_with_a_very_long_header_is_read(web):
    web.add("/bees", page(), headers={"Content-Security-Policy": "img-src" + " a.test" * 4000})
    assert text_of(BEES) == PROSE.strip()


@pytest.mark.parametrize(("url", "cause"), [(BEES, "wrongly compressed"), ("http://a.test:99999/", "not valid")])
def test_a_broken_reply_or_address_is_not_called_unreachable(web, url, cause):
    web.add("/bees", page(), headers={"Content-Encoding": "gzip"})
    with pytest.raises(FetchError, match=cause):
        fetched(url)


def test_a_lookup_that_hangs_does_not_keep_the_program_from_ending():
    program = """
import asyncio, socket, threading, yarl
from native_host import settings
from native_host.web.guard import Guard
socket.getaddrinfo = lambda *_, **__: threading.Event().wait()
asyncio.run(asyncio.wait_for(Guard(settings.load().fetch).check(yarl.URL("http://a.test")), 0.1))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert done.stderr.endswith("TimeoutError\n")
