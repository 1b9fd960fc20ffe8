"""The passages of one or more documents, ranked against a query by BM25."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from native_host.document import Document
from native_host.retrieval.parts.outline import reference_positions
from native_host.retrieval.passages import Passage, Sentence, split_passages
from native_host.retrieval.words import terms

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.6
_ASIDE_WEIGHT = 0.7
_NEIGHBOUR_WEIGHT = 0.1
_SHORTEST_PROSE = 80
_PASSAGES_SEARCHED_FOR_LEAD = 12
_PAGE_ENTRY = re.compile(r"… +\d")
_ENTRIES_OF_A_LISTING = 3


class Index:
    def __init__(self, *documents: Document) -> None:
        self.documents = documents
        self.titles = {document.source: document.title for document in documents}
        self.title = "; ".join(self.titles.values())
        self.passages: list[Passage] = []
        for document in documents:
            self.passages += split_passages(document.blocks, document.source, first_position=len(self.passages))
        self.main_passages = [passage for passage in self.passages if passage.main] or self.passages
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._lengths: list[int] = []
        for passage in self.passages:
            counts = Counter(term for sentence in passage.sentences for term in sentence.terms)
            counts.update(terms(f"{passage.heading} {passage.table_header}"))
            self._lengths.append(counts.total())
            for term, count in counts.items():
                self._counts[term][passage.position] = count
        self._mean_length = max(sum(self._lengths) / max(len(self._lengths), 1), 1)

    @cached_property
    def lead(self) -> list[Passage]:
        """The first passages of prose, past any title block or box of facts."""
        first = self.main_passages[:_PASSAGES_SEARCHED_FOR_LEAD]
        return [passage for passage in first if any(map(_is_prose, passage.sentences))] or first

    @cached_property
    def _listings(self) -> frozenset[int]:
        """Where a bibliography, a table of contents or an index is."""
        entries = (each for each in self.passages if len(_PAGE_ENTRY.findall(each.own_text)) >= _ENTRIES_OF_A_LISTING)
        return reference_positions(self.passages) | {each.position for each in entries}

    def is_aside(self, passage: Passage) -> bool:
        return not passage.main or passage.position in self._listings

    def sourced(self, passages: Iterable[Passage]) -> list[Passage]:
        """Labelled with their document's title and date, if there are several documents."""
        if len(self.titles) < 2:
            return list(passages)
        labels = {each.source: f"{each.title[:60]}, {each.published}".removesuffix(", ") for each in self.documents}
        return [replace(each, label=f"[{labels[each.source]}]") for each in passages]

    def labelled(self, passages: Iterable[Passage]) -> list[Passage]:
        """Also with their heading, for passages that are shown out of their order."""
        return [
            replace(each, label=f"{each.label} {each.heading[:80]}".strip())
            if each.lacks_heading and each.heading not in self.titles.get(each.source, "")
            else each
            for each in self.sourced(passages)
        ]

    def holds(self, term: str) -> bool:
        return term in self._counts

    def rarity(self, term: str) -> float:
        holders = len(self._counts.get(term, ()))
        return math.log(1 + (len(self.passages) - holders + 0.5) / (holders + 0.5))

    def search(self, query: Mapping[str, float]) -> list[Passage]:
        """The passages that hold any of the weighted terms, best first."""
        scores: dict[int, float] = defaultdict(float)
        for term, weight in query.items():
            worth = weight * self.rarity(term)
            for position, count in self._counts.get(term, {}).items():
                length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * self._lengths[position] / self._mean_length
                scores[position] += worth * count / (count + _SATURATION * length)

        def rank(passage: Passage) -> tuple[float, int]:
            place = passage.position
            score = scores[place] + _NEIGHBOUR_WEIGHT * max(scores.get(place - 1, 0), scores.get(place + 1, 0))
            return -score * (_ASIDE_WEIGHT if self.is_aside(passage) else 1), place

        return sorted((self.passages[position] for position in scores), key=rank)


def _is_prose(sentence: Sentence) -> bool:
    text = sentence.text
    is_long = len(text.encode()) > _SHORTEST_PROSE  # in bytes, as Chinese says as much in fewer characters
    return sentence.block.kind == "paragraph" and is_long and text.rstrip("\"'”’)").endswith((".", "。", "।"))
