"""Each way to install, into a fresh environment, then used with the checkout gone."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from native_host import paths
from tests.support.programs import CHECKOUT, require


def run(*command, cwd):
    done = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    ignored = shutil.ignore_patterns(".*", "node_modules", "__pycache__", "dist")
    return shutil.copytree(CHECKOUT, tmp_path / "clone", ignore=ignored)


def assert_works(command, folder):
    report = json.loads(run(command, "doctor", "--json", cwd=folder))
    assert report["ok"]
    assert Path(report["extension_dir"], "panel/panel.html").is_file()


def test_the_readmes_first_command(clone, tiny, checker, tmp_path):
    output = run(sys.executable, "install.py", "--user-data-dir", tmp_path / "profile", cwd=clone)
    assert "Load unpacked" in output
    assert "] “" in output.partition("summary of the sample")[2]
    shutil.rmtree(clone)
    assert_works(paths.program_in(paths.environment_dir(), "sidelight"), tmp_path)


def as_wheel(clone, folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, clone, cwd=folder)
    return next(folder.glob("sidelight-*.whl"))


def as_git_url(clone, folder):
    git = [require("git"), "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *step, cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_pip_install(package, clone, tiny, tmp_path):
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", environment, cwd=tmp_path)
    run(paths.program_in(environment, "pip"), "install", "--no-compile", package(clone, tmp_path), cwd=tmp_path)
    shutil.rmtree(clone)
    command = paths.program_in(environment, "sidelight")
    run(command, "setup", "--user-data-dir", "profile", cwd=tmp_path)
    assert_works(command, tmp_path)
