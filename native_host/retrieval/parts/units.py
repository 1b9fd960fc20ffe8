"""A document's blocks beside the passages that they were cut into, for what works on structure and cites passages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from native_host.retrieval.passages import Passage
from ocr.blocks import Block


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    block: Block
    passages: list[Passage] = field(default_factory=list)
    owned: list[Passage] = field(default_factory=list)
    """Those passages of which this block is the main part; each passage has one owner."""

    def passages_at(self, start: int, end: int) -> list[Passage]:
        """The passages that hold this stretch of the block's text."""
        if len(self.passages) == 1:
            return self.passages[:]
        found, offset = [], 0
        for passage in self.passages:
            for sentence in passage.sentences:
                if sentence.block is self.block:
                    offset = max(self.block.text.find(sentence.text, offset), offset) + len(sentence.text)
            if offset > start:
                found.append(passage)
            if offset >= end:
                break
        return found or self.passages[-1:]


def units_by_document(passages: Sequence[Passage]) -> list[list[Unit]]:
    documents: dict[str, list[Unit]] = {}
    for passage in passages:
        units = documents.setdefault(passage.source, [])
        longest = -1
        for sentence in passage.sentences:
            if not units or units[-1].block is not sentence.block:
                units.append(Unit(sentence.block, [passage]))
            elif units[-1].passages[-1] is not passage:
                units[-1].passages.append(passage)
            if (length := 0 if sentence.block.kind == "heading" else len(sentence.text)) >= longest:
                longest, owner = length, units[-1]
        owner.owned.append(passage)
    return list(documents.values())


def passages_of(units: Iterable[Unit]) -> list[Passage]:
    return list(dict.fromkeys(passage for unit in units for passage in unit.passages))


def chars_of(units: Iterable[Unit]) -> int:
    return sum(len(unit.block.text) for unit in units)
