"""What goes to a model server and what comes back."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from native_host.progress import Progress

Role = Literal["system", "user", "assistant"]


class Message(TypedDict):
    role: Role
    content: str


class PictureMessage(TypedDict):
    role: Literal["user"]
    content: list[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    key: str = field(default="", repr=False)
    owned: bool = False
    """True for a server that Sidelight started."""
    setting: str = "model."
    """How the names of the settings that point here begin, for messages."""


def names_cloud_model(name: str) -> bool:
    """Ollama passes what these are asked on to its own servers."""
    return "cloud" in name.lower()


@dataclass(frozen=True, slots=True)
class Exchange:
    """What passes between another program and the server, beside the text."""

    fields: dict[str, Any] = field(default_factory=dict)
    """Added to the request."""
    usage: dict[str, Any] = field(default_factory=dict)
    """Filled in with the server's token counts, if it gives them."""


@dataclass(frozen=True, slots=True)
class CutShort:
    """The reply reached `model.max_tokens`."""


@dataclass(frozen=True, slots=True)
class Restart:
    """The text so far was the model's thinking, and is to be taken back."""


Reply = Progress | str | CutShort | Restart
