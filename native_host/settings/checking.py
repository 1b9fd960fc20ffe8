"""Checks names and values against the schema, and says what is wrong with them."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from native_host.errors import SettingsError
from native_host.settings.schema import Settings


def require_known(key: str) -> None:
    if key not in Settings().flat():
        raise SettingsError(f"There is no setting named {key}.{_guess(key)} `sidelight config get` lists them.")


def checked(key: str, value: str | None) -> Any:
    """What the setting would be. None stands for its default."""
    require_known(key)
    section, name = key.split(".")
    try:
        return Settings.model_validate({} if value is None else {section: {name: value}}).flat()[key]
    except ValidationError as error:
        raise SettingsError(f"Cannot use {key}: {next(faults(error))[1]}") from error


def faults(error: ValidationError) -> Iterator[tuple[str, str]]:
    """Each wrong key, and why."""
    for fault in error.errors():
        key, depth = ".".join(map(str, fault["loc"][:2])), len(fault["loc"])
        if fault["type"] == "extra_forbidden" and depth <= 2:
            is_heading = depth == 1 and isinstance(fault["input"], dict)
            yield key, f"there is no such {'heading' if is_heading else 'setting'}.{_guess(key, heading=is_heading)}"
        elif depth == 1:
            yield key, f"it must be a heading, [{key}]."
        else:
            yield key, f"{fault['msg'].removeprefix('Value error, ')}."


def _guess(key: str, *, heading: bool = False) -> str:
    known = list(Settings.model_fields if heading else Settings().flat())
    name = key.lower().rpartition(".")[2]
    misplaced = [each for each in known if each.endswith(f".{name}")]
    close = get_close_matches(key.lower(), misplaced or known, 1, 0 if misplaced else 0.7)
    return f" Did you mean {close[0]}?" if close else ""
