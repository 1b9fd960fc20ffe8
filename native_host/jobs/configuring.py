"""What surrounds a change of settings: names made whole, warnings, and trying out a server."""

from dataclasses import dataclass
from typing import Any

from native_host.errors import SearchError, SettingsError
from native_host.jobs.status import model_status
from native_host.llm.files import canonical_name
from native_host.llm.messages import Endpoint
from native_host.settings import Settings
from native_host.web.addresses import is_loopback

WATCHED = ("model.url", "model.remote_name", "ocr.vision_url")
"""The settings that can have a notice."""
TESTED = ("model.url", "ocr.vision_url", "search.searxng_url")


@dataclass(frozen=True, slots=True)
class Trial:
    message: str
    models: tuple[str, ...] = ()
    models_key: str = ""
    """The setting that takes one of the models."""


def as_stored(key: str, value: str | None) -> str | None:
    return canonical_name(value) if key == "model.name" and value else value


def notice_for(key: str, value: Any, now: Settings) -> str:
    """What the user must know if this value sends what they read elsewhere."""
    if key in ("model.url", "model.remote_name"):
        model = now.model.model_copy(update={key.removeprefix("model."): value})
        if model_status(model).state == "remote":
            return "That model is not on this machine: passages from what you read will be sent to it."
    if key == "ocr.vision_url" and value and not is_loopback(value):
        return "That server is not on this machine: pictures of the pages that you read will be sent to it."
    return ""


async def try_server(key: str, now: Settings) -> Trial:
    """A fault is raised, with its remedy."""
    if key not in TESTED:
        raise SettingsError(f"{key} is not the address of a server that can be tested.")
    if not (url := now.flat()[key]):
        raise SettingsError("Enter an address first.")
    if key == "search.searxng_url":
        return await _try_searxng(now)
    from native_host.llm.served_models import list_models  # aiohttp is slow to load

    prefix, values = key.removesuffix("url"), now.flat()
    names = await list_models(Endpoint(url, values[f"{prefix}api_key"], setting=prefix))
    if not names:
        raise SettingsError("The server answers, but lists no model. Load one there.")
    wanted = values[f"{prefix}remote_name"]
    lack = f", but does not list {wanted}" if wanted and wanted not in names else ""
    return Trial(f"The server answers{lack}. Choose one of its models:", tuple(names), f"{prefix}remote_name")


async def _try_searxng(now: Settings) -> Trial:
    from native_host.web.search import searxng
    from native_host.web.search.hits import Query

    try:
        hits = await searxng.search(Query("tides"), now)
    except TimeoutError as error:
        raise SearchError("SearXNG did not answer in time.") from error
    return Trial(f"SearXNG answers. Results of a search for “tides”: {len(hits)}.")
