"""Follows a model's answer as it streams, and marks the end of each sentence that makes a claim."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from native_host.markdown import FORMULA
from native_host.retrieval.overlap import content_terms
from native_host.retrieval.sentences import sentence_ends
from native_host.retrieval.words import letters

# The host numbers citations itself, so a model's own are dropped. "x[1]" and "in [0, 1]" are not citations.
_OWN_CITATION = re.compile(
    r"(?:(?<=[.!?。])|(?<=[a-z]{4})|(?<=\S) +)(?:\[\^?[1-9]\d?(?:\s*[,–-]\s*\d\d?)*\])+(?=\s*[.;|\n]|\s+[A-Z])"
    r"|(?<=\S) \[[1-9]\d?\](?=,|\s+[a-z])"
)
_MAY_CHANGE = re.compile(r"(?:[\s|]|\[\^?[\d,–\s-]*\]?)*$")
_LIST_MARK = re.compile(r"^\s*(?:[-*+•>]|\d+[.)])\s+")
_FENCE = re.compile(r"\s*(?:```|~~~|\$\$\s*$|\\[\[\]]\s*$)")
_ADMITS_GAP = re.compile(
    r"\b(?:page|text|passages?|document|excerpts?|article) (?:\w+ )?(?:does not|doesn't|do not|don't) "
    r"(?:say|mention|state|specify|provide|contain|give)|\bI (?:do not|don't|cannot|can't) (?:know|find)",
    re.IGNORECASE,
)
_SHORTEST_LOOP = 25


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence that needs support. It follows the Text that ends the sentence."""

    text: str


class StatementSplitter:
    def __init__(self) -> None:
        self._pending = ""  # from the start of the current sentence
        self._shown = 0
        self._line = ""  # the finished sentences of the current line
        self._previous_line = ""
        self._fenced = False
        self._said: list[str] = []
        self.looping = False
        """True once the model has begun to repeat itself; nothing more is passed on."""

    def feed(self, delta: str) -> Iterator[Text | Statement]:
        self._pending += delta
        while not self.looping and (end := self._sentence_end()) is not None:
            yield from self._close(end)
        settled = _MAY_CHANGE.sub("", self._pending, count=1)
        so_far = letters(_LIST_MARK.sub("", settled))
        may_be_repeat = not self._fenced and any(said.startswith(so_far) for said in self._said)
        if not self.looping and not may_be_repeat and len(settled) > self._shown:
            yield Text(settled[self._shown :])
            self._shown = len(settled)

    def finish(self, *, cut_short: bool = False) -> Iterator[Text | Statement]:
        # A sentence that was cut off is passed on unchecked: its missing half could reverse it.
        self._fenced |= cut_short and not self._pending.rstrip().endswith((".", "!", "。"))
        yield from self.feed("\n")

    def _sentence_end(self) -> int | None:
        start = len(self._pending) - len(self._pending.lstrip())
        line, newline, rest = self._pending[start:].partition("\n")
        if not self._fenced:
            line = _OWN_CITATION.sub(_unless_in_code, line + newline).removesuffix("\n")
            self._pending = self._pending[:start] + line + newline + rest
        if not self._fenced and not line.startswith("|"):
            for end in sentence_ends(line):
                if not _MAY_CHANGE.fullmatch(line, end):
                    return start + end
        return start + len(line.rstrip()) if newline else None

    def _close(self, end: int) -> Iterator[Text | Statement]:
        sentence, self._pending = self._pending[:end], self._pending[end:]
        shown, self._shown = self._shown, 0
        if "\n" in sentence:
            self._previous_line, self._line = self._line, ""
        self._line += sentence.lstrip("\n")
        if toggles := bool(_FENCE.match(sentence.lstrip("\n"))):
            self._fenced = not self._fenced
        if toggles or self._fenced:
            yield Text(sentence[shown:])
            return
        body = sentence.rstrip("| ") if self._line.startswith("|") else sentence
        claim = _LIST_MARK.sub("", body).strip()
        if (said := letters(claim)) in self._said:
            self.looping = True
            return
        if len(said) >= _SHORTEST_LOOP and not self._line.startswith("|"):
            self._said.append(said)
        yield Text(body[shown:])
        if self._needs_support(claim):
            yield Statement(claim)
        if closing := sentence[max(len(body), shown) :]:
            yield Text(closing)

    def _needs_support(self, claim: str) -> bool:
        is_table_header = self._line.startswith("|") and not self._previous_line.startswith("|")
        is_label = claim.startswith("#") or claim.rstrip("*_").endswith((":", "?")) or is_table_header
        return not (is_label or FORMULA.fullmatch(claim) or _ADMITS_GAP.search(claim)) and bool(content_terms(claim))


def _unless_in_code(match: re.Match[str]) -> str:
    return match[0] if match.string.count("`", 0, match.start()) % 2 else ""
