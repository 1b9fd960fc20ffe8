"""The requests of the settings page and the first-run page."""

from typing import Literal

from pydantic import BaseModel


class Describe(BaseModel):
    type: Literal["get_settings", "list_models", "get_sample", "test_model"]


class Change(BaseModel):
    type: Literal["check_setting", "set_setting"]
    key: str
    value: str | None
    """As `sidelight config set` takes it. None is the default."""


class TryServer(BaseModel):
    type: Literal["test_setting"]
    key: str


class RemoveModel(BaseModel):
    type: Literal["remove_model"]
    name: str


SettingsRequest = Describe | Change | TryServer | RemoveModel
