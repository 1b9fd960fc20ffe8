"""Each process is killed in mid-job. A child that is suspended holds its job there, and cannot end by itself."""

import select
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from native_host import paths, settings
from native_host.llm import files
from tests.service.running import FORM, Service, form
from tests.support.documents import BEES, FACT, QUESTION, bees_page, long_page, pdf, picture
from tests.support.keeping import done
from tests.support.programs import Host, children_running, is_gone, sidelight, sidelight_json, wait_for
from tests.support.servers import hangs

PDF = "application/pdf"
TALK = "How do bees talk?"


def suspended(processes):
    assert processes
    for process in processes:
        process.suspend()
    return processes


def kill_with_family(process):
    """Kills only `process`, and waits for all that it started to follow."""
    family = process.children(recursive=True)
    process.kill()
    wait_for(lambda: all(map(is_gone, [process, *family])))


def reaches(host, job, stage):
    next(reply for reply in host.replies(job) if reply.get("stage") == stage)


def last_replies(host, job):
    return {reply["type"]: reply for reply in host.replies(job)}


def questions_kept():
    with closing(Host()) as host:
        (listed,) = done(host, "list_conversations")["conversations"]
        return [
            turn["question"]
            for turn in done(host, "load_conversation", conversation=listed["id"])["conversation"]["turns"]
        ]


def test_a_killed_model_server_fails_its_answer_and_not_the_one_in_line(tiny, host):
    settings.store("model.max_tokens", "8")
    settings.store("model.threads", "1")  # several spin on each other on a busy machine
    ask = {"type": "ask", "document": host.read(bees_page().encode())["key"], "conversation": "bees"}
    host.call(**ask, question="Who dances?")
    (server,) = suspended(host.model_servers())
    reaches(host, first := host.start(**ask, question="Who shivers?"), "prompt")
    reaches(host, second := host.start(**ask, question=TALK), "waiting")
    server.kill()
    error = last_replies(host, first)["error"]
    assert error["code"] == "model_server_failed" and "stopped" in error["message"]
    assert "done" in last_replies(host, second)
    assert questions_kept() == ["Who dances?", TALK]


def test_a_killed_reranker_is_replaced_within_the_same_answer(real_model, model, host):
    real_model("reranker")
    model.scripts = [FACT]
    key = host.read(long_page(8000).encode())["key"]
    done(host, "prepare", document=key)
    (worker,) = suspended(host.children("encoder_worker"))
    job = host.start(type="ask", document=key, question=QUESTION)
    done(host, "status")
    worker.kill()
    assert last_replies(host, job)["text"]["citations"][0]["find"] == FACT
    assert set(host.children("encoder_worker")) - {worker}


def test_a_killed_checker_costs_one_claim_its_citation(checker, model, host):
    model.scripts = [claim := "The spare key to the boathouse is stored beneath the green watering can."] * 3
    ask = {"type": "ask", "document": host.read(long_page(8000).encode())["key"], "question": QUESTION}
    assert host.call(**ask)["text"]["citations"]
    (server,) = suspended(host.model_servers())
    (address,) = (each.laddr for each in server.net_connections() if each.status == "LISTEN")
    job = host.start(**ask)
    wait_for(lambda: any(each.raddr == address for each in host.process.net_connections()))
    server.kill()
    assert last_replies(host, job)["text"]["text"] == claim
    assert host.call(**ask)["text"]["citations"] and host.model_servers()


def test_a_killed_ocr_worker_costs_no_page(host):
    key = host.read(pdf([picture(BEES[0])]), PDF)["key"]
    (worker,) = suspended(host.workers())
    reaches(host, job := host.start(type="read_pages", document=key), "reading")
    done(host, "status")
    worker.kill()
    assert not last_replies(host, job)["done"]["document"]["notice"]
    assert done(host, "export", document=key)["markdown"].strip() == BEES[0]


def test_nothing_waits_to_kill_the_next_owner_of_a_dead_childs_number(host):
    host.read(pdf(BEES), PDF)
    host.workers()[0].kill()
    wait_for(lambda: not host.process.children(), 20)  # sooner than idle workers are cleared away


def test_a_host_killed_while_it_reads_and_answers_keeps_finished_pages_and_turns(host, model):
    model.scripts = [BEES[2], ["Bees ", hangs], BEES[2]]
    ask = {"type": "ask", "document": host.read(bees_page().encode())["key"], "conversation": "bees"}
    host.call(**ask, question=TALK)
    key = host.read(data := pdf(BEES * 3), PDF)["key"]
    done(host, "read_pages", document=key, pages="1-2")
    suspended(host.workers())
    reaches(host, host.start(type="read_pages", document=key), "reading")
    host.start(**ask, question="Who shivers?")
    wait_for(lambda: len(model.bodies) == 2)
    kill_with_family(host.process)

    assert questions_kept() == [TALK]
    with closing(Host()) as again:
        key = again.read(data, PDF)["key"]
        assert done(again, "export", document=key)["markdown"].split("\n\n")[0] == BEES[0]
        assert not done(again, "read_pages", document=key)["document"]["notice"]
        assert again.call(type="ask", document=key, question=TALK)["text"]["text"] == BEES[2]


def test_a_turn_that_is_being_stored_when_the_browser_goes_is_kept(host, model):
    model.scripts = [BEES[2], ["Bees ", hangs]]
    ask = {"type": "ask", "document": host.read(pdf(BEES), PDF)["key"], "conversation": "bees"}
    host.call(**ask, question=TALK)
    workers, job = host.workers(), host.start(**ask, question="Who shivers?")
    wait_for(lambda: len(model.bodies) == 2)
    with closing(sqlite3.connect(paths.database_file())) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        host.send(id=job, type="cancel")
        wait_for(lambda: any(each.path.endswith(paths.database_file().name) for each in host.process.open_files()))
        host.process.stdin.close()
        wait_for(lambda: all(map(is_gone, workers)))
    assert host.process.wait(30) == 0
    assert questions_kept() == [TALK, "Who shivers?"]


def test_a_download_resumes_after_its_host_is_killed(hub, host, monkeypatch):
    weights, respond = bytes(range(256)) * 1000, hub.respond
    hub.repositories, hub.cuts_after = {"a/b": {"m.gguf": weights}}, 100_000

    def stalls(request):
        respond(request)
        select.select([request.connection], [], [], 60 * ("Range" in request.headers))

    with monkeypatch.context() as patch:
        patch.setattr(hub, "respond", stalls)
        host.start(type="get_model", name="a/b")
        wait_for(lambda: any(each.stat().st_size for each in files.folder_for("a/b").glob("*.part")))
    kill_with_family(host.process)
    hub.cuts_after = None
    sidelight("models", "get", "a/b")
    assert hub.requests[-1].headers["Range"] != "bytes=0-"
    assert files.find("a/b").read_bytes() == weights


@pytest.fixture
def paper(tmp_path):
    (path := tmp_path / "bees.pdf").write_bytes(pdf(BEES))
    return path


def test_a_killed_command_keeps_its_finished_turns(model, paper):
    model.scripts = [BEES[2], ["Bees ", hangs], BEES[2]]
    command = [sys.executable, "-I", "-m", "native_host.cli", "ask", paper, "-", "--json"]
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0) as process:
        process.stdin.write(f"{TALK}\nWho shivers?\n".encode())
        wait_for(lambda: len(model.bodies) == 2)
        suspended(children_running(process, "pdf_worker"))
        kill_with_family(process)
    assert questions_kept() == [TALK]
    assert sidelight_json("ask", paper, TALK)[0]["answer"].startswith(BEES[2])


def test_a_killed_service_keeps_its_token_and_its_finished_pages(model, paper, home):
    model.scripts = [["Bees ", hangs], BEES[2]]
    with Service(home) as service:
        upload = form(paper.read_bytes(), paper.name, question=TALK)
        with closing(service.start("/ask", upload, headers={"Content-Type": FORM})):
            wait_for(lambda: model.bodies)
            suspended(children_running(service.process, "pdf_worker"))
            kill_with_family(service.process)
    with Service(home) as again:
        assert again.token == service.token
        assert again.upload("/ask", paper.read_bytes(), paper.name, question=TALK).json["answer"].startswith(BEES[2])
        assert not again.process.children()  # every page came from the cache
