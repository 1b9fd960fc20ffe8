import io
import json
import subprocess
import sys

import pytest

from native_host import __version__, framing, paths, settings
from tests.support.documents import BEES, FACT, QUESTION, bees_page, long_page
from tests.support.programs import wait_for
from tests.support.servers import hangs


def test_a_long_message_goes_in_parts_under_chromes_limit():
    message = {"type": "text", "text": '"\\é😀' * 400_000}
    stream, text = io.BytesIO(framing.frame(message)), ""
    while (start := stream.tell(), part := framing.read_message(stream))[1]:
        assert stream.tell() - start <= 2**20
        text += part["text"]
    assert json.loads(text) == message


@pytest.mark.parametrize("kept", [0, 2, 7])
def test_a_cut_off_frame_is_the_end_of_the_stream(kept):
    assert framing.read_message(io.BytesIO(framing.frame({"type": "hello"})[:kept])) is None


def test_the_host_and_the_extension_agree_on_versions(host):
    extension = paths.bundled_extension_dir()
    assert host.hello == {"type": "hello", "protocol": framing.PROTOCOL, "version": __version__}
    assert json.loads((extension / "manifest.json").read_bytes())["version"] == __version__
    assert f"const PROTOCOL = {framing.PROTOCOL};" in (extension / "worker/host.js").read_text("utf-8")


def test_a_stray_print_cannot_reach_the_protocol():
    script = "from native_host.system.stdio import *; out = claim_stdout(); print('noise'); out.write(b'frame')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.stdout, done.stderr.strip()) == (b"frame", b"noise")


def test_key_sentences_come_before_the_model_speaks_and_cancel_frees_it(host, model):
    model.scripts = [[hangs], BEES[2]]
    key = host.read(bees_page().encode())["key"]
    summary = host.start(type="summarize", document=key)
    first = next(host.replies(summary))
    assert first["type"] == "key_sentences"
    assert {quote["find"] for quote in first["quotes"]} < set(BEES)
    wait_for(lambda: model.bodies)
    host.send(id=summary, type="cancel")
    assert model.abandoned.wait(10)
    assert host.call(type="ask", document=key, question="How do bees talk?")["text"]["text"] == BEES[2]


def test_an_upload_of_several_chunks_is_read_whole(host, model):
    model.scripts = [FACT]
    key = host.read(long_page(2_500_000).encode())["key"]
    assert host.call(type="ask", document=key, question=QUESTION)["text"]["citations"][0]["find"] == FACT


def test_bad_requests_get_errors_and_the_host_goes_on(host):
    assert host.call(type="format_disk")["error"]["code"] == "bad_request"
    assert host.call(type="summarize", document="gone")["error"]["code"] == "unknown_document"
    assert host.call(type="status")["done"]["model"]["state"] == "missing"


def test_a_url_names_the_upload_and_is_never_opened(host):
    reply = host.call(type="read", url=paths.SAMPLE.as_uri(), media_type="text/html")
    assert reply["error"]["code"] == "no_text"


def test_a_web_page_reaches_the_disk_only_once_asked_about_with_history_or_library_on(host, model, home):
    def written():
        return {file.name for file in home.rglob("*")} - {"settings.toml", "settings.lock", "reading-speeds.json"}

    key = host.read(long_page().encode())["key"]
    assert not written()
    for value, files in (("false", set()), ("true", {"history.sqlite3"})):
        settings.store("history.enabled", value)
        settings.store("library.enabled", value)
        host.call(type="ask", document=key, question=QUESTION)
        assert written() == files
