"""Puts the extension and the host's registration in place, and takes them away again."""

import filecmp
import shutil
from importlib import metadata
from pathlib import Path

import manifest_installer
from native_host import paths


def install(user_data_dir: Path | None) -> list[manifest_installer.Registration]:
    registered = manifest_installer.install(user_data_dir)
    if not extension_is_current():
        _remove_extension()
        for name, source in _extension_files().items():
            (paths.extension_dir() / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, paths.extension_dir() / name)
    return registered


def uninstall() -> list[manifest_installer.Registration]:
    """Settings and models stay: they are the user's."""
    _remove_extension()
    link = paths.command_link()
    if link.is_symlink() and link.readlink().is_relative_to(paths.environment_dir()):
        link.unlink()
    return manifest_installer.uninstall()


def extension_is_current() -> bool:
    copies = {paths.extension_dir() / name: source for name, source in _extension_files().items()}
    return all(copy.is_file() and filecmp.cmp(source, copy, shallow=False) for copy, source in copies.items())


def _extension_files() -> dict[Path, Path]:
    """Where each file comes from. The maths font is STIX Two Math, which `ziamath` carries."""
    bundled = paths.bundled_extension_dir()
    font = Path(str(metadata.distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")))
    own = {file.relative_to(bundled): file for file in bundled.rglob("*") if file.is_file()}
    return own | {Path("fonts/maths.ttf"): font}


def _remove_extension() -> None:
    if paths.extension_dir().exists():
        shutil.rmtree(paths.extension_dir())
