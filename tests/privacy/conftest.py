import os
import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def user_folder(monkeypatch):
    """The user's own folder, with the temporary one inside it, under the usual umask and no opt-out of telemetry."""
    for name in list(os.environ):
        if name == "CI" or any(word in name for word in ("TELEMETRY", "OFFLINE", "DO_NOT_TRACK", "XDG_CACHE")):
            monkeypatch.delenv(name)
    before = os.umask(0o022)
    # pytest's own folder has too long a path for Chrome's socket.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "tmp").mkdir()
        monkeypatch.setenv("HOME", folder)
        monkeypatch.setenv("TMPDIR", f"{folder}/tmp")
        yield Path(folder)
    os.umask(before)
