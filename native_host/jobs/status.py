"""Which model answers, as the user should know it."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from native_host.llm import files
from native_host.llm.messages import names_cloud_model
from native_host.settings import ModelSettings
from native_host.web.addresses import is_loopback

_SMALLEST_CAPABLE_BYTES = 450_000_000


@dataclass(frozen=True, slots=True)
class ModelStatus:
    name: str
    state: Literal["missing", "weak", "local", "remote"]


def model_status(model: ModelSettings) -> ModelStatus:
    if model.url:
        name = f"{model.remote_name or 'The model'} at {urlsplit(model.url).netloc}"
        is_local = is_loopback(model.url) and not names_cloud_model(model.remote_name)
        return ModelStatus(name, "local" if is_local else "remote")
    if not model.name or not (file := files.find(model.name)):
        return ModelStatus(files.display_name(model.name), "missing")
    is_weak = file.stat().st_size < _SMALLEST_CAPABLE_BYTES and "-00001-of-" not in file.name
    return ModelStatus(files.display_name(model.name), "weak" if is_weak else "local")
