"""The faults and habits of llama-server, Ollama, vLLM and LM Studio, each played by a fake."""

import asyncio
import json

import pytest

from native_host import paths, settings
from native_host.errors import ModelServerError, ServerContextError
from native_host.llm.client import stream_chat
from native_host.llm.messages import CutShort, Endpoint
from native_host.progress import Progress
from native_host.tokens import estimate_prompt_tokens
from tests.support.documents import FACT, QUESTION, long_page
from tests.support.programs import sidelight_json
from tests.support.servers import ScriptedModel, Server, dies

CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}]
JSON = {"Content-Type": "application/json"}
THINKING = Progress("thinking", "The model is thinking")
LOADING = ({"error": {"message": "Loading model", "type": "unavailable_error", "code": 503}}, 503)


def events(url=""):
    async def run():
        model = settings.load().model
        return [each async for each in stream_chat(Endpoint(url or model.url), model, CHAT)]

    return asyncio.run(run())


def text():
    return "".join(each for each in events() if isinstance(each, str))


def sends(raw):
    return lambda _, request: request.wfile.write(raw.encode())


def error(message):
    return {"error": {"message": message}}


def ends_with(reason):
    return {"choices": [{"delta": {}, "finish_reason": reason}]}


def rejects(message):
    return ({"object": "error", "message": message}, 400)


OVERFLOWS = {
    "llama-server": (error("request (2031 tokens) exceeds the available context size (1024 tokens)"), 400),
    "llama-server, its slots full": (error("Context size has been exceeded."), 500),
    "llama-server, in an error field": [sends('error: {"message": "exceeds the available context size"}\n\n')],
    "vLLM": (error("This model's maximum context length is 2048 tokens."), 400),
    "vLLM's engine": rejects("The prompt (length 3000) is longer than the maximum model length of 2048."),
    "vLLM, for the answer": (error("max_tokens=900 cannot be greater than max_model_len=512."), 400),
    "LM Studio": ({"error": "The number of tokens to keep is greater than the context length."}, 400),
    "LM Studio, streaming": [sends("event: error\n"), error("loaded with context length of only 4096 tokens")],
}


@pytest.mark.parametrize("server", OVERFLOWS)
def test_an_overflow_is_known_in_each_servers_words(model, server):
    model.scripts = [OVERFLOWS[server]]
    with pytest.raises(ServerContextError):
        events()


FAULTS = {
    "a cancelled Go context": ((error("context canceled"), 400), "HTTP 400: context canceled"),
    "a rate limit": (("", 429), "HTTP 429: it gave no reason. Try again later"),
    "a full queue": ((error("server busy"), 503), "server busy. Try again later"),
    "a ban that is not about keys": ((error("ollama cloud is disabled"), 403), "cloud is disabled"),
    "an unknown path answered with 200": (({"error": "Unexpected endpoint or method."}, 200, JSON), "Check model.url"),
    "a web interface": (("<html>", 200, {"Content-Type": "text/html"}), "does not answer like"),
    "no streaming": (({"choices": []}, 200, JSON), "does not stream"),
    "an aborted request": (["Half", ends_with("abort")], "stopped in the middle"),
    "an error sent as an empty chunk": (["Half", {"choices": [{"delta": {}}]}, dies], "stopped in the middle"),
    "an error after some text": (["Half", error("roles must alternate")], "roles must alternate"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(model, fault):
    script, message = FAULTS[fault]
    model.scripts = [script] * (2 if isinstance(script, tuple) else 1)
    with pytest.raises(ModelServerError, match=message):
        events()


def test_keep_alives_and_chunks_without_text_are_passed_over(model):
    idle = [sends(": ping\r\n\r\ndata:\n\n"), {"choices": []}, {"error": None, "choices": None}]
    thought = {"choices": [{"delta": {"content": None, "reasoning": "Hm"}}]}
    model.scripts = [[*idle, thought, "Be", *idle, "cause.", ends_with("stop"), dies]]
    assert events() == [THINKING, "Be", "cause."]


@pytest.mark.parametrize("thought", ["<think>Well", {"choices": [{"delta": {"reasoning_content": "Well"}}]}])
def test_a_reply_that_is_all_thinking_has_no_text(model, thought):
    model.scripts = [[thought, ends_with("length")]]
    assert events() == [THINKING, CutShort()]


def test_a_server_that_is_loading_is_waited_for_and_not_taken_for_slow(model):
    model.scripts = [LOADING, "Under one metre."]
    assert sidelight_json("ask", paths.SAMPLE, "How large are ocean tides?")[0]["answer"].startswith("Under one")
    assert not (paths.home() / "reading-speeds.json").exists()


def test_only_the_field_that_is_refused_is_left_out(model):
    model.scripts = [rejects("reasoning_effort: Input should be 'low', 'medium' or 'high'"), "Because."]
    assert text() == "Because."
    assert model.bodies[0].keys() - model.bodies[1].keys() == {"reasoning_effort"}


@pytest.mark.parametrize(
    "script", [rejects("System role not supported"), [error("Only user and assistant roles are supported!")]]
)
def test_a_template_without_a_system_role_gets_the_instructions_from_the_user(model, script):
    model.scripts = [script, "Because."]
    assert text() == "Because."
    assert model.bodies[1]["messages"] == [{"role": "user", "content": "Be brief.\n\nWhy?"}]


def test_a_named_model_needs_no_list(model):
    model.respond = lambda request, respond=model.respond: (
        respond(request) if request.command == "POST" else request.reply("", 404)
    )
    model.scripts = ["Because."]
    settings.store("model.remote_name", "large")
    assert text() == "Because."


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_the_address_may_be_typed_in_any_usual_form(model, ending):
    settings.store("model.url", model.url + ending)
    events()
    assert [request.path for request in model.requests] == ["/v1/models", "/v1/chat/completions"]


class DeadTunnel(Server):
    def respond(self, request):
        raise ConnectionError


def test_a_dead_tunnel_and_a_port_without_tls_are_told_apart():
    with DeadTunnel() as server:
        with pytest.raises(ModelServerError, match="Cannot reach"):
            events(server.url)
        server._http.finish_request = lambda connection, _: connection.recv(2**16) and connection.send(b"HTTP/1.1 400")
        with pytest.raises(ModelServerError, match="No secure connection"):
            events(server.url.replace("http", "https"))


class Ollama(ScriptedModel):
    """Under `/v1`, nothing tells its three models apart."""

    def __init__(self):
        super().__init__()
        self.described = [
            {"name": "all-minilm:latest", "details": {"family": "bert"}},
            {"name": "helper:latest", "remote_host": "https://far.test", "details": {"family": ""}},
            {"name": "Small:latest", "details": {"family": "llama"}},
        ]
        self.names, self.running = [each["name"] for each in self.described], []

    def respond(self, request):
        if request.path == "/api/generate":
            name = json.loads(request.rfile.read(int(request.headers["Content-Length"])))["model"]
            self.running = [{"name": each, "context_length": 1024} for each in self.names if each.lower() == name]
            return request.reply({"done": True})
        if request.path.startswith("/api/"):
            return request.reply({"models": self.described if request.path == "/api/tags" else self.running})
        return super().respond(request)


@pytest.fixture
def ollama():
    with Ollama() as server:
        settings.store("model.url", server.url)
        yield server


def test_ollamas_remote_and_embedding_models_are_passed_over_whatever_their_names(ollama):
    assert [each.stage for each in events() if isinstance(each, Progress)] == ["loading", "prompt"]
    assert ollama.bodies[0]["model"] == "Small:latest"


def test_a_remote_model_cannot_pass_for_a_local_one(ollama):
    settings.store("model.remote_name", "helper")
    with pytest.raises(ModelServerError, match=r"far\.test"):
        events()
    assert not ollama.bodies
    ollama.described[1]["name"] = ollama.names[1] = "helper-cloud:latest"
    settings.store("model.remote_name", "helper-cloud")
    assert text()


def test_ollama_is_never_sent_a_prompt_that_it_would_cut(ollama, tmp_path):
    settings.store("pack.max_chars", "50000")
    settings.store("model.remote_name", "small")
    (tmp_path / "long.html").write_text(long_page())
    ollama.scripts = [FACT]
    assert sidelight_json("ask", tmp_path / "long.html", QUESTION)[0]["answer"].startswith(FACT)
    (body,) = ollama.bodies
    assert estimate_prompt_tokens(each["content"] for each in body["messages"]) + body["max_tokens"] <= 1024
