"""Follows a model's answer as it streams, and marks the end of each sentence that makes a claim."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from native_host.markdown import FORMULA
from native_host.retrieval.citing.overlap import content_terms
from native_host.retrieval.citing.refusals import only_admits_gap
from native_host.retrieval.sentences import sentence_ends
from native_host.retrieval.words import letters, terms

# The host numbers citations itself, so a model's own are dropped.
_OWN_CITATION = re.compile(
    r"(?<=\S) *(?:\[\^?[1-9]\d?(?:\s*[,–-]\s*\d\d?)*\])+(?=\s*[.;|\n]|\s+[A-Z])|(?<=\S) \[[1-9]\d?\](?=,|\s+[a-z])"
)
_MAY_CHANGE = re.compile(r"(?:[\s|]|\[\^?[\d,–\s-]*\]?)*$")
_LIST_MARK = re.compile(r"^\s*(?:[-*+•>]|\d+[.)])\s+")
_SHORTEST_LOOP = 25
_REPEATS_IN_A_LOOP = 3


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence that needs support. It follows the Text that ends the sentence."""

    text: str


class StatementSplitter:
    def __init__(self, evidence: str) -> None:
        self._evidence = evidence
        self._pending = ""  # from the start of the current sentence
        self._shown = 0
        self._line = ""  # the finished sentences of the current line
        self._previous_line = ""
        self._fenced = False
        self._said: Counter[str] = Counter()
        self.looping = False
        """True once the model has begun to repeat itself; nothing more is passed on."""

    def feed(self, delta: str) -> Iterator[Text | Statement]:
        self._pending += delta
        while not self.looping and (end := self._sentence_end()) is not None:
            yield from self._close(end)
        settled = _MAY_CHANGE.sub("", self._pending, count=1)
        if not self.looping and len(settled) > self._shown:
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
            line = _OWN_CITATION.sub(self._unless_meant, line + newline).removesuffix("\n")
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
        if toggles := _opens_or_closes_block(_LIST_MARK.sub("", sentence).strip()):
            self._fenced = not self._fenced
        if toggles or self._fenced:
            yield Text(sentence[shown:])
            return
        body = sentence.rstrip("| ") if self._line.startswith("|") else sentence
        claim = _LIST_MARK.sub("", body).strip()
        self._note_repeats(claim)
        yield Text(body[shown:])
        if self._needs_support(claim):
            yield Statement(claim)
        if closing := sentence[max(len(body), shown) :]:
            yield Text(closing)

    def _note_repeats(self, claim: str) -> None:
        if _is_label(claim):  # the same point may well stand under several headings
            self._said.clear()
        elif len(said := letters(claim)) >= _SHORTEST_LOOP:
            self._said[said] += 1
            self.looping = self._said[said] >= _REPEATS_IN_A_LOOP

    def _needs_support(self, claim: str) -> bool:
        is_table_header = self._line.startswith("|") and not self._previous_line.startswith("|")
        exempt = _is_label(claim) or is_table_header or only_admits_gap(claim) or FORMULA.fullmatch(claim)
        return not exempt and bool(content_terms(claim))

    def _unless_meant(self, match: re.Match[str]) -> str:
        """Keeps brackets that are code ("x = a[1]"), a value ("is [1, 2]") or quoted from the evidence."""
        before = match.string[: match.start()]
        word = re.split(r"\W", before)[-1]
        is_code = before.count("`") % 2 or "=" in before
        is_value = word and (len(word) == 1 or not terms(word)) and not word.isdigit()
        is_quoted = match[0].startswith("[") and word and word + match[0] in self._evidence
        return match[0] if is_code or is_value or is_quoted else ""


def _is_label(claim: str) -> bool:
    return (
        claim.startswith("#") or claim.rstrip("*_").endswith((":", "?")) or bool(re.fullmatch(r"\*\*[^*.]+\*\*", claim))
    )


def _opens_or_closes_block(line: str) -> bool:
    """A code fence, or one end of a displayed formula."""
    is_fence = line.startswith(("```", "~~~")) and "```" not in line.lstrip("`")
    return is_fence or line.count("$$") % 2 == 1 or line.count("\\[") != line.count("\\]")
