"""The models that another program serves, and the one of them to ask."""

import re
from dataclasses import dataclass
from typing import Any

import aiohttp

from native_host.errors import ModelServerError, SidelightError
from native_host.llm import ollama
from native_host.llm.messages import Endpoint, names_cloud_model
from native_host.llm.transport import request
from native_host.web.addresses import is_loopback

_CANNOT_CHAT = re.compile("embed|rerank", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Served:
    name: str
    in_ollama: bool = False
    """Ollama runs it itself."""


async def list_models(endpoint: Endpoint, seconds: float = 10) -> list[str]:
    async with request(endpoint, "/models", None, aiohttp.ClientTimeout(total=seconds)) as response:
        return [str(model["id"]) for model in (await response.json(content_type=None))["data"] or ()]


async def served_model(endpoint: Endpoint, wanted: str) -> Served:
    """With none `wanted`, the first that chats and runs on the server itself: a page must not go further unasked."""
    if endpoint.owned:
        return Served("local")
    try:
        names = await list_models(endpoint)
    except SidelightError:
        if not wanted:
            raise
        names = []  # not every server has a list
    described = await ollama.descriptions(endpoint, names)
    name = wanted or next((each for each in names if _suits(each, described.get(each.lower(), {}))), "")
    if not name:
        raise ModelServerError(
            f"{endpoint.url} lists no local chat model. Load one there, or set {endpoint.setting}remote_name."
        )
    description = described.get(ollama.listed_name(name), {})
    elsewhere = description.get("remote_host")
    # Its name and address are all that the user is shown, and those would say that it runs here.
    if elsewhere and is_loopback(endpoint.url) and not names_cloud_model(name):
        raise ModelServerError(
            f"Ollama would pass what you read on to {elsewhere}, though the name {name} does not say so. To allow "
            f"that, set {endpoint.setting}remote_name to a copy (`ollama cp`) with `cloud` in its name."
        )
    return Served(name, in_ollama=bool(description) and not elsewhere)


def _suits(name: str, description: dict[str, Any]) -> bool:
    runs_elsewhere = names_cloud_model(name) or description.get("remote_host")
    return not (runs_elsewhere or _CANNOT_CHAT.search(name) or ollama.only_embeds(description))
