"""What Ollama's OpenAI-compatible interface leaves unsaid, and its own tells: where a model runs, and its context."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import aiohttp

from native_host.errors import ModelServerError, ServerContextError, SidelightError
from native_host.llm.messages import Endpoint
from native_host.llm.transport import PATIENT, request
from native_host.progress import Progress
from native_host.settings import ModelSettings


async def descriptions(endpoint: Endpoint, names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By the names that the server lists. Empty for any other server: Ollama's names all have a tag."""
    return await _listing(endpoint, "/tags") if names and all(":" in name for name in names) else {}


def listed_name(name: str) -> str:
    return (name if ":" in name.rpartition("/")[2] else f"{name}:latest").lower()


def only_embeds(description: dict[str, Any]) -> bool:
    return "bert" in ((description.get("details") or {}).get("family") or "")


async def require_room(endpoint: Endpoint, model: ModelSettings, name: str, tokens: int) -> AsyncIterator[Progress]:
    """Ollama silently drops whole messages to make a prompt fit. It tells a model's context once that has loaded."""
    name = listed_name(name)
    if name not in (running := await _listing(endpoint, "/ps")):
        yield Progress("loading", f"Ollama is loading {name}")
        with suppress(ModelServerError):  # the chat that follows meets the same fault, and reports it
            async with request(_own_api(endpoint), "/generate", {"model": name}, PATIENT) as response:
                await response.read()
        running = await _listing(endpoint, "/ps")
        yield Progress("prompt", "The model is reading")
    context = running.get(name, {}).get("context_length") or model.context_size
    if context < model.context_size and tokens + min(model.max_tokens, context // 4) > context:
        raise ServerContextError(
            f"The prompt is too long for Ollama, which holds {context} tokens and would cut it. "
            "Raise its context length (OLLAMA_CONTEXT_LENGTH)."
        )


async def _listing(endpoint: Endpoint, path: str) -> dict[str, dict[str, Any]]:
    with suppress(SidelightError):
        async with request(_own_api(endpoint), path, None, aiohttp.ClientTimeout(total=10)) as response:
            return {each["name"].lower(): each for each in (await response.json(content_type=None))["models"]}
    return {}


def _own_api(endpoint: Endpoint) -> Endpoint:
    return replace(endpoint, url=endpoint.url.removesuffix("/v1") + "/api")
