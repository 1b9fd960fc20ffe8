"""Failures as HTTP statuses and JSON."""

from typing import Any

from aiohttp import web

from native_host.errors import SearchBlockedError, SidelightError, as_reported

_CODES_BY_STATUS = {
    400: "bad_request bad_page_range context_too_small",
    401: "bad_token",
    403: "bad_host bad_origin private_address robots_refused search_off",
    404: "no_such_endpoint",
    405: "bad_method",
    413: "too_large",
    415: "bad_content_type unsupported_source",
    422: "no_text bad_pdf password_needed nothing_found",
    502: "fetch_failed render_failed model_server_failed search_failed search_blocked search_misconfigured",
    503: "no_model model_unavailable model_load_failed",
    504: "fetch_timeout",
    508: "model_loop",
}
_STATUSES = {code: status for status, codes in _CODES_BY_STATUS.items() for code in codes.split()}


class RefusedError(SidelightError):
    """A failure that only the service has."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def failure_json(error: Exception) -> dict[str, Any]:
    """`type` is for OpenAI's clients."""
    failure = as_reported(error)
    kind = "invalid_request_error" if _STATUSES.get(failure.code, 500) < 500 else "server_error"
    way_round = {"browser_url": error.browser_url} if isinstance(error, SearchBlockedError) else {}
    return {"error": {"code": failure.code, "message": str(failure), "type": kind}, **way_round}


def failure_response(error: Exception) -> web.Response:
    body = failure_json(error)
    status = _STATUSES.get(body["error"]["code"], 500)
    # OpenAI's clients would repeat a failed search, which only prolongs a block.
    headers = {"X-Should-Retry": "false"} | ({"WWW-Authenticate": "Bearer"} if status == 401 else {})
    return web.json_response(body, status=status, headers=headers)
