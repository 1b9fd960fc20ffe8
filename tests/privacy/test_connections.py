"""What the host reaches: no address but its own model servers, and no file that a page or a request names."""

import io
import subprocess
import sys
import zipfile
from contextlib import closing

import pymupdf

from native_host import settings
from tests.privacy.tracing import Trace
from tests.support.books import epub
from tests.support.documents import FACT, QUESTION, long_page, page, pdf, picture
from tests.support.programs import Host
from tests.support.servers import ScriptedModel

HOST = [sys.executable, "-I", "-m", "native_host.messaging"]


def test_the_trace_shows_what_a_grandchild_reaches_and_looks_up(site, tmp_path):
    trace = Trace(tmp_path)
    reach = f"import socket; socket.create_connection((socket.gethostbyname('localhost'), {site.port}))"
    start = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {reach!r}], start_new_session=True)"
    subprocess.run([*trace.command, sys.executable, "-c", start], check=True)
    assert f"127.0.0.1:{site.port}" in trace.reached
    assert trace.lookups


def test_asking_reaches_nothing_but_the_model_servers(tiny, checker, rankers, user_folder, site, hub, tmp_path):
    for key, value in {"model.max_tokens": "4", "model.threads": "1", "pack.max_chars": "300"}.items():
        settings.store(key, value)
    trace = Trace(tmp_path)
    html = long_page(1000).replace("</article>", f'<img src="{site.url}/a"><iframe src="{site.url}/b"></iframe>')
    text = f'<p>{FACT}</p><p><a href="{site.url}/c">More</a></p>'
    with closing(Host([*trace.command, *HOST])) as host, ScriptedModel() as model:
        model.scripts = ["The boathouse's spare key lies beneath the green watering can."] * 2  # for the checker
        for data, kind in ((html.encode(), "text/html"), (pdf([text]), ""), (pdf([picture(text)]), "")):
            key = host.read(data, kind)["key"]
            assert "done" in host.call(type="prepare", document=key)
            replies = host.call(type="ask", document=key, question=QUESTION)
            assert "done" in replies and replies["sources"]["seen_by_model"], replies
            settings.store("model.url", model.url)
    assert all(map(trace.opened, ("xllamacpp", "onnxruntime", "rapidocr/models")))
    assert all(trace.opened(f"{file.parent.name}/{file.name}") for file in (tiny, checker, *rankers))
    assert trace.reached - trace.listeners == {f"127.0.0.1:{model.port}"}
    assert all(address.startswith("127.0.0.1:") for address in trace.listeners)
    assert not trace.lookups
    assert not site.requests and not hub.requests
    assert [each for each in user_folder.rglob("*") if each.is_file()] == []  # such as a library's device id


def book_that_refers_to(file):
    book = io.BytesIO(epub({"a.xhtml": "<p>A book.</p>"}))
    entity = f'<!DOCTYPE package [<!ENTITY a SYSTEM "{file.as_uri()}">]><package><title>&a;</title></package>'
    for package in (entity, f'<package><item id="a" href="{file}"/><itemref idref="a"/></package>'):
        with zipfile.ZipFile(book) as parts, zipfile.ZipFile(changed := io.BytesIO(), "w") as archive:
            for name in parts.namelist():
                archive.writestr(name, package if name == "book.opf" else parts.read(name))
        yield changed.getvalue()


def pdf_that_refers_to(file):
    document = pymupdf.open(stream=pdf([FACT]))
    for kind in (pymupdf.LINK_LAUNCH, pymupdf.LINK_GOTOR):
        document[0].insert_link({"kind": kind, "from": pymupdf.Rect(72, 110, 300, 140), "file": str(file), "page": 0})
    document.xref_set_key(document[0].get_contents()[0], "F", f"({file})")  # a stream kept in another file
    return document.tobytes()


def test_the_host_opens_no_file_that_a_page_or_a_request_names(model, site, tmp_path):
    (file := tmp_path / "tax-return.txt").write_text(FACT)
    settings.store("fetch.allow_private", "true")
    trace, url = Trace(tmp_path), file.as_uri()
    settings.store("fetch.obey_robots", "false")
    site.respond = lambda request: request.reply("", 302, {"Location": url})
    html = page(f'<p>{FACT}</p><a href="{url}">Notes</a><iframe src="{url}"></iframe><img src="{file}">')
    with closing(Host([*trace.command, *HOST])) as host:
        for data in book_that_refers_to(file):
            assert host.call(type="read", url="a.epub", media_type="", upload=data)["error"]
        assert "done" in host.call(type="ask", document=host.read(html.encode())["key"], question=QUESTION, address=url)
        assert "done" in host.call(type="draw_page", document=host.read(pdf_that_refers_to(file), "")["key"], number=1)
        for name in (url, str(file), f"{site.url}/moved"):
            for request in (
                {"type": "read", "url": name, "media_type": ""},
                {"type": "ask", "document": name, "question": QUESTION},
                {"type": "open_link", "url": name},
                {"type": "go_to", "urls": [name]},
                {"type": "expand", "trail": {"picked": [{"url": name, "text": "Notes"}]}},
            ):
                assert "hit a bug" not in host.call(**request)["error"]["message"]
    assert trace.opened("settings.toml")
    assert not trace.opened(file.name)
