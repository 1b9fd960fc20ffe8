import asyncio

import pytest

from native_host import settings
from native_host.errors import FetchError, PrivateAddressError, SettingsError
from native_host.web.addresses import looks_public
from native_host.web.proxies import proxy_for
from native_host.web.web_session import service_session
from tests.support.internet import PUBLIC, configure, fetched, page, text_of, with_reader

NOT_PUBLIC = (
    "127.0.0.1 127.1 2130706433 0x7f.1 0x7f000001 0177.0.0.1 127.0.0.1. 0 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 "
    "169.254.1.1 100.64.0.1 192.0.0.9 198.18.0.1 224.0.0.1 255.255.255.255 999.1.1.1 :: ::1 ::ffff:127.0.0.1 "
    "::ffff:a00:1 ::127.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: fe80::1%eth0 fec0::1 fd00::1 ff02::1 "
    "localhost LOCALHOST. app.localhost printer nas.local db.internal router.home.arpa %31%32%37.0.0.1"
).split()


def test_what_counts_as_public():
    assert [host for host in NOT_PUBLIC if looks_public(host)] == []
    public = (PUBLIC, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}", "2606:4700::1", "a-b.example.org.", "xn--e1a.xn--p1ai")
    assert all(map(looks_public, public))


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "１２７。０。０。１", "inside.test"],
)
def test_neither_a_result_nor_a_redirect_reaches_loopback(host, web, intranet, internet):
    internet.names["inside.test"] = [PUBLIC, "127.0.0.1"]
    url = f"http://{host}:{intranet.port}/secret"
    web.redirect("/away", url.encode().decode("latin-1"))
    for start, typed in ((url, False), ("http://a.test/away", False), ("http://a.test/away", True)):
        with pytest.raises(PrivateAddressError, match=r"fetch\.allow_private"):
            fetched(start, typed)
    assert not intranet.requests and set(internet.connections) == {PUBLIC}


@pytest.mark.parametrize("typed", [False, True])
def test_a_name_cannot_turn_private_once_it_is_checked(typed, web, internet):
    answers = iter([[PUBLIC]])
    internet.names["a.test"] = lambda: next(answers, ["127.0.0.1"])
    web.redirect("/old", "/bees")
    assert "dance" in text_of(f"http://a.test:{web.port}/old", typed=typed)
    assert set(internet.connections) == {PUBLIC}


def test_a_typed_url_exempts_only_itself_and_redirects_within_its_origin(web, intranet):
    intranet.redirect("/start", "/secret")
    intranet.redirect("/next-door", f"{web.url}/bees")

    async def steps(reader):
        opened = await reader.open(f"{intranet.url}/start", settings.load(), typed=True)
        assert "4711" in opened.document.blocks[0].text
        for path, typed in (("/start", False), ("/secret", False), ("/next-door", True)):
            with pytest.raises(PrivateAddressError):
                await reader.open(intranet.url + path, settings.load(), typed=typed)

    with_reader(steps)
    assert intranet.paths == ["/start", "/secret", "/next-door"] and not web.requests


def test_what_allow_private_let_through_is_not_served_without_it(intranet):
    configure(allow_private=True)
    assert "4711" in text_of(f"{intranet.url}/secret")
    configure(allow_private=False)
    with pytest.raises(PrivateAddressError):
        fetched(f"{intranet.url}/secret")


def test_only_web_addresses_are_fetched(web, tmp_path):
    (file := tmp_path / "notes.txt").write_text("Mine.")
    web.redirect("/file", file.as_uri())
    for url in (file.as_uri(), "http://a.test/file", "http://", "http://[", "http://a.test:99999/"):
        with pytest.raises(FetchError):
            fetched(url)


def test_no_cookie_is_kept_and_secret_headers_stay_with_the_named_site(web):
    configure(headers="accept-language: de\nX-Token: secret\nCookie: mine=1\nb.test X-Other: b")
    web.handlers["/go"] = lambda request: request.reply("", 302, {"Location": "/on", "Set-Cookie": "theirs=1"})
    web.redirect("/on", "http://b.test/bees")

    def sent():
        names = ("Accept-Language", "X-Token", "Cookie", "X-Other")
        return [tuple(map(web.requests.pop(0).headers.get, names)) for _ in list(web.requests)]

    plain, secret = ("de", None, None, None), ("de", "secret", "mine=1", None)
    fetched("http://a.test/go", typed=True)
    assert sent() == [secret, secret, plain]
    asyncio.run(ask_service("http://a.test/go"))
    assert sent() == [secret, secret, plain]
    fetched("http://a.test/go")
    assert set(sent()) == {plain}
    fetched("http://b.test/bees", typed=True)
    assert sent() == [("de", "secret", "mine=1", "b")]


async def ask_service(url):
    async with service_session(url, settings.load().fetch, 60) as session, session.get(url) as response:
        return await response.text()


@pytest.mark.parametrize(
    ("scheme", "guarded", "named"),
    [
        ("socks5", PUBLIC, PUBLIC),
        ("socks5h", "a.test", "a.test"),
        ("http", f"{PUBLIC}:80", "http://a.test/bees"),
    ],
)
def test_proxies(scheme, guarded, named, proxy, internet, intranet):
    configure(proxy=f"{scheme}://{proxy.address}")
    assert "dance" in text_of("http://a.test/bees")
    assert "dance" in text_of("http://a.test/bees", typed=True)
    assert asyncio.run(ask_service("http://a.test/bees")) == page()
    assert bool(internet.lookups) == (scheme != "socks5h")
    internet.names["inside.test"] = ["127.0.0.1"]
    for host in ("127.1", "[::1]", "localhost", "nas.local", *["inside.test"] * (scheme != "socks5h")):
        with pytest.raises(PrivateAddressError):
            fetched(f"http://{host}:{intranet.port}/secret")
    assert "4711" in text_of(f"{intranet.url}/secret", typed=True)
    assert proxy.destinations == [guarded, guarded, named, named] and PUBLIC not in internet.connections


@pytest.mark.parametrize("typed", [False, True])
def test_a_proxys_password_is_sent_but_never_shown_and_a_dead_proxy_is_not_bypassed(typed, proxy, internet):
    configure(proxy=f"http://ada:hush@{proxy.address}", cache_minutes=0)
    fetched("http://a.test/bees", typed)
    assert all("Proxy-Authorization: Basic YWRhOmh1c2g=" in head for head in proxy.heads) and proxy.heads
    proxy.__exit__()
    with pytest.raises(FetchError, match=r"127\.0\.0\.1") as failure:
        fetched("http://a.test/bees", typed)
    assert "hush" not in str(failure.value) and PUBLIC not in internet.connections


def test_the_systems_proxy_applies_until_one_is_set(monkeypatch):
    monkeypatch.setattr("native_host.web.proxies.getproxies", lambda: {"https": "system.test:3128"})
    assert proxy_for("https://a.test/", settings.load().fetch) == "http://system.test:3128"
    assert proxy_for("https://localhost/", settings.load().fetch) is None
    configure(proxy="socks5h://mine.test:9050")
    assert proxy_for("https://a.test/", settings.load().fetch) == "socks5h://mine.test:9050"


@pytest.mark.parametrize("values", [{"proxy": "a.test:1080"}, {"headers": "No colon"}, {"jina_url": ""}])
def test_bad_settings_are_refused(values):
    with pytest.raises(SettingsError, match=f"fetch.{next(iter(values))}"):
        configure(**values)
