"""Cuts a document into the short runs of sentences that are ranked, shown to the model and cited."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from native_host.retrieval.sentences import split_sentences
from native_host.retrieval.words import terms
from ocr.blocks import Block

_PASSAGE_CHARS = 420
_LONGEST_SENTENCE = 600
_REFERENCE_HEADING = re.compile(r"[\d. ]*(?:references|bibliography|works cited|external links|see also)", re.I)


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    """A sentence of prose, a row of a table or a line of code."""

    text: str
    terms: tuple[str, ...]
    block: Block

    @classmethod
    def of(cls, text: str, block: Block) -> "Sentence":
        return cls(text, tuple(terms(text)), block)


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    source: str
    position: int
    sentences: tuple[Sentence, ...]
    heading: str = ""
    table_header: str = ""
    """The first row of the table that this passage continues."""

    @property
    def main(self) -> bool:
        return self.sentences[0].block.main

    @property
    def page(self) -> int | None:
        return self.sentences[0].block.page

    @property
    def is_reference_list(self) -> bool:
        return bool(_REFERENCE_HEADING.fullmatch(self.heading))

    @property
    def length(self) -> int:
        return sum(len(sentence.text) for sentence in self.sentences)

    @property
    def text(self) -> str:
        parts = [self.table_header] if self.table_header else []
        previous = None
        for sentence in self.sentences:
            flows_on = sentence.block is previous and previous.kind not in ("table", "code")
            parts += [" " if flows_on else "\n", sentence.text]
            previous = sentence.block
        return "".join(parts).strip("\n")


def split_passages(blocks: Sequence[Block], source: str, first_position: int = 0) -> list[Passage]:
    passages: list[Passage] = []
    current: list[Sentence] = []
    heading = header = ""
    size = 0
    for block in blocks:
        for nth, text in enumerate(_pieces(block)):
            if current and _breaks_before(block, current[-1].block, size, len(text)):
                passages.append(Passage(source, first_position + len(passages), tuple(current), heading, header))
                current, size = [], 0
                header = block.text.partition("\n")[0][:200] if block.kind == "table" and nth else ""
            if block.kind == "heading":
                heading = block.text
            current.append(Sentence.of(text, block))
            size += len(text)
    if current:
        passages.append(Passage(source, first_position + len(passages), tuple(current), heading, header))
    return passages


def _breaks_before(block: Block, previous: Block, size: int, added: int) -> bool:
    if (block.main, block.page) != (previous.main, previous.page):
        return True
    if previous.kind == "heading" and size < _PASSAGE_CHARS:
        return False
    new_topic = block is not previous and (block.kind == "heading" or size > _PASSAGE_CHARS * 0.6)
    return new_topic or size + added > _PASSAGE_CHARS


def _pieces(block: Block) -> Iterator[str]:
    is_prose = block.kind in ("paragraph", "list", "caption", "footnote")
    for piece in split_sentences(block.text) if is_prose else block.text.splitlines():
        if len(piece) > _LONGEST_SENTENCE and block.kind != "formula":
            yield from textwrap.wrap(piece, _PASSAGE_CHARS, break_on_hyphens=False)
        elif piece.strip():
            yield piece
