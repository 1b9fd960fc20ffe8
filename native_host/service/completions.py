"""OpenAI's chat completions: its request, and its replies whole and in chunks."""

import secrets
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator

from native_host.jobs.results import TAKEN_BACK
from native_host.jobs.searching.relay import ChatEvent, Ended
from native_host.llm.messages import Message, Restart
from native_host.service.streaming import Json
from native_host.settings import Settings

MODEL_ID = "sidelight"
_SETTINGS = {"max_tokens", "temperature", "top_p", "top_k", "repeat_penalty"}
_PASSED_ON = {"stop", "seed", "presence_penalty", "frequency_penalty", "min_p", "logit_bias", "response_format"}


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: str

    @field_validator("content", mode="before")
    @classmethod
    def _joined(cls, content: object) -> object:
        if not isinstance(content, list):
            return "" if content is None else content
        if not all(isinstance(part, dict) and isinstance(part.get("text"), str) for part in content):
            raise ValueError("only text parts are supported")
        return "\n\n".join(part["text"] for part in content)


class _StreamOptions(BaseModel):
    include_usage: bool | None = None


class Completion(BaseModel):
    """Clients add fields of their own, so unknown ones are ignored."""

    model_config = ConfigDict(allow_inf_nan=False)

    messages: list[_Message] = Field(min_length=1)
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    top_k: int | None = Field(None, ge=-1)
    repeat_penalty: float | None = Field(
        None, gt=0, validation_alias=AliasChoices("repeat_penalty", "repetition_penalty")
    )
    stop: str | list[str] | None = None
    seed: int | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    min_p: float | None = None
    logit_bias: dict[str, float] | None = None
    response_format: dict[str, Any] | None = None
    n: Literal[1] | None = None
    tool_choice: Literal["auto", "none"] | None = None
    """No tool is ever called, which these two allow."""

    @property
    def conversation(self) -> list[Message]:
        return [
            Message(role="system" if each.role == "developer" else each.role, content=each.content)
            for each in self.messages
        ]

    @property
    def other_fields(self) -> Json:
        return self.model_dump(include=_PASSED_ON, exclude_none=True)

    def applied_to(self, settings: Settings) -> Settings:
        chosen = self.model_dump(include=_SETTINGS, exclude_none=True)
        if self.max_completion_tokens:
            chosen["max_tokens"] = self.max_completion_tokens
        return settings.model_copy(update={"model": settings.model.model_copy(update=chosen)})


async def whole(events: AsyncGenerator[ChatEvent]) -> Json:
    text, ended = "", Ended()
    async with aclosing(events):
        async for event in events:
            if isinstance(event, Ended):
                ended = event
            else:
                text = "" if isinstance(event, Restart) else text + event
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": _reason(ended)}
    return _heading("chat.completion") | {"choices": [choice]} | ({"usage": ended.usage} if ended.usage else {})


async def chunks(events: AsyncGenerator[ChatEvent], body: Completion) -> AsyncGenerator[Json]:
    heading, role = _heading("chat.completion.chunk"), {"role": "assistant"}

    def chunk(delta: Json, reason: str | None = None) -> Json:
        return heading | {"choices": [{"index": 0, "delta": role | delta, "finish_reason": reason}]}

    async with aclosing(events):
        async for event in events:
            if isinstance(event, Ended):
                yield chunk({}, _reason(event))
                if event.usage and body.stream_options and body.stream_options.include_usage:
                    yield heading | {"choices": [], "usage": event.usage}
            elif isinstance(event, str) or not role:
                yield chunk({"content": event if isinstance(event, str) else TAKEN_BACK})
                role = {}


def _heading(kind: str) -> Json:
    return {"id": f"chatcmpl-{secrets.token_hex(12)}", "object": kind, "created": int(time.time()), "model": MODEL_ID}


def _reason(ended: Ended) -> str:
    return "length" if ended.cut_short else "stop"
