"""Who may call: a program on this machine that has the token, and no web page."""

import hmac
import re
import secrets
from pathlib import Path

from aiohttp import web
from filelock import FileLock

from native_host import paths
from native_host.service.failures import RefusedError

_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?", re.IGNORECASE)


def token_file() -> Path:
    return paths.home() / "service-token"


def stored_token() -> str:
    """Made on first use."""
    file = token_file()
    paths.make_home()
    with FileLock(file.with_suffix(".lock")):
        if not file.exists() or not file.read_bytes().strip():
            paths.write_private(file, secrets.token_urlsafe(32) + "\n")
        file.chmod(0o600)
        return file.read_text("utf-8-sig").strip()


def require_program(request: web.Request) -> None:
    # A page whose name has been made to resolve to this machine still sends that name.
    if not _OWN_HOST.fullmatch(request.headers.get("Host", "")):
        raise RefusedError("bad_host", "Call the service as 127.0.0.1 or localhost.")
    if "Origin" in request.headers:
        raise RefusedError("bad_origin", "Web pages may not call the service, and this request has an Origin header.")


def require_token(request: web.Request, token: str) -> None:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(errors="replace"), token.encode()):
        raise RefusedError("bad_token", "Send `Authorization: Bearer TOKEN`. `sidelight serve --token` prints it.")
