"""Which model answers, as the user should know it."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from native_host.llm import catalogue, files
from native_host.settings import ModelSettings
from native_host.web.addresses import is_loopback


@dataclass(frozen=True, slots=True)
class ModelStatus:
    name: str
    state: Literal["missing", "weak", "local", "remote"]


def model_status(model: ModelSettings) -> ModelStatus:
    if model.url:
        name = f"{model.remote_name or 'The model'} at {urlsplit(model.url).netloc}"
        in_cloud = "cloud" in model.remote_name.lower()  # Ollama passes these on to its own servers
        return ModelStatus(name, "local" if is_loopback(model.url) and not in_cloud else "remote")
    if not model.name or not files.find(model.name):
        return ModelStatus(files.display_name(model.name), "missing")
    return ModelStatus(files.display_name(model.name), "weak" if model.name == catalogue.TINY.name else "local")
