"""The passages of one or more documents, ranked against a query by BM25."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

from native_host.document import Document
from native_host.retrieval.passages import Passage, split_passages
from native_host.retrieval.words import terms

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.6
_OUTSIDE_MAIN_WEIGHT = 0.7


class Index:
    def __init__(self, *documents: Document) -> None:
        self.documents = documents
        self.title = "; ".join(document.title for document in documents)
        self.passages: list[Passage] = []
        for document in documents:
            self.passages += split_passages(document.blocks, document.source, first_position=len(self.passages))
        self.main_passages = [passage for passage in self.passages if passage.main] or self.passages
        self.chars = sum(passage.length for passage in self.passages)
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._lengths: list[int] = []
        for passage in self.passages:
            counts = Counter(term for sentence in passage.sentences for term in sentence.terms)
            counts.update(terms(f"{passage.heading} {passage.table_header}"))
            self._lengths.append(counts.total())
            for term, count in counts.items():
                self._counts[term][passage.position] = count
        self._mean_length = max(sum(self._lengths) / max(len(self._lengths), 1), 1)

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
            central = passage.main and not passage.is_reference_list
            return -scores[passage.position] * (1 if central else _OUTSIDE_MAIN_WEIGHT), passage.position

        return sorted((self.passages[position] for position in scores), key=rank)
