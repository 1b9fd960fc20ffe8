import functools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from native_host import paths, settings
from native_host.llm import files
from tests.support.programs import Host, unavailable
from tests.support.servers import Hub, ScriptedModel, Site


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, real_model):
    """Moves Sidelight's folder, and keeps tests away from servers that they did not start.

    `real_model` comes first, to see the environment before it is changed.
    """
    monkeypatch.setenv("SIDELIGHT_HOME", str(tmp_path / "Sidelight hôme"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    settings.store("discovery.ports", "")
    return paths.home()


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def model():
    """A scripted model, set as `model.url`."""
    with ScriptedModel() as server:
        settings.store("model.url", server.url)
        yield server


@pytest.fixture(autouse=True)
def hub(monkeypatch, home):
    """A hub that refuses everything, until a test stocks it."""
    with Hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        settings.store("model.gpu_layers", "0")  # the same catalogue order on every machine
        yield server


@pytest.fixture
def host():
    started = Host()
    yield started
    started.close()


@pytest.fixture(scope="session")
def real_model(pytestconfig):
    """Puts a real model in Sidelight's folder. It is downloaded and converted once, and kept in pytest's cache."""
    environment = os.environ | {"SIDELIGHT_HOME": str(pytestconfig.cache.mkdir("models"))}

    @functools.cache
    def download(name):
        command = [sys.executable, "-m", "native_host.cli", "models", "get", name]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode and "hub" in done.stderr:
            unavailable(f"needs the model hub: {done.stderr.strip()}")
        assert done.returncode == 0, done.stderr
        return Path(done.stdout.strip())

    def install(name):
        file = download(name)
        files.folder_for(name).mkdir(parents=True)
        for part in file.parent.iterdir():
            (files.folder_for(name) / part.name).symlink_to(part)
        return file

    return install


@pytest.fixture
def tiny(real_model):
    settings.store("model.name", "tiny")
    return real_model("tiny")


@pytest.fixture
def checker(real_model):
    return real_model("checker")


@pytest.fixture
def rankers(real_model):
    return [real_model("reranker"), real_model("embedder")]
