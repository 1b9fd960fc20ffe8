"""Asks the model for a small decision, as JSON. Every caller has a way to go on without one."""

import json
import re
from collections.abc import Sequence
from contextlib import aclosing
from typing import Any

from native_host.errors import SidelightError
from native_host.llm.messages import Message, Restart
from native_host.llm.model import Model
from native_host.settings import ModelSettings

_LONGEST_DECISION = 80
# Only an object that ends the reply counts: one before that may be a draft in the model's thinking.
_LAST_OBJECT = re.compile(r"(\{[^{}]*\})[\s`]*$")


async def decide(
    model: Model, settings: ModelSettings, messages: Sequence[Message], properties: dict[str, Any]
) -> dict[str, Any]:
    """Empty if the model fails or gives no JSON. Some servers ignore the schema, so the values are still to check."""
    schema = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    brief = settings.model_copy(update={"max_tokens": _LONGEST_DECISION, "temperature": 0.0, "thinking": False})
    try:
        async with aclosing(model.generate(brief, messages, schema=schema)) as events:
            reply = ""
            async for event in events:
                reply = reply + event if isinstance(event, str) else "" if isinstance(event, Restart) else reply
        found = _LAST_OBJECT.search(reply)
        return dict(json.loads(found[1])) if found else {}
    except (SidelightError, ValueError):  # a model that is broken is reported by the answer
        return {}
