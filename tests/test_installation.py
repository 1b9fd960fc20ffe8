"""Each way to install, into a fresh environment, then used with the checkout gone."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from native_host import paths
from native_host.errors import MissingLibraryError
from native_host.jobs.models import Skipped, use_best_model
from tests.support.documents import FACT, QUESTION
from tests.support.programs import CHECKOUT, require, unavailable


def run(*command, cwd, env=None):
    done = subprocess.run([str(word) for word in command], cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    ignored = shutil.ignore_patterns(".*", "node_modules", "__pycache__", "dist")
    return shutil.copytree(CHECKOUT, tmp_path / "clone", ignore=ignored)


@pytest.fixture
def as_new_user(tmp_path):
    """Runs a program with an empty home, and with no variables but those that keep it to this test's servers."""
    (user := tmp_path / "user").mkdir()
    kept = {name: os.environ[name] for name in ("SIDELIGHT_HOME", "HF_ENDPOINT")}
    return partial(run, cwd=user, env=kept | {"HOME": str(user), "PATH": os.defpath})


def assert_works(command, as_new_user):
    """The doctor starts the host through its manifest, reads a PDF and a scan, and has the model answer."""
    report = json.loads(as_new_user(command, "doctor", "--json"))
    assert report["ok"]
    assert Path(report["extension_dir"], "panel/panel.html").is_file()


def test_the_readmes_first_command(clone, tiny, checker, as_new_user, tmp_path):
    output = run(sys.executable, "install.py", "--user-data-dir", tmp_path / "profile", cwd=clone)
    assert "Load unpacked" in output
    assert "] “" in output.partition("summary of the sample")[2]
    shutil.rmtree(clone)
    assert_works(paths.program_in(paths.environment_dir(), "sidelight"), as_new_user)


def as_wheel(clone, folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, clone, cwd=folder)
    return next(folder.glob("sidelight-*.whl"))


def as_git_url(clone, folder):
    git = [require("git"), "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *step, cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_pip_install(package, clone, tiny, as_new_user, tmp_path):
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", environment, cwd=tmp_path)
    run(paths.program_in(environment, "pip"), "install", "--no-compile", package(clone, tmp_path), cwd=tmp_path)
    shutil.rmtree(clone)
    command = paths.program_in(environment, "sidelight")
    as_new_user(command, "setup")
    assert_works(command, as_new_user)
    (page := tmp_path / "page.html").write_text(f"<h1>Harbour notes</h1><p>{FACT}</p>", "utf-8")
    result = json.loads(as_new_user(command, "ask", page, QUESTION, "--json"))
    assert "watering can" in result["answer"]
    assert any(FACT in passage["text"] for passage in result["evidence"])


def test_a_missing_system_library_is_named_and_no_other_model_is_fetched(tiny, tmp_path, monkeypatch):
    if sys.platform != "linux":
        unavailable("needs LD_LIBRARY_PATH")

    async def set_up():
        async for event in use_best_model():
            assert not isinstance(event, Skipped)

    # The wheel takes the first from the system; Python itself needs neither.
    for library in ("libgomp.so.1", "libstdc++.so.6"):
        (tmp_path / library).touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    with pytest.raises(MissingLibraryError, match=r"lacks a system library \(.*\.so.*libgomp1 on Debian"):
        asyncio.run(set_up())
