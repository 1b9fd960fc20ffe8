"""Chooses what matters from every section of a document."""

import sys
from collections.abc import Sequence
from functools import partial

from native_host.retrieval.index import Index
from native_host.retrieval.key_sentences import best_sentences
from native_host.retrieval.pack import Budget, Pack, in_order
from native_host.retrieval.parts.outline import Section, sections
from native_host.retrieval.passages import Passage
from native_host.retrieval.shares import fair_shares

TYPICAL_SENTENCE = 160
_FEWEST_PARTS = 5
_LONGEST_UNDIVIDED = 2500
_SHORTEST_UNTITLED = 300


def summary_parts(index: Index, most: int) -> list[Section]:
    """The top-level sections, with short ones joined if there are too many, and long ones halved if too few."""
    found = [each for each in sections(index) if any(_says_something(passage) for passage in each.passages)]
    # What stands before the first heading is often only a title and its authors.
    shown = {_source(each) for each in found if _stands_alone(each)}
    parts = [each for each in found if _stands_alone(each) or _source(each) not in shown]
    costs = list(map(_cost_of_joining, parts, parts[1:]))
    while len(parts) > most:
        at = costs.index(min(costs))
        first, second = parts[at : at + 2]
        parts[at : at + 2] = [
            Section("; ".join(filter(None, [first.title, second.title])), first.passages + second.passages)
        ]
        near = parts[max(at - 1, 0) : at + 2]
        costs[max(at - 1, 0) : at + 2] = map(_cost_of_joining, near, near[1:])
    while 0 < len(parts) < min(_FEWEST_PARTS, most):
        at = max(range(len(parts)), key=lambda place: _length(parts[place]))
        if _length(longest := parts[at]) <= _LONGEST_UNDIVIDED or not (half := len(longest.passages) // 2):
            break
        parts[at : at + 1] = [Section(longest.title, longest.passages[:half]), Section("", longest.passages[half:])]
    return parts or [Section("", tuple(index.main_passages))]


def summary_pack(index: Index, budget: Budget, most_sentences: int = sys.maxsize) -> Pack:
    """The body whole if it fits. Otherwise a key sentence of each part, and more of the long ones."""
    body = index.sourced([passage for each in sections(index) for passage in each.passages] or index.main_passages)
    if sum(len(passage.sentences) for passage in body) <= most_sentences and budget.holds(body):
        return Pack.of(index, body)
    if len(index.titles) > 1:
        most = max(most_sentences // len(index.titles), 1)
        return Pack.of(index, in_order(fair_shares(index, budget, partial(_gist, index, body, most))))
    count = min(max(budget.chars // TYPICAL_SENTENCE, 1), most_sentences)
    while True:
        chosen = index.sourced(best_sentences(index, _shares(summary_parts(index, count), count)))
        if count == 1 or budget.holds(chosen):
            return Pack.of(index, budget.filled(chosen))
        count = int(count * 0.9)


def sentences_by_part(index: Index, parts: Sequence[Section], budget: Budget, most: int) -> list[list[Passage]]:
    """For a call on each part: up to `most` key sentences of it, within the budget."""
    chosen = best_sentences(index, [(part.passages, most) for part in parts])
    places = [{passage.position for passage in part.passages} for part in parts]
    return [budget.filled(each for each in chosen if each.position in own) for own in places]


def _gist(index: Index, body: Sequence[Passage], most: int, own: Sequence[Passage], share: Budget) -> list[Passage]:
    """One source's part of a summary of several."""
    own = [each for each in body if each.source == own[0].source] or index.sourced(own)
    if sum(len(each.sentences) for each in own) <= most and share.holds(own):
        return list(own)
    count = min(max(share.chars // TYPICAL_SENTENCE, 1), most)
    while not share.holds(chosen := best_sentences(index, [(own, count)])) and count > 1:
        count = int(count * 0.9)
    return share.filled(chosen)


def _stands_alone(section: Section) -> bool:
    return bool(section.title) or _length(section) >= _SHORTEST_UNTITLED


def _source(section: Section) -> str:
    return section.passages[0].source


def _cost_of_joining(first: Section, second: Section) -> tuple[bool, int]:
    return _source(first) != _source(second), _length(first) + _length(second)


def _shares(parts: Sequence[Section], count: int) -> list[tuple[Sequence[Passage], int]]:
    counts = [1] * len(parts)
    lengths = list(map(_length, parts))
    for _ in range(count - len(parts)):
        counts[max(range(len(parts)), key=lambda place: lengths[place] / (counts[place] + 1))] += 1
    return [(part.passages, share) for part, share in zip(parts, counts, strict=True)]


def _says_something(passage: Passage) -> bool:
    return any(sentence.block.kind != "heading" for sentence in passage.sentences)


def _length(section: Section) -> int:
    return sum(passage.length for passage in section.passages)
