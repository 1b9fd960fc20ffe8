import os
import subprocess
import sys
from pathlib import Path

import pytest

from native_host import paths, settings
from tests.support.programs import Host, unavailable
from tests.support.servers import Hub, ScriptedModel, Site


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Moves Sidelight's folder, and keeps tests away from servers that they did not start."""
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


@pytest.fixture
def hub(monkeypatch):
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
def tiny_file(pytestconfig):
    """The real tiny model, downloaded and converted once, and kept in pytest's cache."""
    environment = os.environ | {"SIDELIGHT_HOME": str(pytestconfig.cache.mkdir("tiny-model"))}
    command = [sys.executable, "-m", "native_host.cli", "models", "get", "tiny"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode and "hub" in done.stderr:
        unavailable(f"needs the model hub: {done.stderr.strip()}")
    assert done.returncode == 0, done.stderr
    return Path(done.stdout.strip())


@pytest.fixture
def tiny(tiny_file):
    """Makes the real tiny model the one in use."""
    folder = paths.models_dir() / tiny_file.parent.name
    folder.mkdir(parents=True)
    (folder / tiny_file.name).symlink_to(tiny_file)
    settings.store("model.name", "tiny")
    return tiny_file
