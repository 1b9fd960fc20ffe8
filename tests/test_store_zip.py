"""The extension as a store takes it, and the host's welcome for the id that the store gives it."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from PIL import Image

import manifest_installer
from native_host import __version__, paths
from native_host.jobs import installation
from tests.support.programs import CHECKOUT, sidelight

STORE_ID = "abcdefghijklmnop" * 2


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_zip_is_what_setup_lays_out_and_meets_the_stores_rules(tmp_path):
    made = Path(sidelight("zip-extension", "-o", tmp_path / "new folder").stdout.strip())
    assert made == tmp_path / "new folder" / f"sidelight-extension-{__version__}.zip"
    with zipfile.ZipFile(made) as archive:
        archive.extractall(tmp_path / "unzipped")
    installation.install(tmp_path / "profile")
    zipped, laid_out = contents(tmp_path / "unzipped"), contents(paths.extension_dir())
    manifest, keyed = (json.loads(each.pop("manifest.json")) for each in (zipped, laid_out))
    del keyed["key"]
    assert (manifest, zipped) == (keyed, laid_out)

    assert len(manifest["name"]) <= 45  # Edge's store; Chrome's takes 75
    assert len(manifest["description"]) <= 132
    assert re.fullmatch(r"(0|[1-9]\d{0,3})(\.(0|[1-9]\d{0,3})){0,3}", manifest["version"])
    assert Image.open(tmp_path / "unzipped" / manifest["icons"]["128"]).size == (128, 128)
    assert zipped["fonts/maths.ttf"].startswith(b"\0\1\0\0")
    assert b"SIL OPEN FONT LICENSE" in zipped["fonts/OFL.txt"]
    assert zipped["LICENSE"] == (CHECKOUT / "LICENSE").read_bytes()


def test_a_stores_id_stays_allowed_until_uninstall(model, tmp_path):
    def allowed():
        (registration,) = manifest_installer.registrations()
        return manifest_installer.find_manifest(registration)["allowed_origins"]

    own = manifest_installer.extension_origin()
    assert "Load unpacked" not in sidelight("setup", "--user-data-dir", tmp_path, "--extension-id", STORE_ID).stdout
    installation.install(tmp_path)
    assert allowed() == [own, f"chrome-extension://{STORE_ID}/"]
    assert "32 letters" in sidelight("setup", "--extension-id", "*", status=2).stderr
    script = [sys.executable, manifest_installer.__file__, "--extension-id", "*"]
    assert "32 letters" in subprocess.run(script, capture_output=True, text=True, check=False).stderr
    installation.uninstall()
    installation.install(tmp_path)
    assert allowed() == [own]
