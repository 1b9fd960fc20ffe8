"""Turns replies into a list of points, each of them checked before it is shown."""

import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from dataclasses import replace

from native_host.jobs.events import Claim, CutShort, Draft, NotFound, Restart, Step, Text
from native_host.markdown import FORMULA
from native_host.retrieval.citing.support import Citation
from native_host.retrieval.passages import Sentence
from native_host.retrieval.words import letters
from ocr.text import escape_inline, escape_line_start


class Points:
    def __init__(self, bullet: str = "- ") -> None:
        self._bullet = bullet
        self._said: set[str] = set()
        self.shown: list[Claim] = []

    def add(self, claim: Claim) -> Iterator[Step]:
        if letters(claim.text) not in self._said:
            self._said.add(letters(claim.text))
            yield Text(("\n" if self.shown else "") + self._bullet + claim.text)
            yield claim
            self.shown.append(claim)

    def quote(self, n: int, sentence: Sentence) -> Iterator[Step]:
        yield from self.add(Claim(as_markdown(sentence), (Citation(n, sentence),)))


def as_markdown(sentence: Sentence) -> str:
    """A source's words, safe to put in an answer, with their formulas left as they are."""
    text, markdown, position = sentence.text, "", 0
    for formula in () if sentence.block.kind == "code" else FORMULA.finditer(text):
        markdown += escape_inline(text[position : formula.start()]) + formula[0]
        position = formula.end()
    return escape_line_start(markdown + escape_inline(text[position:]))


async def claims_of(steps: AsyncGenerator[Step]) -> AsyncGenerator[Step]:
    """A reply's claims without its text, which is passed on only as a draft until each sentence has been checked."""
    draft = ""
    async with aclosing(steps):
        async for step in steps:
            if isinstance(step, Text):
                draft += step.text
                yield Draft(draft.strip())
            elif isinstance(step, Claim):
                draft = ""
                yield replace(step, text=re.sub(r"\s+", " ", step.text))
            elif not isinstance(step, CutShort | NotFound | Restart):  # an unfinished sentence is never a claim
                yield step
    yield Draft("")
