"""The one client for every OpenAI-compatible server."""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from native_host.errors import ModelServerError, ServerContextError, SidelightError
from native_host.llm.messages import CutShort, Endpoint, Exchange, Message, PictureMessage, Reply
from native_host.llm.thinking import ThinkingFilter
from native_host.progress import Progress
from native_host.settings import ModelSettings
from native_host.web.session import open_session
from ocr.text import one_line

# A server that reports no progress is silent for as long as it takes to load a model and read the prompt.
_CHAT_TIMEOUT = aiohttp.ClientTimeout(connect=10, sock_read=600)
# A smaller count is not a cut: some servers leave out what they had cached.
_SMALLEST_CONTEXT = 256


class _RejectedError(ModelServerError):
    """The server did not accept the request's fields."""


async def list_models(endpoint: Endpoint, seconds: float = 10) -> list[str]:
    async with _request(endpoint, "/models", None, aiohttp.ClientTimeout(total=seconds)) as response:
        return [str(model["id"]) for model in (await response.json(content_type=None))["data"] or ()]


async def score_pair(endpoint: Endpoint, first: str, second: str) -> float:
    body = {"query": first, "documents": [second]}
    async with _request(endpoint, "/rerank", body, aiohttp.ClientTimeout(total=30)) as response:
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
    exchange = exchange or Exchange()
    standard = {
        "model": "local" if endpoint.owned else model.remote_name or await _default_model(endpoint),
        "messages": messages,
        "stream": True,
        "max_tokens": model.max_tokens,
        "temperature": model.temperature,
        "top_p": model.top_p,
    } | exchange.fields
    extensions = _extensions(model) | ({"skip_special_tokens": False} if special_tokens else {})
    shaped = [standard | _reply_shape(schema, endpoint, model)] if schema else []
    # A strict server rejects fields that it does not know, so it is asked again with the standard ones.
    for body in ((shaped[0] if shaped else standard) | extensions, *shaped, standard):
        try:
            async with _request(endpoint, "/chat/completions", body, _CHAT_TIMEOUT) as response:
                async for event in _events(response, _fewest_tokens(messages), exchange):
                    yield event
            return
        except _RejectedError:
            if body is standard:
                raise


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


def _fewest_tokens(messages: Sequence[Message | PictureMessage]) -> int:
    return sum(len(each["content"].split()) for each in messages if isinstance(each["content"], str))


async def _default_model(endpoint: Endpoint) -> str:
    # Ollama lists its cloud models beside the local ones; a page must not go there unasked.
    for name in await list_models(endpoint):
        if "embed" not in name.lower() and "cloud" not in name.lower():
            return name
    raise ModelServerError(
        f"{endpoint.url} lists no local chat model. Load one there, or set {endpoint.setting}remote_name."
    )


async def _events(response: aiohttp.ClientResponse, fewest_tokens: int, exchange: Exchange) -> AsyncIterator[Reply]:
    if response.content_type == "application/json":
        raise ModelServerError("The model server does not stream its answers. Sidelight needs one that does.")
    thinking = ThinkingFilter()
    finish_reason = None
    async for line in response.content:
        field, _, data = line.strip().partition(b":")
        if field != b"data":
            continue
        if data.strip() == b"[DONE]":
            finish_reason = finish_reason or "stop"
            break
        chunk = json.loads(data)
        if "error" in chunk:
            raise ModelServerError(f"The model server failed: {_reason(data.decode())}")
        if read := chunk.get("prompt_progress"):
            yield Progress("prompt", "The model is reading", read["processed"] / max(read["total"], 1))
        exchange.usage.update(chunk.get("usage") or {})
        if _SMALLEST_CONTEXT <= (count := exchange.usage.get("prompt_tokens") or 0) < fewest_tokens:
            raise ServerContextError(
                f"The model server cut the prompt to {count} tokens, so this answer may be wrong. "
                "Set model.context_size to match the server."
            )
        for choice in chunk.get("choices") or ():
            finish_reason = choice.get("finish_reason") or finish_reason
            for event in thinking.feed((choice.get("delta") or {}).get("content") or ""):
                yield event
    if not finish_reason:
        raise ModelServerError("The model server stopped in the middle of its answer. Try again.")
    if text := thinking.finish():
        yield text
    if finish_reason == "length":
        yield CutShort()


@asynccontextmanager
async def _request(
    endpoint: Endpoint, path: str, body: dict[str, Any] | None, timeout: aiohttp.ClientTimeout
) -> AsyncIterator[aiohttp.ClientResponse]:
    method, headers = "POST" if body else "GET", {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    try:
        # No proxy and no redirect: page text goes to the configured server and nowhere else.
        async with (
            open_session(timeout, use_proxy=False) as session,
            session.request(method, endpoint.url + path, json=body, headers=headers, allow_redirects=False) as response,
        ):
            if response.status != 200:
                raise _refusal(endpoint, response.status, await response.text(errors="replace"))
            yield response
    except TimeoutError as error:
        raise ModelServerError(f"The model server at {endpoint.url} did not answer in time.") from error
    except aiohttp.ClientError as error:
        if endpoint.owned or not isinstance(error, aiohttp.ClientConnectorError):
            raise ModelServerError("The model server stopped in the middle of its answer. Try again.") from error
        raise ModelServerError(
            f"Cannot reach the model server at {endpoint.url}. Start it, or go back to the local model with "
            f"`sidelight config set {endpoint.setting}url`."
        ) from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelServerError(f"{endpoint.url} does not answer like an OpenAI-compatible server.") from error


def _refusal(endpoint: Endpoint, status: int, body: str) -> SidelightError:
    reason = _reason(body)
    if status in (401, 403):
        return ModelServerError(
            f"{endpoint.url} wants another key. Run `sidelight config set {endpoint.setting}api_key KEY`."
        )
    if status == 400 and "context" in body.lower() and endpoint.setting == "model.":
        return ServerContextError(
            f"The prompt is too long for the server: {reason} Set model.context_size to match it."
        )
    remedy = f" Check {endpoint.setting}url and {endpoint.setting}remote_name." if status == 404 else ""
    failure = _RejectedError if status in (400, 422) else ModelServerError
    return failure(f"The model server answered HTTP {status}: {reason}{remedy}")


def _reason(body: str) -> str:
    try:
        error = json.loads(body)["error"]
        body = error if isinstance(error, str) else error["message"]
    except (ValueError, KeyError, TypeError):
        pass
    return one_line(body)[:300].rstrip(".") + "."
