"""The schema of settings, as the form that the settings page draws."""

import json
from typing import Any

from native_host import settings
from native_host.jobs.configuring import TESTED, notice_for
from native_host.messaging.settings_layout import GROUPS, Group
from native_host.settings import Settings

_KINDS = {"boolean": "switch", "integer": "number", "number": "number", "array": "lines"}


def form(now: Settings) -> list[dict[str, Any]]:
    schema, values, defaults = Settings.model_json_schema(), now.flat(), Settings().flat()
    shapes = {
        f"{section}.{name}": shape
        for section, place in schema["properties"].items()
        for name, shape in schema["$defs"][place["$ref"].rpartition("/")[2]]["properties"].items()
    }

    def fields(labels: dict[str, str]) -> list[dict[str, Any]]:
        return [
            {"key": key, "label": label, "notice": notice_for(key, values[key], now)}
            | _control(key, shapes[key], values[key], defaults[key])
            for key, label in labels.items()
        ]

    return [
        {"id": name, "title": group.title, "fields": fields(group.common), "rare": fields(group.rare)}
        for name, group in _groups(shapes).items()
    ]


def _groups(shapes: dict[str, Any]) -> dict[str, Group]:
    groups = dict(GROUPS)
    placed = {key for group in groups.values() for key in group.common | group.rare}
    for key, shape in shapes.items():
        if key not in placed:
            section, name = key.split(".")
            group = groups.get(section, Group(section.capitalize()))
            label = shape.get("title", name).capitalize()
            groups[section] = Group(group.title, group.common | {key: label}, group.rare)
    return groups


def _control(key: str, shape: dict[str, Any], value: object, default: object) -> dict[str, Any]:
    kind = "choice" if "enum" in shape else _KINDS.get(shape.get("type", ""), "text")
    secret = settings.is_secret(key, value)
    is_prompts = key == "prompts.own"
    return {
        "kind": "prompts" if is_prompts else kind,
        "help": shape.get("description", ""),
        "choices": shape.get("enum", []),
        "secret": secret,
        "value": "" if secret else json.dumps(value) if is_prompts else _as_typed(value),
        "changed": value != default,
        "testable": key in TESTED,
    }


def _as_typed(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
