import asyncio
import random

import pytest

from native_host import settings
from native_host.jobs import advice
from native_host.llm import catalogue, files
from native_host.llm.hub import HubFile
from native_host.llm.obtain import choose_gguf
from native_host.system.hardware import GB, GraphicsCard
from tests.support.programs import sidelight
from tests.support.servers import ScriptedModel

WEIGHTS = random.Random(1).randbytes(100_000)


def test_the_default_follows_the_machine():
    assert [catalogue.preferred(memory)[0].name for memory in (0, 4 * GB, 8 * GB)] == ["qwen3.5-0.8b"] * 2 + [
        "qwen3.5-4b"
    ]
    assert catalogue.preferred(8 * GB)[-1] is catalogue.TINY


@pytest.mark.parametrize(
    ("choice", "names", "taken"),
    [
        (None, "mmproj-Q4_K_M mtp-m-Q4_K_M m-F16 m-q4_k_m", "m-q4_k_m"),
        (None, "m.imatrix m-IQ3_S", "m-IQ3_S"),
        ("F16", "m-BF16 m-F16", "m-F16"),
        ("Q6_K", "m-Q6_K_L m-Q6_K", "m-Q6_K"),
        ("Q8_0", "m-Q8_0-00002-of-00002 m-Q8_0-00001-of-00002 m-Q8_0", "m-Q8_0-00002-of-00002 m-Q8_0-00001-of-00002"),
    ],
)
def test_files_are_picked_by_quantisation(choice, names, taken):
    listing = [HubFile("a/b", f"{name}.gguf", size, "", None) for size, name in enumerate(names.split())]
    assert [file.path.removesuffix(".gguf") for file in choose_gguf(listing, choice)] == taken.split()


def test_a_pasted_hub_address_is_a_model_name():
    assert files.canonical_name("https://huggingface.co/a/b/blob/main/m.gguf?download=true") == "a/b:m.gguf"


def test_a_downloaded_model_is_listed_and_can_be_removed(hub):
    hub.repositories = {"a/b": {"m.gguf": WEIGHTS}}
    assert "Downloading a/b" in sidelight("models", "get", "a/b").stderr
    assert files.find("a/b").read_bytes() == WEIGHTS
    assert "downloaded" in sidelight("models").stdout.splitlines()[-1]
    sidelight("models", "remove", "a/b")
    assert files.downloaded() == []


def test_a_damaged_download_is_not_kept(hub):
    hub.repositories, hub.corrupts = {"a/b": {"m.gguf": WEIGHTS}}, True
    assert "damaged" in sidelight("models", "get", "a/b", status=1).stderr
    assert files.find("a/b") is None


def test_weights_that_cannot_be_converted_are_not_downloaded(hub):
    hub.repositories = {"a/b": {"config.json": b'{"model_type": "other"}', "model.safetensors": WEIGHTS}}
    assert "Name a GGUF repository" in sidelight("models", "get", "a/b", status=1).stderr
    assert not any("safetensors" in request.path for request in hub.requests)


def test_setup_passes_over_a_model_that_does_not_load_and_one_that_is_refused(tiny, hub, tmp_path):
    settings.store("model.name", None)
    hub.repositories = {"ggml-org/Qwen3.5-0.8B-GGUF": {"q-Q8_0.gguf": WEIGHTS}}
    output = sidelight("setup", "--user-data-dir", tmp_path).stdout
    assert "Passing over qwen3.5-0.8b. q-Q8_0.gguf did not load" in output
    assert "Passing over qwen3-0.6b. The hub refused" in output
    assert "weak model" in output
    assert settings.load().model.name == "tiny"
    assert "Passing over the checker" in output
    assert "Passing over qwen" not in sidelight("setup", "--user-data-dir", tmp_path).stdout


def test_a_named_model_that_fails_changes_nothing(tiny, tmp_path):
    broken = tmp_path / "broken.gguf"
    broken.write_bytes(WEIGHTS)
    assert "did not load" in sidelight("models", "use", broken, status=1).stderr
    assert "no file" in sidelight("models", "use", "models/absent.gguf", status=1).stderr
    assert "your own" in sidelight("models", "remove", broken, status=1).stderr
    assert settings.load().model.name == "tiny"
    assert broken.exists()


def test_upgrade_never_replaces_a_model_of_the_users_own(tiny, hub):
    settings.store("model.name", str(tiny))
    assert "no sure step up" in sidelight("models", "upgrade", status=1).stderr
    assert not hub.requests


def test_a_running_server_is_mentioned_and_not_switched_to(tiny, site, tmp_path):
    with ScriptedModel() as server:
        settings.store("discovery.ports", f"{server.port},{site.port}")
        for output in (sidelight("setup", "--user-data-dir", tmp_path).stdout, sidelight("doctor").stdout):
            assert f"sidelight config set model.url {server.url}/v1" in output
            assert site.url not in output
        assert not server.bodies
    assert settings.load().model.url == ""


@pytest.mark.parametrize(("nvidia", "index"), [(True, "whl/cu128"), (False, "whl/vulkan")])
def test_a_gpu_that_the_build_cannot_use_gets_its_command(monkeypatch, nvidia, index):
    settings.store("model.gpu_layers", None)
    monkeypatch.setattr(advice.hardware, "graphics_card", lambda: GraphicsCard("Test card", nvidia))
    monkeypatch.setattr(advice, "usable_gpu", lambda _: asyncio.sleep(0))
    text = asyncio.run(advice.gather_advice(settings.load()))[0].text
    assert "cannot use your Test card" in text
    assert "install --force-reinstall --no-deps xllamacpp" in text
    assert text.endswith(index)
