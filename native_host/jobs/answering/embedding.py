"""Embeds a document's passages, in batches so small that an answer can always cut in."""

from collections.abc import AsyncGenerator

from native_host.llm.rankers import Rankers
from native_host.progress import Progress
from native_host.retrieval.index import Index

_BATCH = 6


async def embed(index: Index, rankers: Rankers) -> AsyncGenerator[Progress]:
    """Passages that are embedded already cost next to nothing."""
    passages = sorted(index.passages, key=index.is_aside) if rankers.embedder.installed else []
    for start in range(0, len(passages), _BATCH):
        yield Progress("ranking", "Searching by meaning", start / len(passages))
        if not await rankers.embed([passage.with_heading for passage in passages[start : start + _BATCH]]):
            return
