import json
import subprocess
import sys
from pathlib import Path

import pytest

import manifest_installer as installer
from native_host import paths
from tests.support.programs import CHECKOUT, sidelight, sidelight_json

MANIFEST = f"NativeMessagingHosts/{installer.HOST_NAME}.json"


class FakeRegistry(dict):
    HKEY_CURRENT_USER, REG_SZ = "HKCU", 1

    def SetValue(self, root, key, kind, value):
        self[root, key] = value

    def QueryValue(self, root, key):
        if (root, key) not in self:
            raise FileNotFoundError(key)
        return self[root, key]

    def DeleteKey(self, root, key):
        del self[root, key]


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.delenv("XDG_CONFIG_HOME")
    return tmp_path / "user"


def failures():
    (report,) = sidelight_json("doctor", status=1)
    assert not report["ok"]
    return {check["name"]: check["detail"] for check in report["checks"] if not check["ok"]}


@pytest.mark.parametrize(
    ("platform", "base", "folders"),
    [
        ("linux", ".config", ["google-chrome", "chromium", "microsoft-edge", "vivaldi"]),
        ("darwin", "Library/Application Support", ["Google/Chrome", "Chromium", "Microsoft Edge", "Vivaldi"]),
    ],
)
def test_every_browser_is_registered_twice_over_and_removed(user, monkeypatch, platform, base, folders):
    monkeypatch.setattr(sys, "platform", platform)
    assert installer.install() == installer.install() == installer.registrations()
    expected = {user / base / folder / MANIFEST for folder in [*folders, "BraveSoftware/Brave-Browser"]}
    assert set(user.rglob("*.json")) == expected
    manifest = json.loads(expected.pop().read_text())
    assert manifest["allowed_origins"] == [f"chrome-extension://{installer.extension_id()}/"]
    assert Path(manifest["path"]).is_file()
    assert len(installer.uninstall()) == 5
    assert installer.uninstall() == list(user.rglob("*.json")) == []


def test_windows_registers_in_the_registry(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setitem(sys.modules, "winreg", registry := FakeRegistry())
    installer.install(python=r"C:\100% mine\python.exe")
    assert len(registry) == 5
    manifest = Path(registry["HKCU", rf"Software\Microsoft\Edge\NativeMessagingHosts\{installer.HOST_NAME}"])
    launcher = Path(json.loads(manifest.read_text())["path"]).read_text("utf-8")
    assert launcher.startswith("@echo off\nchcp 65001 <nul >nul\n")
    assert f'set "SIDELIGHT_HOME={paths.home()}"' in launcher
    assert r'"C:\100%% mine\python.exe" -I -m native_host.messaging' in launcher
    installer.uninstall()
    assert not registry


def test_uninstall_leaves_another_installations_manifest(monkeypatch, tmp_path):
    theirs = installer.install()
    monkeypatch.setenv("SIDELIGHT_HOME", str(tmp_path / "second"))
    assert installer.uninstall() == []
    assert all(each.manifest.exists() for each in theirs)


def test_the_installer_runs_by_itself(tmp_path):
    command = [sys.executable, CHECKOUT / "manifest_installer.py"]
    subprocess.run([*command, "--user-data-dir", "profile"], cwd=tmp_path, check=True)
    assert (tmp_path / "profile" / MANIFEST).exists()
    subprocess.run([*command, "uninstall"], check=True)
    assert not (tmp_path / "profile" / MANIFEST).exists()


def test_doctor_uses_each_link_and_names_the_fix(model, tmp_path):
    assert set(failures()) == {"extension", "manifests", "host"}
    output = sidelight("setup", "--user-data-dir", tmp_path).stdout
    assert "Load unpacked" in output
    assert str(paths.extension_dir()) in output
    (report,) = sidelight_json("doctor")
    assert (report["ok"], report["extension_id"]) == (True, installer.extension_id())

    installer.launcher_path().write_text("#!/bin/sh\necho 'No module named native_host' >&2")
    (paths.extension_dir() / "worker/main.js").write_text("// an older version")
    model.key = "changed"
    broken = failures()
    assert "No module named native_host. Run `sidelight setup`" in broken["host"]
    assert "out of date" in broken["extension"]
    assert "model.api_key" in broken["model"]

    (tmp_path / MANIFEST).unlink()
    assert f"--user-data-dir {tmp_path}" in failures()["manifests"]
    model.key = None
    sidelight("setup", "--user-data-dir", tmp_path)
    sidelight("doctor")


def test_uninstall_keeps_settings_and_models(model, tmp_path):
    sidelight("setup", "--user-data-dir", tmp_path)
    sidelight("uninstall")
    assert not (tmp_path / MANIFEST).exists()
    assert not paths.extension_dir().exists()
    assert paths.settings_file().exists()
