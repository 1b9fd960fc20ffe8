"""The hub's API as its own client expects it, and downloads that go wrong."""

import asyncio
import random
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from huggingface_hub import constants

from native_host.errors import DownloadError, FileError, ModelUnavailableError
from native_host.llm import files
from native_host.llm.obtain import obtain
from tests.support.programs import sidelight
from tests.support.servers import Server

WEIGHTS = random.Random(1).randbytes(100_000)


@pytest.fixture(autouse=True)
def stocked(hub, monkeypatch):
    """The library reads its variables once, so this process is pointed at the hub by hand."""
    hub.repositories = {"a/b": {"m.gguf": WEIGHTS}}
    monkeypatch.setattr(constants, "ENDPOINT", hub.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setattr("native_host.llm.hub._SECONDS_BETWEEN_ATTEMPTS", 0)
    monkeypatch.setenv("HF_TOKEN", "hf_secret")


def get():
    async def steps():
        return [each async for each in obtain("a/b")]

    asyncio.run(steps())
    return files.find("a/b").read_bytes()


def intercept(hub, part, *steps):
    """Each request with `part` in its path takes the next step. After the last, the hub behaves."""
    usual, steps = hub.respond, list(steps)
    hub.respond = lambda request: (steps.pop(0) if part in request.path and steps else usual)(request)


def failing(status, **headers):
    return lambda request: request.reply("", status, {name.replace("_", "-"): value for name, value in headers.items()})


def ending_early(request):
    """With no length, only the listing shows that the file is not whole."""
    start = int(request.headers["Range"].removeprefix("bytes=").rstrip("-"))
    request.send_response(206)
    request.end_headers()
    request.wfile.write(WEIGHTS[start : start + 10_000])


def cut_off(request):
    request.reply(b"", 206, {"Content-Length": len(WEIGHTS)})


def test_a_download_goes_on_while_it_gets_further_and_resumes_in_a_later_run(hub):
    intercept(hub, "/resolve/", *[ending_early] * 5, *[cut_off] * 3)
    with pytest.raises(DownloadError, match="resumes"):
        get()
    assert files.find("a/b") is None
    sidelight("models", "get", "a/b")
    assert hub.requests[-1].headers["Range"] == "bytes=50000-" and files.find("a/b").read_bytes() == WEIGHTS


def test_a_server_that_ignores_the_range_starts_the_file_again(hub):
    intercept(hub, "/resolve/", ending_early, lambda request: request.reply(WEIGHTS))
    assert get() == WEIGHTS


def test_a_file_that_changed_on_the_hub_is_not_joined_to_the_old_one(hub):
    intercept(hub, "/resolve/", ending_early, failing(416))
    with pytest.raises(DownloadError, match="changed on the hub"):
        get()
    hub.repositories["a/b"]["m.gguf"] = b"new"
    assert get() == b"new" and not list(files.folder_for("a/b").glob("*.part"))


def test_a_split_model_is_not_there_until_its_last_part_is(hub):
    hub.repositories["a/b"] = {f"Q8_0/m-0000{n}-of-00003.gguf": bytes([n]) for n in (1, 2, 3)}
    intercept(hub, "00002-of", *[cut_off] * 3)
    with pytest.raises(DownloadError):
        get()
    assert files.find("a/b") is None
    assert get() == b"\1" and len(list(files.folder_for("a/b").glob("*.gguf"))) == 3


def test_pages_and_signed_redirects_are_followed_and_only_the_hub_gets_the_token(hub, tmp_path, monkeypatch):
    (netrc := tmp_path / "netrc").write_text("machine 127.0.0.1 login me password for-git")
    monkeypatch.setenv("NETRC", str(netrc))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("native_host.llm.hub.is_loopback", lambda _: False)  # as for the real hub, .netrc is read
    signed = "/xet?disposition=inline%3B+filename*%3DUTF-8%27%27m.gguf&credential=cas%2F1&signature=a%7Eb"
    with Server() as storage:
        storage.respond = lambda request: request.reply(WEIGHTS, 206 if request.path == signed else 403)
        later = {"Link": f'<{hub.url}/api/models/a/b/tree/main?cursor=eQ%3D%3D>; rel="next"'}
        intercept(hub, "/tree/", lambda request: request.reply([{"type": "directory", "path": "d"}], headers=later))
        intercept(
            hub, "/resolve/", failing(307, Location="/a/b/resolve/moved"), failing(302, Location=storage.url + signed)
        )
        assert get() == WEIGHTS
    assert hub.requests[1].path.endswith("cursor=eQ%3D%3D")
    assert [each.headers["Authorization"] for each in hub.requests] == ["Bearer hf_secret"] * 4
    assert "hf_secret" not in str(storage.requests[0].headers) and storage.requests[0].headers["Range"]


def test_the_hubs_switches_are_obeyed(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(DownloadError, match="HF_HUB_OFFLINE"):
        get()
    assert not hub.requests
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    assert get() == WEIGHTS and not any("Authorization" in each.headers for each in hub.requests)


def test_passing_failures_are_waited_out(hub):
    intercept(hub, "/tree/", failing(429, RateLimit='"api";r=0;t=0'), failing(503))
    intercept(hub, "/resolve/", failing(429, Retry_After=0))
    assert get() == WEIGHTS


@pytest.mark.parametrize(
    ("step", "error", "words"),
    [
        (failing(429, RateLimit='"api";r=0;t=200'), DownloadError, "Try again in 4 min"),
        (failing(500), DownloadError, "HTTP 500"),
        (failing(401, X_Error_Code="GatedRepo"), ModelUnavailableError, "accept its terms"),
        (failing(401), ModelUnavailableError, "Check the name"),
        (failing(401, X_Error_Message="Invalid credentials in Authorization header"), DownloadError, "your token"),
        (lambda request: request.reply("<p>Log in to the Wi-Fi</p>"), DownloadError, "no list of files"),
        (lambda request: request.reply({"error": "moved"}), DownloadError, "no list of files"),
    ],
)
def test_a_refusal_names_its_cause(hub, step, error, words):
    hub.respond = step
    with pytest.raises(error, match=words):
        get()


def test_a_download_that_cannot_fit_is_not_begun(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=len(WEIGHTS) - 1))
    with pytest.raises(FileError, match="Free some disk space"):
        get()
    assert not any("/resolve/" in each.path for each in hub.requests)


def test_a_second_process_waits_for_the_same_download(hub, host):
    begun, gate = threading.Event(), threading.Event()

    def held(request):
        begun.set()
        gate.wait(120)
        request.reply(WEIGHTS)

    hub.repositories = {"facebook/nougat-small": {"model.safetensors": WEIGHTS}}
    intercept(hub, "/resolve/", held)
    command = [sys.executable, "-I", "-m", "native_host.cli", "models", "get", "nougat-small"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as first:
        try:
            assert begun.wait(120)
            replies = host.replies(host.start(type="get_model", name="nougat-small"))
            assert "Waiting for another" in next(replies)["message"]
        finally:
            gate.set()
        assert list(replies)[-1]["type"] == "done"
    assert first.returncode == 0 and sum("/resolve/" in each.path for each in hub.requests) == 1
    assert files.find("nougat-small").read_bytes() == WEIGHTS
