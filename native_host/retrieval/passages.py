"""Cuts a document into the short runs of sentences that are ranked, shown to the model and cited."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from native_host.retrieval.sentences import split_sentences
from native_host.retrieval.words import terms
from ocr.blocks import Block

_PASSAGE_CHARS = 420
_LONGEST_SENTENCE, _LONGEST_FORMULA = 600, 2000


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
    label: str = ""
    """Tells the model where the passage is from."""

    @property
    def main(self) -> bool:
        return self.sentences[0].block.main

    @property
    def page(self) -> int | None:
        return self.sentences[0].block.page

    @property
    def length(self) -> int:
        return sum(len(sentence.text) for sentence in self.sentences)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.label, self.table_header, self.own_text]))

    @property
    def lacks_heading(self) -> bool:
        return bool(self.heading) and not any(sentence.block.kind == "heading" for sentence in self.sentences)

    @property
    def with_heading(self) -> str:
        return f"{self.heading}\n{self.text}" if self.lacks_heading else self.text

    @property
    def own_text(self) -> str:
        parts = []
        previous = None
        for sentence in self.sentences:
            flows_on = sentence.block is previous and previous.kind not in ("table", "code")
            parts += [" " if flows_on else "\n", sentence.text]
            previous = sentence.block
        return "".join(parts).strip("\n")

    def part(self, start: int, end: int) -> "Passage":
        sentences = self.sentences[start:end]
        header = _header_above(sentences[0].block, sentences[0].text) if start else self.table_header
        return replace(self, sentences=sentences, table_header=header)


def split_passages(blocks: Sequence[Block], source: str, first_position: int = 0) -> list[Passage]:
    passages: list[Passage] = []
    current: list[Sentence] = []
    heading = header = ""
    size = 0
    for block in blocks:
        for text in _pieces(block):
            if current and _breaks_before(block, current[-1].block, size, len(text)):
                passages.append(Passage(source, first_position + len(passages), tuple(current), heading, header))
                current, size = [], 0
                header = _header_above(block, text)
            if block.kind == "heading":
                heading = block.text
            current.append(Sentence.of(text, block))
            size += len(text)
    if current:
        passages.append(Passage(source, first_position + len(passages), tuple(current), heading, header))
    return passages


def _header_above(block: Block, row: str) -> str:
    return block.text.partition("\n")[0][:200] if block.kind == "table" and not block.text.startswith(row) else ""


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
        if len(piece) > (_LONGEST_FORMULA if block.kind == "formula" else _LONGEST_SENTENCE):
            yield from textwrap.wrap(piece, _PASSAGE_CHARS, break_on_hyphens=False)
        elif piece.strip():
            yield piece
