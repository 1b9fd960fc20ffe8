"""Where each named model's files are on this machine."""

import re
import shutil
from pathlib import Path
from urllib.parse import quote, unquote

from native_host import paths
from native_host.errors import ModelUnavailableError, NoModelError
from native_host.llm import integrity
from native_host.llm.catalogue import NAMED, is_for_chat, is_nougat, is_ranker, reference_for

HUB_REFERENCE = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(?::(?P<choice>[\w./-]+))?", re.ASCII)
LATER_PART = re.compile(r"-(?!00001)\d{5}-of-\d{5}\.gguf$")
TORCH_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
ENCODER = "encoder.onnx"


def canonical_name(given: str) -> str:
    """A catalogue name, a hub reference or an absolute path, from what the user typed."""
    if any(given.lower() == model.name for model in NAMED):
        return given.lower()
    path = Path(given).expanduser() if given.startswith(("~/", "~\\")) else Path(given)
    if path.is_file():
        return str(path.absolute())
    reference = given.removeprefix("https://huggingface.co/").removeprefix("hf.co/").partition("?")[0].rstrip("/")
    reference = re.sub(r"/(?:blob|resolve)/main/", ":", reference)
    if given.lower().endswith(".gguf") and not ((hub := HUB_REFERENCE.fullmatch(reference)) and hub["choice"]):
        raise ModelUnavailableError(f"There is no file {path}.")
    if not HUB_REFERENCE.fullmatch(reference):
        names = ", ".join(model.name for model in NAMED)
        raise ModelUnavailableError(f"{given} is not a model. Name one of {names}, a hub repository or a GGUF file.")
    return reference


def folder_for(name: str) -> Path:
    return paths.models_dir() / quote(reference_for(name), safe="")


def find(name: str) -> Path | None:
    if Path(name).is_absolute():
        return Path(name) if Path(name).is_file() else None
    if is_nougat(name) or is_ranker(name):
        return next(filter(Path.is_file, (folder_for(name) / each for each in (*TORCH_WEIGHTS, ENCODER))), None)
    models = (file for file in sorted(folder_for(name).glob("*.gguf")) if not is_projector(file.name))
    return next((file for file in models if not LATER_PART.search(file.name)), None)


def is_projector(file_name: str) -> bool:
    """A projector is the half of a vision model that sees."""
    return "mmproj" in file_name.lower()


def projector_for(name: str) -> Path:
    return folder_for(name) / "mmproj.gguf"


def require(name: str) -> Path:
    if not name:
        raise NoModelError("No model is set up yet. Run `sidelight setup`.")
    if not (file := find(name)):
        remedy = "sidelight setup" if Path(name).is_absolute() else _fetching_command(name)
        raise NoModelError(f"The model {name} is not on this machine. Run `{remedy}`.")
    return file


def is_damaged(name: str) -> bool:
    """This blocks, for seconds with a large model."""
    return not Path(name).is_absolute() and integrity.is_damaged(folder_for(name))


def how_to_mend(file: Path) -> str:
    if file.parent.parent != paths.models_dir():
        return "Download it again, or choose another model from `sidelight models`."
    name = _name_of(file.parent)
    return f"Run `sidelight models remove {name}`, then `{_fetching_command(name)}`."


def downloaded() -> list[str]:
    return list(filter(find, map(_name_of, sorted(paths.models_dir().glob("*/")))))


def stored_bytes(name: str) -> int:
    """With what an unfinished download left. The user's own files count for nothing: they are not Sidelight's."""
    parts = () if Path(name).is_absolute() else folder_for(name).rglob("*")
    return sum(part.stat().st_size for part in parts if part.is_file())


def remove(name: str) -> None:
    if Path(name).is_absolute():
        raise ModelUnavailableError("That file is your own, so Sidelight does not delete it.")
    if not folder_for(name).is_dir():
        raise ModelUnavailableError(f"The model {name} is not on this machine.")
    shutil.rmtree(folder_for(name))


def display_name(name: str) -> str:
    return Path(name).stem if Path(name).is_absolute() else name


def _name_of(folder: Path) -> str:
    reference = unquote(folder.name)
    return next((model.name for model in NAMED if model.reference == reference), reference)


def _fetching_command(name: str) -> str:
    return f"sidelight models {'use' if is_for_chat(name) else 'get'} {name}"
