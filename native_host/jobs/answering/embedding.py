"""Embeds a document's passages, in batches so small that an answer can always cut in."""

import math
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from native_host.llm.rankers import Rankers
from native_host.progress import Progress
from native_host.retrieval.index import Index
from native_host.retrieval.passages import Passage
from native_host.retrieval.query import Query
from native_host.retrieval.ranking import by_meaning

_BATCH = 6
_LIKELIEST, _MATCHES, _SAMPLE = 300, 60, 140
_LEADS_FOLLOWED = 10


def embed(index: Index, rankers: Rankers) -> AsyncGenerator[Progress]:
    """Passages that are embedded already cost next to nothing."""
    passages = sorted(index.passages, key=index.is_aside)
    return _in_batches(passages, rankers, 0, len(passages))


async def embed_likeliest(index: Index, rankers: Rankers, query: Query) -> AsyncGenerator[Progress]:
    """Takes no longer for a book than for a paper: the best matches by words, an even sample, and then the
    surroundings of whichever of those are closest in meaning."""
    sample = index.passages[:: math.ceil(len(index.passages) / _SAMPLE) or 1]
    first = list(dict.fromkeys([*index.search(query.weights)[:_MATCHES], *sample]))
    total = min(len(index.passages), _LIKELIEST)
    async with aclosing(_in_batches(first, rankers, 0, total)) as batches:
        async for progress in batches:
            yield progress
    leads = (await by_meaning(index, query, rankers))[:_LEADS_FOLLOWED]

    def remoteness(passage: Passage) -> tuple[int, int]:
        distances = (abs(passage.position - lead.position) * (2 + nth) for nth, lead in enumerate(leads))
        return min(distances, default=0), passage.position

    near = sorted(set(index.passages).difference(first), key=remoteness)[: total - len(first)]
    async with aclosing(_in_batches(near, rankers, len(first), total)) as batches:
        async for progress in batches:
            yield progress


async def _in_batches(passages: Sequence[Passage], rankers: Rankers, done: int, total: int) -> AsyncGenerator[Progress]:
    for start in range(0, len(passages) if rankers.embedder.installed else 0, _BATCH):
        yield Progress("ranking", "Searching by meaning", (done + start) / total)
        if not await rankers.embed([passage.with_heading for passage in passages[start : start + _BATCH]]):
            return
