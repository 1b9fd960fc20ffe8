"""Chooses the passages for a question: the document's opening, which is read ahead, and then the best matches."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from native_host.retrieval.index import Index
from native_host.retrieval.key_sentences import best_sentences, key_sentences
from native_host.retrieval.pack import Budget, Pack, in_order
from native_host.retrieval.passages import Passage
from native_host.retrieval.ranking import Hit, Ranking
from native_host.retrieval.shares import fair_shares

_SHARE_FOR_OPENING = 0.2
_CHARS_FOR_EACH_WHOLE = 1000
# A passage this many logits below the best seldom holds the answer.
_MARGIN = 3
_KEY_SENTENCES = 8


def opening(index: Index, budget: Budget) -> list[Passage]:
    """All of the main content if it fits."""
    if budget.holds(whole := index.sourced(index.main_passages)):
        return whole
    if len(index.documents) > 1:
        return []
    share = Budget(int(budget.chars * _SHARE_FOR_OPENING), budget.tokens // 2)
    chosen = share.filled(index.lead[:1])
    for passage in index.main_passages[index.main_passages.index(index.lead[0]) + 1 :] if chosen else ():
        if not share.holds([*chosen, passage]):
            break
        chosen.append(passage)
    return chosen


def question_pack(index: Index, budget: Budget, ranking: Ranking, pinned: Sequence[Passage] = ()) -> Pack:
    """`pinned` passages, such as a selection or a named equation, come before all others."""
    start, pinned = opening(index, budget), index.sourced(pinned)
    # The opening gives way to what the question is about, and to a match outside a main content that fills the pack.
    needed = pinned or index.labelled([hit.passage for hit in ranking.hits[:1]])
    while start and not budget.less(start).holds([each for each in needed if not _is_in(each, start)]):
        start.pop()
    left = budget.less(start)
    chosen = in_order(left.filled(chain(pinned, _neighbours(index, pinned)), start))
    left, floor = left.less(chosen), (ranking.best_score or 0) - _MARGIN
    likely = [hit for hit in ranking.hits if hit.score is None or hit.score >= floor]
    whole = max(min(budget.chars, budget.unfelt_chars) // _CHARS_FOR_EACH_WHOLE, 1)
    best = [] if pinned else left.filled(_shown(index, likely, whole), start)
    left = left.less(best)
    others = chain(
        _shown(index, ranking.hits, whole),
        _neighbours(index, [hit.passage for hit in ranking.hits[:1]]),
        index.labelled(key_sentences(index, _KEY_SENTENCES) if len(ranking.hits) < _KEY_SENTENCES else ()),
    )
    spare = Budget(min(left.chars, budget.less(chosen + best).unfelt_chars), left.tokens)
    best += spare.filled(others, start + chosen + best) if spare.chars > 0 else []
    # The best goes last, next to the question: small models lean on what they read most recently.
    return Pack.of(index, [*start, *reversed(best), *chosen], len(start))


def shared_pack(index: Index, budget: Budget, ranking: Ranking, pinned: Sequence[Passage] = ()) -> Pack:
    """For sources that the user put side by side: the best match, and then an equal share for each source."""
    if opening(index, budget):
        return question_pack(index, budget, ranking, pinned)
    half = Budget(budget.chars // 2, budget.tokens // 2)
    first = half.filled(index.sourced(pinned) or _shown(index, ranking.hits[:1], whole=1))

    def choose(own: Sequence[Passage], share: Budget) -> list[Passage]:
        if share.holds(whole := index.sourced(own)):
            return share.filled(whole, first)
        hits = [hit for hit in ranking.hits if hit.passage.source == own[0].source]
        matches = share.filled(_shown(index, hits, whole=1), first)
        gist = index.labelled(best_sentences(index, [(own, _KEY_SENTENCES)]))
        return matches + share.less(matches).filled(gist, first + matches)

    chosen = fair_shares(index, budget.less(first), choose)
    chosen += budget.less(first + chosen).filled(_shown(index, ranking.hits, whole=0), first + chosen)
    return Pack.of(index, [*in_order(chosen), *first])


def wider_ranking(ranking: Ranking, shown: Pack) -> Ranking:
    """Keeps the best, and otherwise only what the model has not seen, without scores that would cut it short."""
    seen = {sentence for passage in shown.passages for sentence in passage.sentences}
    hits = [hit for place, hit in enumerate(ranking.hits) if not place or not seen.issuperset(hit.passage.sentences)]
    return replace(ranking, hits=[replace(hit, score=None) for hit in hits])


def _is_in(passage: Passage, others: Sequence[Passage]) -> bool:
    return any(passage.sentences == other.sentences for other in others)


def _shown(index: Index, hits: Sequence[Hit], whole: int) -> Iterable[Passage]:
    """Where a whole passage does not fit, or overlaps the opening, its excerpt is tried next."""
    for place, hit in enumerate(hits):
        yield from index.labelled([hit.passage, hit.excerpt] if place < whole else [hit.excerpt])


def _neighbours(index: Index, passages: Sequence[Passage]) -> list[Passage]:
    if not passages or passages[0].position < 0:
        return []
    around = (passages[0].position - 1, passages[-1].position + 1)
    near = [index.passages[place] for place in around if 0 <= place < len(index.passages)]
    return index.sourced([each for each in near if each.source == passages[0].source])
