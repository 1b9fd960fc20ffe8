"""Reads the server-sent events of a chat reply."""

import json
from collections.abc import AsyncIterator
from typing import Any

import aiohttp

from native_host.errors import ModelServerError, ServerContextError
from native_host.llm.messages import CutShort, Endpoint, Exchange, Reply
from native_host.llm.refusals import STOPPED, refusal
from native_host.llm.thinking import ThinkingFilter
from native_host.progress import Progress

# A smaller count is not a cut: some servers leave out what they had cached.
_SMALLEST_CONTEXT = 256
_BROKEN_OFF, _CUT_SHORT = ("abort", "error", "content_filter"), ("length", "repetition")
_DONE = {"choices": [{"finish_reason": "stop"}]}


async def reply_events(
    endpoint: Endpoint, response: aiohttp.ClientResponse, words_sent: int, exchange: Exchange
) -> AsyncIterator[Reply]:
    thinking = ThinkingFilter()
    finish_reason, has_thought = None, False
    async for chunk in _chunks(endpoint, response):
        if read := chunk.get("prompt_progress"):
            yield Progress("prompt", "The model is reading", read["processed"] / max(read["total"], 1))
        exchange.usage.update(chunk.get("usage") or {})
        if _SMALLEST_CONTEXT <= (count := exchange.usage.get("prompt_tokens") or 0) < words_sent:
            raise ServerContextError(
                f"The model server cut the prompt to {count} tokens, so this answer may be wrong. "
                "Set model.context_size to match the server."
            )
        for choice in chunk.get("choices") or ():
            finish_reason = finish_reason or choice.get("finish_reason")
            delta = choice.get("delta") or {}
            for event in thinking.feed(delta.get("content") or ""):
                yield event
            if not has_thought and (thinking.is_thinking or delta.get("reasoning_content") or delta.get("reasoning")):
                has_thought = True
                yield Progress("thinking", "The model is thinking")
    if not finish_reason or finish_reason in _BROKEN_OFF:
        raise ModelServerError(STOPPED)
    if text := thinking.finish():
        yield text
    if finish_reason in _CUT_SHORT:
        yield CutShort()


async def _chunks(endpoint: Endpoint, response: aiohttp.ClientResponse) -> AsyncIterator[dict[str, Any]]:
    if response.content_type in ("application/json", "text/html"):
        if "choices" in await response.json(content_type=None):
            raise ModelServerError("The model server does not stream its answers. Sidelight needs one that does.")
        raise refusal(endpoint, 200, await response.text())
    async for line in response.content:
        field, _, data = (part.strip() for part in line.partition(b":"))
        if data == b"[DONE]":
            yield _DONE
            return
        # Older builds of llama-server give an error a field of its own.
        if field == b"error" or (chunk := json.loads(data) if field == b"data" and data else {}).get("error"):
            raise refusal(endpoint, 200, data.decode())
        yield chunk
