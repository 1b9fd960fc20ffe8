"""The one client for every OpenAI-compatible server."""

import asyncio
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any

import aiohttp

from native_host.llm.messages import Endpoint, Exchange, Message, PictureMessage, Reply
from native_host.llm.ollama import require_room
from native_host.llm.refusals import LoadingError, RejectedError, SystemRoleError
from native_host.llm.reply_stream import reply_events
from native_host.llm.served_models import served_model
from native_host.llm.transport import LONGEST_SILENCE, PATIENT, request
from native_host.progress import Progress
from native_host.settings import ModelSettings
from native_host.tokens import estimate_prompt_tokens

_SECONDS_BETWEEN_TRIES = 0.5


async def score_pair(endpoint: Endpoint, first: str, second: str) -> float:
    body = {"query": first, "documents": [second]}
    async with request(endpoint, "/rerank", body, aiohttp.ClientTimeout(total=30)) as response:
        return float((await response.json())["results"][0]["relevance_score"])


async def stream_chat(
    endpoint: Endpoint,
    model: ModelSettings,
    messages: Sequence[Message | PictureMessage],
    *,
    special_tokens: bool = False,
    schema: dict[str, Any] | None = None,
    exchange: Exchange | None = None,
) -> AsyncGenerator[Reply]:
    """It waits for a server that is loading, and asks again with less where the request is refused."""
    optional = _extensions(model) | ({"skip_special_tokens": False} if special_tokens else {})
    optional |= _reply_shape(schema, endpoint, model) if schema else {}
    deadline, has_written = time.monotonic() + LONGEST_SILENCE, False
    while True:
        try:
            async with aclosing(_ask(endpoint, model, messages, optional, exchange or Exchange())) as events:
                async for event in events:
                    has_written |= isinstance(event, str)
                    yield event
            return
        except LoadingError:
            if time.monotonic() > deadline:
                raise
            yield Progress("loading", "The server is loading its model")
            await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
        except RejectedError as error:
            if not optional:
                raise
            optional = _without_rejected(optional, str(error))
        except SystemRoleError:
            if has_written or messages[0]["role"] != "system":
                raise
            messages = _without_system_role(messages)


async def _ask(
    endpoint: Endpoint,
    model: ModelSettings,
    messages: Sequence[Message | PictureMessage],
    optional: dict[str, Any],
    exchange: Exchange,
) -> AsyncGenerator[Reply]:
    texts = [each["content"] for each in messages if isinstance(each["content"], str)]
    served = await served_model(endpoint, model.remote_name)
    if served.in_ollama and texts:
        async for progress in require_room(endpoint, model, served.name, estimate_prompt_tokens(texts)):
            yield progress
    body = {
        "model": served.name,
        "messages": messages,
        "stream": True,
        "max_tokens": model.max_tokens,
        "temperature": model.temperature,
        "top_p": model.top_p,
    }
    async with request(endpoint, "/chat/completions", body | exchange.fields | optional, PATIENT) as response:
        async for event in reply_events(endpoint, response, sum(len(text.split()) for text in texts), exchange):
            yield event


def _reply_shape(schema: dict[str, Any], endpoint: Endpoint, model: ModelSettings) -> dict[str, Any]:
    if endpoint.owned and model.runtime == "llama-cpp-python":
        return {"response_format": {"type": "json_object", "schema": schema}}
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}}


def _extensions(model: ModelSettings) -> dict[str, Any]:
    """Each server has its own names for these, and most ignore the others'."""
    return {
        "top_k": model.top_k,
        "repeat_penalty": model.repeat_penalty,
        "repetition_penalty": model.repeat_penalty,
        "return_progress": True,
        "stream_options": {"include_usage": True},
        "chat_template_kwargs": {"enable_thinking": model.thinking},
        "enable_thinking": model.thinking,
    } | ({} if model.thinking else {"reasoning_effort": "none"})


def _without_rejected(optional: dict[str, Any], error: str) -> dict[str, Any]:
    """Those that the error names go. If it names none, all go, the reply's shape last."""
    rejected = [name for name in optional if name in error] or optional.keys() - {"response_format"} or optional
    return {name: value for name, value in optional.items() if name not in rejected}


def _without_system_role(messages: Sequence[Message | PictureMessage]) -> list[Message | PictureMessage]:
    """The instructions open the user's first message."""
    opening = "\n\n".join(str(each["content"]) for each in messages[:2])
    return [Message(role="user", content=opening), *messages[2:]]
