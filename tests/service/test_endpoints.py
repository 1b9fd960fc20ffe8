import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from native_host import settings
from tests.service.running import FORM, conversation, form
from tests.support.documents import FACT, FIRST_FORMULA, FORMULAS_PDF, QUESTION, long_page
from tests.support.engines import configure
from tests.support.programs import sidelight_json, wait_for
from tests.support.servers import dies, hangs

PAGE = long_page(8000)


def test_results_are_those_of_the_command_line(service, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings.store("pack.max_chars", "2000")
    (tmp_path / "notes.html").write_text(PAGE, "utf-8")
    assert [service.upload("/read", PAGE).json] == sidelight_json("read", "notes.html")
    model.scripts = [FACT, FACT]
    (printed,), served = sidelight_json("ask", "notes.html", QUESTION), service.upload("/ask", PAGE, question=QUESTION)
    assert served.json | {"timings": None} == printed | {"timings": None}
    assert served.json["citations"][0]["quote"] == FACT


def test_pdfs_are_read_side_by_side(service):
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda name: service.upload("/read", FORMULAS_PDF.read_bytes(), name), "aab"))
    assert all(FIRST_FORMULA in reply.json["markdown"] for reply in replies)


def test_a_stream_adds_up_to_its_result(service, model):
    model.scripts = [FACT]
    reply = service.upload("/ask", PAGE, question=QUESTION, stream="true")
    *steps, done = reply.events
    assert "".join(each["text"] for each in steps if each["type"] == "text").strip() == done["answer"]
    assert done["answer"].startswith(FACT)
    assert "event: done\n" in reply.text
    model.scripts = [["The spare key", dies]]
    last = service.upload("/ask", PAGE, question=QUESTION, stream="true").events[-1]
    assert (last["type"], last["error"]["code"]) == ("error", "model_server_failed")


def test_a_summary_is_cited(service, model):
    assert service.upload("/summarize", PAGE, length="line").json["citations"]


def test_packs_need_no_model_and_reach_the_web_only_when_told(service, model, found, searxng):
    assert FACT in json.dumps(service.call("/pack", {"url": found, "question": QUESTION}).json["evidence"])
    assert service.call("/pack", {"question": QUESTION}).failure == (400, "bad_request")
    assert not searxng.requests
    assert FACT in json.dumps(service.call("/pack", {"web": True, "question": QUESTION}).json["evidence"])
    assert not model.requests


def test_a_search_tells_its_steps(service, model, found, searxng):
    model.scripts = [FACT]
    events = service.call("/search", {"question": f"{QUESTION} ** Be brief.", "stream": True}).events
    assert [each["backend"] for each in events if each["type"] == "round"] == [None, "SearXNG"]
    assert [each["state"] for each in events if each["type"] == "fetch"] == ["fetching", "read"]
    assert events[-1]["citations"][0]["link"].startswith(f"{found}#:~:text=")
    assert searxng.queries == [QUESTION]


def test_a_query_with_borrowed_words_comes_back_unsent(service, model, found, searxng):
    configure(rewrite="never")
    asked = {"question": "Where is his key?", "earlier": [{"question": "Who rows?", "answer": "Only Odo Brandt."}]}
    proposed = service.call("/search", asked).json["proposed"]
    assert "Brandt" in proposed["query"]
    assert not searxng.requests
    assert service.call("/search", asked | {"query": proposed["query"]}).status == 200
    assert searxng.queries[0] == proposed["query"]


def test_an_address_is_guarded_like_a_link(service, site):
    url = site.add("/notes", PAGE)
    assert service.call("/read", {"url": url}).failure == (403, "private_address")
    assert service.call("/read", {"url": url, "stream": True}).failure == (403, "private_address")
    assert not site.requests
    settings.store("fetch.allow_private", "true")
    assert FACT in service.call("/read", {"url": url}).json["markdown"]
    assert service.call("/read", {"url": f"{site.url}/gone"}).failure == (502, "fetch_failed")


def test_no_field_opens_a_file(service, tmp_path):
    (file := tmp_path / "own.txt").write_text(FACT)
    for body in ({"url": str(file)}, {"url": file.as_uri()}, {"file": str(file)}, {"source": str(file)}):
        assert service.call("/read", body).failure == (400, "bad_request")
    assert "never its path" in service.upload("/read", None, file=str(file)).text
    assert service.upload("/read", b"", str(file)).failure == (422, "no_text")


def test_bad_requests_get_json_errors(service):
    as_form = {"Content-Type": FORM}
    for reply in (
        service.call("/read", b"{"),
        service.call("/read", b"[]"),
        service.call("/read", {}),
        service.call("/search", {"question": " "}),
        service.call("/read", b"no parts", headers=as_form),
        service.call("/read", form(PAGE, "notes.html")[:-30], headers=as_form),
        service.call("/read", b"", headers={"Content-Type": "multipart/form-data"}),
        service.upload("/ask", PAGE, question=b"\xff"),
        service.upload("/ask", PAGE, question="Why?", earlier="["),
        service.upload("/search", PAGE, question="Why?"),
    ):
        assert reply.failure == (400, "bad_request"), reply.text
    assert service.upload("/read", PAGE, pages="x").failure == (400, "bad_page_range")
    assert service.upload("/read", b"%PDF-1.7 torn", "a.pdf").failure == (422, "bad_pdf")
    assert service.upload("/ask", PAGE, question=QUESTION).failure == (503, "no_model")
    assert service.call("/read", b"a", headers={"Content-Type": "text/plain"}).failure == (415, "bad_content_type")
    assert service.call("/read", method="GET").failure == (405, "bad_method")
    assert service.call("/v1/embeddings", {}).failure == (404, "no_such_endpoint")
    assert service.call("/search", {"question": "a" * 5_000_000}).failure == (413, "too_large")
    assert service.call("/read", b"", headers=as_form | {"Content-Length": str(2**30)}).failure == (413, "too_large")


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_frees_the_model_and_holds_up_no_reading(service, model, stream):
    model.scripts = [["Well", hangs], "Next."]
    connection = service.start("/v1/chat/completions", conversation("Hello", stream=stream))
    wait_for(lambda: model.bodies)
    assert FACT in service.upload("/read", PAGE).json["markdown"]
    connection.close()
    assert service.chat("Hello").json["choices"][0]["message"]["content"] == "Next."
    assert model.abandoned.wait(30)
    assert len(model.bodies) == 2


def test_a_client_that_leaves_ends_its_search(service, model, searxng):
    ended = []
    searxng.replies = [lambda request: ended.append(request.connection.recv(1))]
    configure(timeout_seconds=600)
    connection = service.start("/search", {"question": "moths"})
    wait_for(lambda: searxng.requests)
    connection.close()
    assert wait_for(lambda: ended) == [b""]
