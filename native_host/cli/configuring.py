"""`sidelight config`."""

import getpass
import json
import sys
from typing import NoReturn

from native_host import settings
from native_host.cli.running import note, report
from native_host.errors import SettingsError, SidelightError
from native_host.jobs.configuring import WATCHED, as_stored, notice_for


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
        print(f"{name} = {'(hidden)' if settings.is_secret(name, value) and value else _as_typed(value)}")


def change(key: str, value: str | None) -> None:
    if value == "-":  # so that a key shows neither in `ps` nor in the shell's history
        value = getpass.getpass(f"{key}: ") if sys.stdin.isatty() else sys.stdin.read().strip()
    try:
        settings.store(key, as_stored(key, value))
    except (SidelightError, OSError) as error:
        _fail(error)
    try:
        now = settings.load()
    except SettingsError as error:
        note(f"That is saved, but a fault is left. {error}")
        now = settings.Settings()
    if key in WATCHED and (notice := notice_for(key, settings.checked(key, value), now)):
        note(notice)


def _as_typed(value: object) -> str:
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        return json.dumps(value, ensure_ascii=False)
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _fail(error: Exception) -> NoReturn:
    report(error)
    sys.exit(2 if isinstance(error, SettingsError) else 1)
