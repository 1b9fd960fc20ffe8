"""Registers Sidelight's host with Chromium-based browsers, and removes it.

`sidelight setup` and `sidelight uninstall` call this. It also runs by itself, on the standard library alone.
"""

import argparse
import base64
import contextlib
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from native_host import paths

HOST_NAME = "app.sidelight.host"
_HOST_ARGUMENTS = "-I -m native_host.messaging"
_PROFILES = "registered-profiles.json"  # null stands for the browsers' default profiles
_STORE_IDS = "extension-ids.json"


@dataclass(frozen=True)
class Browser:
    name: str
    linux: str
    macos: str
    windows: str


BROWSERS = (
    Browser("Chrome", "google-chrome", "Google/Chrome", r"Google\Chrome"),
    Browser("Chromium", "chromium", "Chromium", "Chromium"),
    Browser("Edge", "microsoft-edge", "Microsoft Edge", r"Microsoft\Edge"),
    # On macOS and Windows, Brave looks in Chrome's place; on Windows, so does Vivaldi. Chrome's is always written.
    Browser("Brave", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser", r"BraveSoftware\Brave-Browser"),
    Browser("Vivaldi", "vivaldi", "Vivaldi", "Vivaldi"),
)


@dataclass(frozen=True)
class Registration:
    browser: str
    manifest: Path
    registry_key: str | None = None

    @property
    def is_custom_profile(self) -> bool:
        return all(self.browser != each.name for each in BROWSERS)


def extension_id() -> str:
    manifest = json.loads((paths.bundled_extension_dir() / "manifest.json").read_bytes())
    digits = hashlib.sha256(base64.b64decode(manifest["key"])).hexdigest()[:32]
    return digits.translate(str.maketrans("0123456789abcdef", "abcdefghijklmnop"))


def extension_origin(store_id: str | None = None) -> str:
    return f"chrome-extension://{store_id or extension_id()}/"


def checked_id(given: str) -> str:
    if not re.fullmatch("[a-p]{32}", given):
        raise ValueError(f"{given} is not an extension's id: 32 letters from a to p, as chrome://extensions shows it")
    return given


def launcher_path() -> Path:
    return paths.home() / ("sidelight-host.bat" if _on_windows() else "sidelight-host")


def install(
    user_data_dir: Path | None = None, python: str = sys.executable, store_id: str | None = None
) -> list[Registration]:
    """Registers with every supported browser, or with the one whose profile is in `user_data_dir`.

    `store_id` is the id of a copy of the extension from a store. It stays allowed until `uninstall`.
    """
    if store_id:
        _record(_STORE_IDS, store_id)
    _write_launcher(python)
    manifest = {
        "name": HOST_NAME,
        "description": "Sidelight",
        "path": str(launcher_path()),
        "type": "stdio",
        "allowed_origins": [extension_origin(each) for each in (None, *_recorded(_STORE_IDS))],
    }
    # Windows finds hosts in the registry, whatever the profile.
    profile = None if _on_windows() or user_data_dir is None else str(user_data_dir.expanduser().absolute())
    added = _registrations_for(profile)
    for registration in added:
        paths.write_private(registration.manifest, json.dumps(manifest, indent=2))
        if registration.registry_key:
            registry = _registry()
            registry.SetValue(
                registry.HKEY_CURRENT_USER, registration.registry_key, registry.REG_SZ, str(registration.manifest)
            )
    _record(_PROFILES, profile)
    return added


def registrations() -> list[Registration]:
    """Where `install` has put manifests, whether or not they are still there."""
    return [registration for profile in _recorded(_PROFILES) for registration in _registrations_for(profile)]


def find_manifest(registration: Registration) -> dict[str, Any] | None:
    """The manifest that the browser would find."""
    try:
        path = registration.manifest
        if registration.registry_key:
            path = Path(_registry().QueryValue(_registry().HKEY_CURRENT_USER, registration.registry_key))
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return None


def uninstall() -> list[Registration]:
    """Removes the manifests that lead to this installation, and leaves those of any other."""
    known = dict.fromkeys([*_registrations_for(None), *registrations()])
    ours = [each for each in known if (find_manifest(each) or {}).get("path") == str(launcher_path())]
    for registration in ours:
        registration.manifest.unlink(missing_ok=True)
        if registration.registry_key:
            _registry().DeleteKey(_registry().HKEY_CURRENT_USER, registration.registry_key)
        else:
            with contextlib.suppress(OSError):  # only folders left empty go
                registration.manifest.parent.rmdir()
                if not registration.is_custom_profile:
                    registration.manifest.parent.parent.rmdir()
    for file in (launcher_path(), paths.home() / _PROFILES, paths.home() / _STORE_IDS):
        file.unlink(missing_ok=True)
    return ours


def _registrations_for(profile: str | None) -> list[Registration]:
    file_name = f"{HOST_NAME}.json"
    if _on_windows():
        return [
            Registration(
                each.name, paths.home() / file_name, rf"Software\{each.windows}\NativeMessagingHosts\{HOST_NAME}"
            )
            for each in BROWSERS
        ]
    if profile:
        folders = {profile: Path(profile)}
    elif sys.platform == "darwin":
        folders = {each.name: Path.home() / "Library/Application Support" / each.macos for each in BROWSERS}
    else:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        folders = {each.name: config / each.linux for each in BROWSERS}
    return [Registration(name, folder / "NativeMessagingHosts" / file_name) for name, folder in folders.items()]


def _write_launcher(python: str) -> None:
    # A browser started from the desktop has none of the shell's variables, so the launcher sets the home itself.
    home = str(paths.home())
    if _on_windows():
        home, python = home.replace("%", "%%"), python.replace("%", "%%")
        # `chcp` lets cmd read the paths as UTF-8. Given the browser's pipe, it would swallow the first message.
        lines = ["@echo off", "chcp 65001 <nul >nul", f'set "SIDELIGHT_HOME={home}"']
        lines.append(f'"{python}" {_HOST_ARGUMENTS} %*')
    else:
        lines = ["#!/bin/sh", f"export SIDELIGHT_HOME={shlex.quote(home)}"]
        if sys.platform == "darwin":
            lines.append('export PATH="$PATH:/opt/homebrew/bin:/usr/local/bin"')  # for Homebrew's Tesseract
        lines.append(f'exec {shlex.quote(python)} {_HOST_ARGUMENTS} "$@"')
    paths.write_private(launcher_path(), "\n".join(lines) + "\n")
    launcher_path().chmod(0o700)


def _record(file_name: str, entry: str | None) -> None:
    paths.write_private(paths.home() / file_name, json.dumps(list(dict.fromkeys([*_recorded(file_name), entry]))))


def _recorded(file_name: str) -> list[str | None]:
    try:
        return list(json.loads((paths.home() / file_name).read_bytes()))
    except (FileNotFoundError, ValueError):
        return []


def _on_windows() -> bool:
    return sys.platform == "win32"


def _registry() -> Any:
    import winreg

    return winreg


def _python_with_host() -> str:
    for python in (str(paths.program_in(paths.environment_dir(), "python")), sys.executable):
        probe = [python, "-I", "-c", "import native_host.messaging.session"]
        if Path(python).exists() and subprocess.run(probe, capture_output=True).returncode == 0:
            return python
    sys.exit("Sidelight is not installed yet. Run `python3 install.py` first.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Register Sidelight's host with your browsers, or remove it.")
    parser.add_argument("action", nargs="?", choices=("install", "uninstall"), default="install")
    parser.add_argument("--user-data-dir", type=Path, help="register only with the browser profile in this folder")
    parser.add_argument("--extension-id", help="also accept the extension from a store, by its id")
    arguments = parser.parse_args()
    installing = arguments.action == "install"
    try:
        store_id = None if arguments.extension_id is None else checked_id(arguments.extension_id)
        changed = install(arguments.user_data_dir, _python_with_host(), store_id) if installing else uninstall()
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    for registration in changed:
        print(f"{'Registered with' if installing else 'Removed from'} {registration.browser}")


if __name__ == "__main__":
    main()
