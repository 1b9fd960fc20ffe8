"""Puts the extension and the host's registration in place, and takes them away again."""

from pathlib import Path

import manifest_installer
from native_host import paths
from native_host.jobs import extension


def install(user_data_dir: Path | None, store_id: str | None = None) -> list[manifest_installer.Registration]:
    registered = manifest_installer.install(user_data_dir, store_id=store_id)
    extension.lay_out()
    return registered


def uninstall() -> list[manifest_installer.Registration]:
    """Settings and models stay: they are the user's."""
    extension.remove()
    link = paths.command_link()
    if link.is_symlink() and link.readlink().is_relative_to(paths.environment_dir()):
        link.unlink()
    return manifest_installer.uninstall()
