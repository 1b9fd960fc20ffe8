"""Keeps a model's thinking out of its answer, on servers that leave the two mixed."""

_OPEN, _CLOSE = "<think>", "</think>"


class ThinkingFilter:
    def __init__(self) -> None:
        self._held = ""
        self._answering = False

    def feed(self, text: str) -> str:
        if self._answering:
            return text
        self._held = (self._held + text).lstrip()
        if self._held.startswith(_OPEN) and _CLOSE in self._held:
            self._held = self._held.partition(_CLOSE)[2].lstrip()
        if _OPEN.startswith(self._held[: len(_OPEN)]):
            return ""
        self._answering = True
        return self._held

    def finish(self) -> str:
        return "" if self._answering or self._held.startswith(_OPEN) else self._held
