"""What goes to a model server and what comes back."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    key: str = field(default="", repr=False)
    owned: bool = False
    """True for a server that Sidelight started."""


@dataclass(frozen=True, slots=True)
class CutShort:
    """The reply reached `model.max_tokens`."""
