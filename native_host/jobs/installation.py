"""Puts the extension and the host's registration in place, and takes them away again."""

import filecmp
import shutil
from pathlib import Path

import manifest_installer
from native_host import paths


def install(user_data_dir: Path | None) -> list[manifest_installer.Registration]:
    registered = manifest_installer.install(user_data_dir)
    if not extension_is_current():
        _remove_extension()
        shutil.copytree(paths.bundled_extension_dir(), paths.extension_dir())
    return registered


def uninstall() -> list[manifest_installer.Registration]:
    """Settings and models stay: they are the user's."""
    _remove_extension()
    link = paths.command_link()
    if link.is_symlink() and link.readlink().is_relative_to(paths.environment_dir()):
        link.unlink()
    return manifest_installer.uninstall()


def extension_is_current() -> bool:
    bundled = paths.bundled_extension_dir()
    names = [str(file.relative_to(bundled)) for file in bundled.rglob("*") if file.is_file()]
    same, _, _ = filecmp.cmpfiles(bundled, paths.extension_dir(), names, shallow=False)
    return len(same) == len(names)


def _remove_extension() -> None:
    if paths.extension_dir().exists():
        shutil.rmtree(paths.extension_dir())
