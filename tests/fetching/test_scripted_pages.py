import asyncio
import base64
import contextlib
import hashlib
import json
import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
import urllib.request
from pathlib import Path

import psutil
import pytest

from native_host import settings
from native_host.errors import FetchError, NoTextError, PrivateAddressError, RenderError, RobotsError
from tests.support.chromium import _FLAGS, _ONLY_LOOPBACK
from tests.support.documents import pdf
from tests.support.internet import PROSE, configure, fetched, page, text_of, with_reader
from tests.support.programs import children_running, is_gone, require, sidelight_json, wait_for

SHOW = f"document.body.innerHTML = '<p>{PROSE}</p>';"


@pytest.fixture(autouse=True)
def chromium(monkeypatch):
    """Also checks that nothing of a profile is left."""
    configure(chrome_path=require("chromium", "chromium-browser", "google-chrome"), render_seconds=60)
    with tempfile.TemporaryDirectory() as scratch:
        monkeypatch.setattr(tempfile, "tempdir", scratch)
        yield settings.load().fetch.chrome_path
        assert not list(Path(scratch).iterdir())


def app(script, head=""):
    plea = "<noscript>You need to enable JavaScript to run this app.</noscript>"
    return f"<!doctype html><title>App</title>{head}<body>{plea}<script type=module>{script}</script>"


def chromes(parent=None):
    return [each for each in (parent or psutil.Process()).children(recursive=True) if not is_gone(each)]


def greet_by_websocket(request):
    key = request.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    accept = base64.b64encode(hashlib.sha1(key.encode()).digest())
    request.wfile.write(
        b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Accept: " + accept + b"\r\n\r\n\x81\x0bSaid by ws."
    )
    select.select([request.connection], [], [], 60)


def test_an_empty_page_is_rendered_and_read_like_a_tab(web):
    configure(headers="User-Agent: Mine/1\nAuthorization: secret")
    web.add("/data", PROSE, "text/plain")
    web.handlers["/socket"] = greet_by_websocket
    script = """alert("Hello");
        const said = await new Promise((done) => { new WebSocket("/socket").onmessage = (event) => done(event.data) });
        const shadow = document.body.appendChild(document.createElement("div")).attachShadow({mode: "open"});
        shadow.innerHTML = `<p>${await (await fetch("/data")).text()} <a href="/more">More</a> ${said}</p>
            <p style="opacity: 0">Unseen.</p>`;"""
    web.add("/app", app(script, '<meta name="date" content="2024-03-05">'))
    document = fetched("http://a.test/app")
    assert [block.text for block in document.blocks] == [f"{PROSE}More Said by ws."]
    assert (document.title, document.published, document.notice) == ("App", "2024-03-05", "")
    assert [link.url for link in document.links] == ["http://a.test/more"]
    assert {(each.headers["User-Agent"], each.headers["Authorization"]) for each in web.requests} == {("Mine/1", None)}
    assert fetched("http://a.test/app") == document
    assert web.paths.count("/app") == web.paths.count("/data") == 1 and "/favicon.ico" not in web.paths
    wait_for(lambda: not chromes())


def probe(address, udp_port):
    """Tries each kind of request on `address`, and shows its text when all have ended."""
    worker = f'fetch("http://{address}/worker", {{mode: "no-cors"}}).finally(() => postMessage(0))'
    return f"""
        const base = "http://{address}";
        const element = (tag, values) => new Promise((done) => document.body.append(
            Object.assign(document.createElement(tag), values, {{onload: done, onerror: done}})));
        navigator.sendBeacon(base + "/beacon");
        await Promise.allSettled([
            fetch(base + "/fetch", {{mode: "no-cors"}}),
            fetch("/bounce", {{mode: "no-cors"}}),
            element("script", {{src: base + "/script"}}),
            element("iframe", {{src: base + "/frame"}}),
            element("link", {{rel: "stylesheet", href: base + "/style"}}),
            new Promise((done) => {{ new WebSocket("ws://{address}/socket").onclose = done }}),
            new Promise((done) => {{ new Worker(URL.createObjectURL(new Blob([`{worker}`]))).onmessage = done }}),
            (async () => {{
                const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{udp_port}"}}]}});
                peer.createDataChannel("x");
                await peer.setLocalDescription();
            }})(),
        ]);
        {SHOW}"""


@pytest.fixture
def udp():
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        yield listener
        assert not select.select([listener], [], [], 0)[0]


def test_a_page_reaches_no_private_address(web, intranet, internet, udp, monkeypatch):
    monkeypatch.setattr("native_host.web.rendering._NO_WEBRTC", "")  # the flags have to hold by themselves
    internet.names["inside.test"] = ["127.0.0.1"]
    web.redirect("/bounce", f"{intranet.url}/bounced")
    hosts = ("127.0.0.1", "localhost", "inside.test", "gateway.invalid")
    scripts = (probe(f"{host}:{intranet.port}", udp.getsockname()[1]).replace(SHOW, "") for host in hosts)
    form = "<form><input name=email><input type=password></form>"  # Chrome would ask Google about it
    web.add("/app", app("".join(f"{{{script}}}" for script in scripts) + SHOW, form))
    document = fetched("http://a.test/app")
    assert document.blocks[0].text == PROSE.strip() and "private addresses" in document.notice
    assert not intranet.requests and "127.0.0.1" not in internet.connections
    assert set(internet.lookups) == {"a.test", "inside.test", "gateway.invalid"}


def test_the_same_requests_arrive_with_allow_private(web, intranet, udp):
    configure(allow_private=True)
    web.add("/app", app(probe(f"127.0.0.1:{intranet.port}", udp.getsockname()[1])))
    assert PROSE.strip() in text_of("http://a.test/app")
    assert set(intranet.paths) >= {"/beacon", "/fetch", "/script", "/frame", "/style", "/socket", "/worker"}


def test_a_typed_page_exempts_nothing_that_it_loads(intranet):
    url = intranet.add("/app", app(f'await fetch("/secret").catch(() => 0); {SHOW}'))
    assert "fetch.allow_private" in fetched(url, typed=True).notice
    assert intranet.paths == ["/app"]


def test_a_move_by_script_is_checked_like_a_redirect(web, intranet):
    web.add("/robots.txt", "User-agent: *\nDisallow: /closed", "text/plain")
    web.add("/moved", '<meta http-equiv="refresh" content="0; url=/bees">')
    web.add("/inward", app(f'location = "{intranet.url}/secret"'))
    web.add("/barred", app('location = "/closed"'))
    assert fetched("http://a.test/moved").title == "Bees"
    with pytest.raises(PrivateAddressError):
        fetched("http://a.test/inward")
    with pytest.raises(RobotsError):
        fetched("http://a.test/barred")
    assert not intranet.requests and "/closed" not in web.paths


def test_without_chrome_a_page_gives_what_it_has(web):
    configure(chrome_path="/no/such/chrome")
    web.add("/full", page(head="<script>1</script>"))
    web.add("/short", page("Closed on Mondays.", "<script>1</script>"))
    web.add("/app", app(SHOW))
    assert not fetched("http://a.test/full").notice
    short = fetched("http://a.test/short")
    assert short.blocks[0].text == "Closed on Mondays." and "fetch.chrome_path" in short.notice
    with pytest.raises(RenderError, match="/no/such/chrome was not found"):
        fetched("http://a.test/app")
    configure(chrome_path=sys.executable)
    with pytest.raises(RenderError, match="Chrome stopped"):
        fetched("http://a.test/app")
    configure(render="never")
    web.add("/bare", f"<script>{SHOW}</script>")
    with pytest.raises(NoTextError):
        fetched("http://a.test/bare")


def test_ocr_everything_reads_the_printed_page(web, home):
    configure(ocr_everything=True)
    document = fetched("http://a.test/bees", typed=True)
    assert [each.number for each in document.pages] == [1]
    assert "dance on the comb" in document.blocks[0].text
    assert not list(home.glob("*cache*"))


def busy_page(web):
    started = threading.Event()
    web.handlers["/started"] = lambda request: (started.set(), request.reply(""))
    return web.add("/busy", app('await fetch("/started"); for (;;);')), started


def test_cancelling_ends_chrome(web):
    _, started = busy_page(web)

    async def steps(reader):
        opening = asyncio.create_task(reader.open("http://a.test/busy", settings.load(), typed=False))
        assert await asyncio.to_thread(started.wait, 60)
        running = chromes()
        opening.cancel()
        await asyncio.wait([opening])
        return running

    running = with_reader(steps)
    wait_for(lambda: running and all(map(is_gone, running)))


def test_a_page_that_never_rests_is_given_up(web, monkeypatch):
    configure(render_seconds=0.5)
    monkeypatch.setattr("native_host.web.rendering.SECONDS_TO_ANSWER", 1)
    web.add("/busy", app("for (;;);"))
    with pytest.raises(RenderError, match="too long"):
        fetched("http://a.test/busy")


def test_chrome_and_its_profile_go_with_a_killed_host(web):
    configure(allow_private=True)
    url, started = busy_page(web)
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-I", "-m", "native_host.cli", "read", url]
        with psutil.Popen(command, env=os.environ | {"TMPDIR": scratch}) as host:
            assert started.wait(60)
            running = chromes(host)
            assert list(Path(scratch).glob("sidelight-chrome-*"))
            host.kill()
        wait_for(lambda: running and all(map(is_gone, running)))
        assert not list(Path(scratch).iterdir())


def test_a_killed_chrome_fails_its_page_and_not_the_next(web):
    _, started = busy_page(web)
    web.add("/app", app(SHOW))

    async def steps(reader):
        opening = asyncio.create_task(reader.open("http://a.test/busy", settings.load(), typed=False))
        assert await asyncio.to_thread(started.wait, 60)
        (chrome,) = children_running(psutil.Process(), "--remote-debugging-pipe")
        chrome.kill()
        with pytest.raises(RenderError, match="Chrome stopped"):
            await opening
        return (await reader.open("http://a.test/app", settings.load(), typed=False)).document

    assert with_reader(steps).blocks[0].text == PROSE.strip()


def test_the_command_line_can_use_the_users_own_chrome(web, intranet, chromium, tmp_path):
    web.add("/login", page(), headers={"Set-Cookie": "user=ada"})
    web.redirect("/inward", f"{intranet.url}/secret")
    urls = [
        web.add("/account", app(SHOW), cookie="user=ada"),
        web.add("/paper", pdf([f"<p>{PROSE}</p>"]), "application/pdf", cookie="user=ada"),
        f"{web.url}/missing",
        f"{web.url}/inward",
    ]
    with own_chrome(chromium, tmp_path / "profile", f"{web.url}/login") as address:
        wait_for(lambda: "/favicon.ico" in web.paths)
        configure(own_chrome_url=address)
        account, paper, missing, inward = sidelight_json("read", *urls, status=1)
        with pytest.raises(FetchError, match="403"):  # only the command line attaches
            fetched(urls[0], typed=True)
        wait_for(lambda: [tab["url"] for tab in tabs(address)] == [f"{web.url}/login"])
    assert account["markdown"] == PROSE.strip() and paper["pages"]
    assert "404" in missing["error"]["message"] and inward["error"]["code"] == "private_address"
    assert "debugging mode" in sidelight_json("read", urls[0], status=1)[0]["error"]["message"]


@contextlib.contextmanager
def own_chrome(program, profile, url):
    flags = [*_FLAGS, _ONLY_LOOPBACK, "--headless", f"--user-data-dir={profile}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with subprocess.Popen([program, *flags, url], stderr=subprocess.DEVNULL) as process:
        try:
            port_file = profile / "DevToolsActivePort"
            yield f"http://127.0.0.1:{wait_for(lambda: port_file.exists() and port_file.read_text()).split()[0]}"
        finally:
            process.terminate()


def tabs(address):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}/json/list") as reply:
        return [target for target in json.load(reply) if target["type"] == "page"]
