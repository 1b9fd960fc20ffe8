"""Notices a `model.url` that leads back to the service, where a request would wait for itself."""

from urllib.parse import urlsplit

from aiohttp import web

from native_host import settings
from native_host.service.failures import RefusedError
from native_host.web.addresses import is_loopback
from native_host.web.session import USER_AGENT

_LOOP = (
    "model.url points at `sidelight serve` itself. Point it at a model's server, "
    "or go back to the local model with `sidelight config set model.url`."
)


def require_model_elsewhere(model_url: str, own_port: int) -> None:
    if is_loopback(model_url) and urlsplit(model_url).port == own_port:
        raise RefusedError("model_loop", _LOOP)


def refuse_own_client(request: web.Request) -> None:
    """For a way back that the address does not show, such as a tunnel or another name."""
    is_ours = request.path.startswith("/v1/") and request.headers.get("User-Agent") == USER_AGENT
    if is_ours and settings.load().model.url:
        raise RefusedError("model_loop", _LOOP)
