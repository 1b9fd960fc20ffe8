"""Answers the settings page and the first-run page."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict

from native_host import paths, settings
from native_host.jobs.configuring import as_stored, notice_for, try_server
from native_host.llm import catalogue, files
from native_host.messaging.rendering import render_answer
from native_host.messaging.settings_form import form
from native_host.messaging.settings_requests import Change, RemoveModel, SettingsRequest, TryServer
from native_host.messaging.views import Reply, progress_reply
from native_host.progress import Progress


async def settings_replies(request: SettingsRequest) -> AsyncGenerator[Reply]:
    yield {"type": "done"} | await _outcome(request)


async def get_named_model(given: str) -> AsyncGenerator[Reply]:
    from native_host.jobs.models import use_model  # the hub client is slow to load
    from native_host.llm.obtain import obtain

    name = files.canonical_name(given.strip())
    async with aclosing(use_model(name) if catalogue.is_for_chat(name) else obtain(name)) as events:
        async for event in events:
            if isinstance(event, Progress):
                yield progress_reply(event)
    yield {"type": "done"}


async def _outcome(request: SettingsRequest) -> Reply:
    match request:
        case Change(type="check_setting", key=key, value=value):
            return {"notice": notice_for(key, settings.checked(key, as_stored(key, value)), settings.load())}
        case Change(key=key, value=value):
            settings.store(key, as_stored(key, value))
        case TryServer(key=key):
            return asdict(await try_server(key, settings.load()))
        case RemoveModel(name=name):
            from native_host.jobs.models import remove_model  # the hub client is slow to load

            remove_model(files.canonical_name(name))
            return {}
    if request.type == "test_model":
        return asdict(await try_server("model.url", now)) if (now := settings.load()).model.url else {}
    if request.type == "list_models":
        return {"models": _models(), "server_is_set": bool(settings.load().model.url)}
    if request.type == "get_sample":
        markdown = paths.SAMPLE.read_text("utf-8")
        return {"markdown": markdown, "html": render_answer(markdown).replace("<br />", "")}
    return {"groups": form(settings.load()), "file": str(paths.settings_file())}


def _models() -> list[Reply]:
    chosen, known = settings.load().model.name, {model.name: model for model in catalogue.NAMED}
    return [
        {
            "name": name,
            "use": known[name].use if name in known else "",
            "download_bytes": known[name].download_gb * 1e9 if name in known else 0,
            "stored_bytes": files.stored_bytes(name),
            "for_chat": catalogue.is_for_chat(name),
            "ready": bool(files.find(name)),
            "chosen": name == chosen,
        }
        for name in dict.fromkeys([*known, *files.downloaded(), chosen])
        if name
    ]
