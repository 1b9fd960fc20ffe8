"""Keeps a model's thinking out of its answer, on servers that leave the two mixed."""

from collections.abc import Iterator

from native_host.llm.messages import Restart

_OPEN, _CLOSE = "<think>", "</think>"


class ThinkingFilter:
    def __init__(self) -> None:
        self._held = ""
        self._answering = self._has_thought = False

    @property
    def is_thinking(self) -> bool:
        return self._held.startswith(_OPEN)

    def feed(self, text: str) -> Iterator[str | Restart]:
        self._held += text
        # Some templates write the opening tag themselves, so thinking is known only by its end.
        if not self._has_thought and _CLOSE in self._held:
            if self._answering:
                yield Restart()
            self._held, self._answering, self._has_thought = self._held.partition(_CLOSE)[2], False, True
        if not self._answering:
            self._held = self._held.lstrip()
            if _OPEN.startswith(self._held[: len(_OPEN)]):
                return
            self._answering = True
        start = self._held.rfind("<")
        may_be_tag = start >= 0 and _CLOSE.startswith(self._held[start:]) and not self._has_thought
        ready, self._held = (self._held[:start], self._held[start:]) if may_be_tag else (self._held, "")
        if ready:
            yield ready

    def finish(self) -> str:
        return "" if self.is_thinking else self._held
