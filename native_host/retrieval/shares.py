"""Divides a budget among several sources, so that a long or well-matched one cannot crowd out the others."""

from collections.abc import Callable, Sequence

from native_host.retrieval.index import Index
from native_host.retrieval.pack import Budget
from native_host.retrieval.passages import Passage


def passages_by_source(index: Index) -> dict[str, list[Passage]]:
    """Each source's main content, or all of a source that has none."""
    owned = ([each for each in index.passages if each.source == source] for source in index.titles)
    return {own[0].source: [each for each in own if each.main] or own for own in owned if own}


def fair_shares(
    index: Index, budget: Budget, choose: Callable[[Sequence[Passage], Budget], list[Passage]]
) -> list[Passage]:
    """`choose` fills one source's share from its passages. The shortest goes first, and leaves the rest what it can."""
    sources = sorted(passages_by_source(index).values(), key=lambda own: sum(each.length for each in own))
    chosen: list[Passage] = []
    for place, own in enumerate(sources):
        left, among = budget.less(chosen), len(sources) - place
        chosen += choose(own, Budget(left.chars // among, left.tokens // among))
    return chosen
