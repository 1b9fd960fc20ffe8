"""The real tiny model in the real servers."""

import os
import sys
import urllib.error
import urllib.request

import pytest

from native_host import settings
from native_host.errors import ModelLoadError
from native_host.llm import speed
from native_host.llm.runtime import library_file
from tests.support.documents import FACT, QUESTION, bees_page, long_page
from tests.support.programs import is_gone, is_idle, wait_for

# llama-cpp-python compiles for minutes, so it is tested only where it was installed on purpose.
RUNTIMES = ["embedded", *(["llama-cpp-python"] if os.environ.get("SIDELIGHT_TEST_LLAMA_CPP_PYTHON") else [])]


@pytest.fixture(params=RUNTIMES)
def runtime(request, tiny):
    settings.store("model.runtime", request.param)
    settings.store("model.max_tokens", "40")


def ask(host, html, question):
    return host.call(type="ask", document=host.read(html.encode())["key"], question=question)


def test_it_answers_behind_a_key_and_dies_with_a_killed_host(runtime, host):
    answer = ask(host, long_page(), QUESTION)["text"]
    assert "watering can" in answer["text"]
    assert answer["citations"][0]["find"] == FACT

    (server,) = host.model_servers()
    (address,) = (each.laddr for each in server.net_connections() if each.status == "LISTEN")
    assert address.ip == "127.0.0.1"
    chat = urllib.request.Request(
        f"http://127.0.0.1:{address.port}/v1/chat/completions", b"{}", {"Content-Type": "application/json"}
    )
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(chat)

    children = host.process.children()
    host.process.kill()
    wait_for(lambda: all(map(is_gone, children)), 10)


def test_it_comes_back_after_a_crash_and_unloads_when_idle(runtime, host):
    assert "text" in ask(host, bees_page(), "Who dances?")
    (server,) = host.model_servers()
    server.kill()
    wait_for(lambda: not server.is_running())
    settings.store("model.idle_seconds", "0.5")
    assert "text" in ask(host, bees_page(), "Who dances?")
    wait_for(lambda: not host.model_servers())


def test_cancelling_while_it_reads_leaves_it_idle_and_usable(runtime, host):
    ask(host, bees_page(), "Who dances?")
    (server,) = host.model_servers()
    settings.store("pack.max_chars", "12000")
    request = host.start(type="ask", document=host.read(long_page(11_000).encode())["key"], question=QUESTION)
    next(reply for reply in host.replies(request) if reply.get("stage") == "prompt")
    host.send(id=request, type="cancel")
    wait_for(lambda: is_idle(server))
    assert "text" in ask(host, bees_page(), "Who dances?")


def test_batches_grow_with_measured_speed():
    assert [speed.batch_size(each) for each in (5, 250, 10**5)] == [8, 120, 2048]


def test_a_missing_runtime_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "llama_cpp", None)
    with pytest.raises(ModelLoadError, match=r"pip install .*llama-cpp-python\[server\]"):
        library_file("llama-cpp-python")
