"""What the benchmarks share."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from native_host import settings
from native_host.llm import files
from native_host.llm.catalogue import CHECKER
from tests.support.programs import sidelight


@contextlib.contextmanager
def scratch_home() -> Iterator[Path]:
    """Default settings with the model in use, in a folder of their own, so that the user's stay untouched."""
    model = files.require(settings.load().model.name)
    checker = files.require(CHECKER.name).parent
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIDELIGHT_HOME"] = folder
        shutil.copytree(checker, files.folder_for(CHECKER.name))
        sidelight("models", "use", model)
        yield Path(folder)


def row(name: str, values: list[float], unit: str = "ms") -> None:
    print(f"| {name} | {median(values):,.0f} {unit} | {max(values):,.0f} {unit} |", flush=True)
