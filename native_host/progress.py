"""The one event that parts, as well as jobs, can report."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Progress:
    stage: Literal["reading", "ranking", "waiting", "loading", "prompt", "thinking", "downloading", "converting"]
    message: str
    fraction: float | None = None
    seconds_left: float | None = None
