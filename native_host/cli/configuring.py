"""`sidelight config`."""

import sys
from typing import NoReturn

from native_host import settings
from native_host.cli.running import note, report
from native_host.errors import SettingsError, SidelightError
from native_host.jobs.status import model_status
from native_host.llm.files import canonical_name


def show(key: str | None) -> None:
    try:
        if key:
            settings.require_known(key)
        values = settings.load().flat()
    except (SidelightError, OSError) as error:
        _fail(error)
    if key:
        print(_as_typed(values[key]))
        return
    for name, value in values.items():
        print(f"{name} = {'(hidden)' if settings.is_secret(name) and value else _as_typed(value)}")


def change(key: str, value: str | None) -> None:
    try:
        settings.store(key, canonical_name(value) if key == "model.name" and value else value)
        if key in ("model.url", "model.remote_name") and model_status(settings.load().model).state == "remote":
            note("That model is not on this machine: passages from what you read will be sent to it.")
    except (SidelightError, OSError) as error:
        _fail(error)


def _as_typed(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _fail(error: Exception) -> NoReturn:
    report(error)
    sys.exit(2 if isinstance(error, SettingsError) else 1)
