"""The extension's files: laid out for "Load unpacked", or zipped for a store."""

import json
import shutil
import stat
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

from native_host import paths


def lay_out() -> None:
    """The old files stay until all of the new ones are written."""
    if is_current():
        return
    files, folder = _files(), paths.extension_dir()
    with paths.naming(folder), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        for name, data in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
        remove()
        draft.rename(folder)


def is_current() -> bool:
    copies = {paths.extension_dir() / name: data for name, data in _files().items()}
    return all(copy.is_file() and copy.read_bytes() == data for copy, data in copies.items())


def remove() -> None:
    if paths.extension_dir().exists():
        shutil.rmtree(paths.extension_dir())


def zip_for_store(folder: Path) -> Path:
    files = _files()
    manifest = json.loads(files["manifest.json"])
    del manifest["key"]  # a store refuses it, and signs with a key of its own
    files["manifest.json"] = json.dumps(manifest, indent=2).encode()
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"sidelight-extension-{manifest['version']}.zip"
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # undated, so that builds are alike
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return target


def _files() -> dict[str, bytes]:
    """The maths font is STIX Two Math, which `ziamath` carries."""
    bundled = paths.bundled_extension_dir()
    own = {file.relative_to(bundled).as_posix(): file for file in bundled.rglob("[!.]*") if file.is_file()}
    font = Path(str(metadata.distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")))
    return {name: file.read_bytes() for name, file in (own | {"fonts/maths.ttf": font, "LICENSE": _licence()}).items()}


def _licence() -> Path:
    (file,) = (each for each in metadata.files("sidelight") or () if each.name == "LICENSE")
    return Path(file.locate())
