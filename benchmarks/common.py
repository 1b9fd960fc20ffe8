"""What the benchmarks share."""

import contextlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from native_host import settings
from native_host.llm import files
from native_host.llm.catalogue import HELPERS
from tests.support.programs import sidelight


@contextlib.contextmanager
def scratch_home() -> Iterator[Path]:
    """Default settings with the model in use, in a folder of their own, so that the user's stay untouched."""
    model = files.require(settings.load().model.name)
    helpers = {each.name: files.require(each.name).parent for each in HELPERS}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIDELIGHT_HOME"] = folder
        for name, helper in helpers.items():
            shutil.copytree(helper, files.folder_for(name))
        settings.store("discovery.ports", "")
        sidelight("models", "use", model)
        yield Path(folder)


def questions_in(folder: Path) -> list[dict]:
    """The English questions that have an answer, each with the path of its document."""
    lines = map(json.loads, filter(None, (folder / "questions.jsonl").read_text("utf-8").split("\n")))
    paths = {path.stem: path for path in (folder / "docs").iterdir()}
    return [each | {"path": paths[each["doc"]]} for each in lines if each["answers"] and each["lang"] == "en"]


def is_right(answer: str, question: dict) -> bool:
    def spaced(text: str) -> str:
        return " ".join(["", *re.findall(r"\w+", text.lower()), ""])

    return any(spaced(each) in spaced(answer) for each in question["answers"] if spaced(each).strip())


def row(name: str, values: list[float], unit: str = "ms") -> None:
    print(f"| {name} | {median(values):,.0f} {unit} | {max(values):,.0f} {unit} |", flush=True)
