"""The vision model in the host: fetching it, a remote server, and the real model."""

import asyncio
from dataclasses import replace

import gguf
import psutil
import pymupdf
import pytest

from native_host import settings
from native_host.errors import ModelServerError, NoModelError
from native_host.jobs import page_models
from native_host.llm import files
from native_host.llm.catalogue import VISION_GGUF_REPOSITORY
from ocr.blocks import UNREAD_FORMULA
from ocr.geometry import Box
from tests.support.documents import FORMULAS_PDF
from tests.support.page_models import USUAL, element, formula, line, page_of, picture_in, renderer, unread, with_models
from tests.support.programs import is_gone, sidelight, sidelight_json
from tests.support.servers import ScriptedModel, hangs


@pytest.fixture
def remote():
    with ScriptedModel() as server:
        settings.store("ocr.vision_url", server.url)
        yield server


@pytest.fixture
def vision(real_model):
    settings.store("model.threads", "1")  # threads that wait for each other crawl on a busy machine
    real_model("vision")


def read_regions(page, pdf=None):
    return with_models(lambda models, settings: models.read_regions(page, renderer(pdf), settings))


def read_whole():
    return with_models(lambda models, settings: models.read_whole(USUAL, "vision", renderer(), settings))


def test_without_a_vision_model_nothing_is_fetched_or_sent_to_the_chat_server(model, hub):
    assert not page_models.has_vision(settings.load())
    assert page_models.require("auto", settings.load()) == page_models.identity("auto", settings.load()) == ""
    with pytest.raises(NoModelError, match="sidelight models get vision"):
        page_models.require("vision", settings.load())
    with pytest.raises(NoModelError):
        read_regions(page_of(unread(line(1))))
    assert not model.requests
    assert not hub.requests


def test_a_remote_server_gets_its_own_key_and_name_and_an_unstretched_picture(remote):
    remote.key, remote.scripts = "secret", [formula("x ^ { 2 }")]
    unnamed = page_models.identity("vision", settings.load())
    for key, value in {"model.api_key": "chat", "ocr.vision_api_key": "secret", "ocr.vision_remote_name": "d"}.items():
        settings.store(key, value)
    assert read_regions(page_of(unread(line(1, 200, 12)))).blocks[0].markdown == "$$x^{2}$$"
    (body,) = remote.bodies
    assert {"model": "d", "skip_special_tokens": False, "temperature": 0}.items() <= body.items()
    assert picture_in(body).width > 8 * picture_in(body).height
    assert page_models.identity("vision", settings.load()) not in ("", unnamed)


def test_a_scanned_formula_stays_unread_until_a_model_works_and_is_then_cached(tmp_path, model):
    opening = pymupdf.open(FORMULAS_PDF)[0].get_pixmap(dpi=200, clip=(100, 110, 500, 175))
    opening.save(path := tmp_path / "scan.png")
    (result,) = sidelight_json("read", path)
    assert UNREAD_FORMULA in result["markdown"]
    assert "sidelight models get vision" in result["notice"]
    assert sidelight_json("ask", path, "Why?", "--pack")[0]["notice"] == "A formula on page 1 was not read."
    with ScriptedModel() as remote:
        settings.store("ocr.vision_url", remote.url)
        remote.scripts = [({"error": "Invalid key"}, 401), formula("a")]
        (result,) = sidelight_json("read", path)
        assert UNREAD_FORMULA in result["markdown"]
        assert "ocr.vision_api_key" in result["notice"]
        assert sidelight_json("ask", path, "What did the committee weigh?")[0]["notice"] == ""
        assert r"$$a\tag{2.1}$$" in model.prompts[0]
    (result,) = sidelight_json("read", path)
    assert (result["notice"], result["pages"][0]["methods"]) == ("", ["scan", "vision"])


def test_a_server_that_refuses_a_whole_page_names_its_setting(remote):
    remote.scripts = [({"error": "Invalid key"}, 401)]
    with pytest.raises(ModelServerError, match=r"ocr\.vision_api_key"):
        read_whole()


def test_a_loop_is_cut_off_and_the_page_falls_back(remote):
    remote.scripts = [[element("text", "Over and over again, without end.") * 30, hangs]]
    page = read_whole()
    assert replace(page, notice="") == USUAL
    assert "repeated itself" in page.notice
    assert remote.abandoned.wait(10)


@pytest.mark.parametrize("name", ["vision", "ibm-granite/granite-docling-258M", "nougat-small", "checker"])
def test_a_model_that_cannot_chat_is_refused_before_it_is_fetched(name, hub):
    assert "cannot chat" in sidelight("models", "use", name, status=1).stderr
    assert not hub.requests


def test_a_published_pair_is_preferred_and_told_not_to_enlarge_pictures(hub, tmp_path):
    writer = gguf.GGUFWriter(tmp_path / "projector.gguf", "clip")
    writer.add_vision_preproc_image_size(2048)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    pair = {"g-Q8_0.gguf": b"model", "mmproj-g-Q8_0.gguf": tmp_path / "projector.gguf"}
    hub.repositories = {VISION_GGUF_REPOSITORY: pair | {"g-f16.gguf": b"1", "mmproj-g-f16.gguf": b"2"}}
    sidelight("models", "get", "vision")
    assert files.find("vision").read_bytes() == b"model"
    projector = gguf.GGUFReader(files.projector_for("vision"))
    assert projector.get_field(gguf.Keys.ClipVision.PREPROC_IMAGE_SIZE).contents() == 0
    assert files.downloaded() == ["vision"]
    files.remove("vision")
    assert not page_models.has_vision(settings.load())


def test_the_real_model_reads_a_printed_formula(vision):
    pdf = pymupdf.open()
    page = pdf.new_page()
    for text, x, y, size in [("E = mc", 100, 110, 12), ("2", 136, 105, 8)]:
        page.insert_text((x, y), text, fontname="tiit", fontsize=size)
    read = read_regions(page_of(unread(Box(99, 98, 142, 112), "1")), pdf)
    assert [block.markdown for block in read.blocks] == [r"$$E=mc^{2}\tag{1}$$"]


def test_cancelling_ends_a_server_that_is_still_looking(vision):
    def busy_servers():
        servers = (child for child in psutil.Process().children() if not is_gone(child))
        return [child for child in servers if any(each.status == "ESTABLISHED" for each in child.net_connections())]

    async def cancel(models, settings):
        reading = asyncio.create_task(models.read_whole(USUAL, "vision", renderer(), settings))
        while not (servers := busy_servers()):
            assert not reading.done()
            await asyncio.sleep(0.05)
        reading.cancel()
        await asyncio.wait([reading])
        assert is_gone(servers[0])

    with_models(cancel)
