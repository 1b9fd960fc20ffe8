"""Nougat's path, with a tiny model of its architecture in place of its weights."""

import os
import sys
from dataclasses import replace

import psutil
import pytest

from native_host import settings
from native_host.errors import ModelLoadError, NoModelError
from native_host.jobs import page_models
from native_host.llm import files
from tests.support.page_models import USUAL, renderer, with_models
from tests.support.programs import is_gone, sidelight


def test_missing_libraries_name_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModelLoadError, match=r"pip install .*torch transformers"):
        page_models.require("nougat", settings.load())


def test_one_copy_of_the_weights_is_fetched_with_their_descriptions(hub):
    names = ["README.md", "config.json", "model.safetensors", "pytorch_model.bin", "tokenizer.json"]
    hub.repositories = {"facebook/nougat-base": dict.fromkeys(names, b"content")}
    sidelight("models", "get", "nougat-base")
    fetched = [request.path.rpartition("/")[2] for request in hub.requests[1:]]
    assert fetched == ["config.json", "tokenizer.json", "model.safetensors"]
    assert files.downloaded() == ["nougat-base"]


def workers():
    children = (child for child in psutil.Process().children() if not is_gone(child))
    return [child.pid for child in children if "native_host.llm.nougat_worker" in child.cmdline()]


class TestWithTorch:
    # PyTorch is large, so these run only where it was installed on purpose.
    __test__ = bool(os.environ.get("SIDELIGHT_TEST_NOUGAT"))

    @pytest.fixture
    def build(self):
        from tests.support.tiny_nougat import build

        settings.store("model.threads", "1")
        return lambda *text, **options: build(files.folder_for("nougat-small"), *text, **options)

    @pytest.mark.parametrize("precision", ["half", "full"])
    def test_pages_are_read_offline_by_one_process(self, build, precision, hub):
        settings.store("ocr.precision", precision)
        with pytest.raises(NoModelError, match="sidelight models get nougat-small"):
            page_models.require("nougat", settings.load())
        build("# Gödel\n\nIf \\(x^{2}\\) then\n\n\\[y=1\\] (3)")
        assert "non-commercial" in page_models.require("nougat", settings.load())

        async def twice(models, settings):
            return [(await models.read_whole(USUAL, "nougat", renderer(), settings), workers()) for _ in range(2)]

        (page, first_workers), second = with_models(twice)
        assert page.method == "nougat"
        assert [block.markdown for block in page.blocks] == ["# Gödel", "If $x^{2}$ then", r"$$y=1\tag{3}$$"]
        assert len(first_workers) == 1
        assert second == (page, first_workers)
        assert not hub.requests

    @pytest.mark.parametrize(
        ("text", "workers_left"), [("again", 0), (" ".join(map(str, range(400))), 1)], ids=["loop", "too long"]
    )
    def test_a_page_without_an_end_falls_back(self, build, text, workers_left):
        build(text, ends=False)

        async def read(models, settings):
            return await models.read_whole(USUAL, "nougat", renderer(), settings), workers()

        page, left = with_models(read)
        assert replace(page, notice="") == USUAL
        assert "usual reading" in page.notice
        assert len(left) == workers_left

    def test_a_gpu_is_used_or_named_as_missing(self, build):
        import torch

        build("Words")
        settings.store("ocr.device", "gpu")

        def read():
            return with_models(lambda models, settings: models.read_whole(USUAL, "nougat", renderer(), settings))

        if torch.accelerator.is_available():
            assert read().blocks[0].text == "Words"
        else:
            with pytest.raises(ModelLoadError, match=r"ocr\.device auto"):
                read()
