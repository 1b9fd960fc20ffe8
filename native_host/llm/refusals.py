"""Tells from a model server's error what went wrong. Each server has its own status and wording for a fault."""

import json
import re

from native_host.errors import ModelServerError, ServerContextError, SidelightError
from native_host.llm.messages import Endpoint
from ocr.text import one_line

STOPPED = "The model server stopped in the middle of its answer. Try again."
_TOO_LONG = re.compile(r"context[ _](?:size|length|window)|max(?:imum)?[ _]model[ _]len|prompt is too long", re.I)
_NO_SYSTEM_ROLE = re.compile(r"system role|roles (?:are supported|must alternate)", re.I)
_LONGEST_REASON = 300
_SHORTEST_KEY = 8  # a shorter one is a placeholder, and may be part of a word


class LoadingError(ModelServerError):
    """The server will answer once its model has loaded."""


class SystemRoleError(ModelServerError):
    """The model's chat template may have no place for a system message."""


class RejectedError(ModelServerError):
    """The server did not accept the request's fields."""


def refusal(endpoint: Endpoint, status: int, body: str) -> SidelightError:
    """The status is 200 for an error that comes in place of the answer, or in the middle of it."""
    reason, prefix = _reason(body), endpoint.setting
    if len(endpoint.key) >= _SHORTEST_KEY:  # some servers repeat the request's headers
        reason = reason.replace(endpoint.key, "(the key)")
    quoted = f"{reason[:_LONGEST_REASON].rstrip('.') or 'it gave no reason'}."
    message = f"The model server {'failed' if status == 200 else f'answered HTTP {status}'}: {quoted}"
    set_key = f"`sidelight config set {prefix}api_key -` and type it"
    if status == 401:
        return ModelServerError(f"{endpoint.url} wants another key. Run {set_key}.")
    if status == 403:
        return ModelServerError(f"{message} If it wants another key, run {set_key}.")
    if status == 404 or "unexpected endpoint" in reason.lower():
        return ModelServerError(f"{message} Check {prefix}url and {prefix}remote_name.")
    if status == 503 and "loading" in reason.lower():
        return LoadingError(f"{message} Try again when it has loaded.")
    if status in (429, 503):
        return ModelServerError(f"{message} Try again later.")
    if _TOO_LONG.search(reason) and prefix == "model.":
        return ServerContextError(
            f"The prompt is too long for the server: {quoted} Set model.context_size to match it."
        )
    if _NO_SYSTEM_ROLE.search(reason):
        return SystemRoleError(message)
    return RejectedError(message) if status in (400, 422) else ModelServerError(message)


def _reason(body: str) -> str:
    try:
        reply = json.loads(body)
        error = reply.get("error") or reply.get("detail") or reply
        body = error if isinstance(error, str) else str(error["message"])
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    return one_line(body)
