"""Finds the passages that hold the text that the user selected."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from native_host.markdown import FORMULA
from native_host.retrieval.index import Index
from native_host.retrieval.passages import Passage, split_passages
from native_host.retrieval.sentences import split_sentences
from native_host.retrieval.words import letters, terms
from ocr.blocks import Block
from ocr.text import escape, one_line

_COMMAND = re.compile(r"\\[A-Za-z]+")


@dataclass(frozen=True, slots=True)
class Selection:
    text: str
    before: str = ""
    """The text just before it, which tells one occurrence of a word from another."""


def selected_passages(index: Index, selection: Selection) -> list[Passage]:
    texts = [letters(" ".join(sentence.text for sentence in passage.sentences)) for passage in index.passages]
    starts = list(accumulate(map(len, texts), initial=0))
    whole, wanted, before = "".join(texts), letters(selection.text), letters(selection.before)
    for context in (before, before[-20:], "") if wanted else ():
        if (found := whole.find(context + wanted)) >= 0:
            start = found + len(context)
            return index.passages[bisect_right(starts, start) - 1 : bisect_right(starts, start + len(wanted) - 1)]
    return _closest(index, selection.text) or _standalone(selection.text, index.documents[0].source)


def with_formulas(selection: Selection, touched: Sequence[Block]) -> Selection:
    """A selection as the PDF blocks that it lies on spell it. One that holds no formula stays as it is."""
    wanted = letters(selection.text)
    if not any(FORMULA.search(block.text) for block in touched):
        return selection
    if any(wanted in letters(prose) for block in touched for prose in FORMULA.sub("\n", block.text).splitlines()):
        return selection
    return Selection(" ".join(_part_selected(block, wanted) for block in touched))


def _part_selected(block: Block, wanted: str) -> str:
    """The sentences of a block where the selected letters lie."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    sentences = split_sentences(block.text) if block.kind == "paragraph" else [block.text]
    spelled = [letters(_COMMAND.sub("", sentence)) for sentence in sentences]
    match = partial_ratio_alignment(wanted, "".join(spelled))
    ends = accumulate(map(len, spelled))
    held = (
        sentence
        for sentence, own, end in zip(sentences, spelled, ends, strict=True)
        if match and min(end, match.dest_end) - max(end - len(own), match.dest_start) > min(len(own), len(wanted)) / 4
    )
    return " ".join(held) or block.text


def _closest(index: Index, text: str) -> list[Passage]:
    """A selection with formulas or footnote marks in it does not match letter for letter."""
    wanted = set(terms(text))
    found: list[Passage] = []
    missing = set(wanted)
    for passage in index.search(dict.fromkeys(wanted, 1.0))[: len(text) // 300 + 2]:
        if held := missing.intersection(terms(passage.text)):
            found.append(passage)
            missing -= held
    return sorted(found, key=lambda passage: passage.position) if len(missing) <= len(wanted) / 4 else []


def _standalone(text: str, source: str) -> list[Passage]:
    """Text that the capture lacks, such as that of a frame out of reach, is evidence by itself."""
    text = one_line(text)
    passages = split_passages([Block("paragraph", text, escape(text))], source)
    return [replace(passage, position=-1) for passage in passages]
