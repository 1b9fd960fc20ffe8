"""Reads a document in this process."""

import asyncio
from contextlib import aclosing
from types import SimpleNamespace

from native_host import settings
from native_host.document import to_markdown
from native_host.jobs.read import Shelf
from native_host.llm.rankers import Rankers
from native_host.retrieval.pack import Budget
from native_host.retrieval.query import Query
from native_host.retrieval.question_pack import question_pack
from native_host.retrieval.ranking import rank
from native_host.retrieval.selection import selected_passages
from native_host.retrieval.summary_pack import summary_pack
from native_host.source import ReadOptions, Source


def open_source(data, name="page.html", **options):
    async def read():
        async with aclosing(Shelf()) as shelf:
            source = Source(name, data.encode() if isinstance(data, str) else data)
            opened = await shelf.open(source, ReadOptions(**options), settings.load())
            async for _ in opened.subject.read_all(settings.load()):
                pass
            return SimpleNamespace(document=opened.document, subject=opened.subject, index=await opened.subject.index())

    return asyncio.run(read())


def markdown_of(data, name="page.html", everything=False):
    return to_markdown(open_source(data, name).document.blocks, everything=everything)


def pack_for(index, budget, question, earlier=(), selection=None):
    async def ranking():
        async with aclosing(Rankers()) as rankers:
            return [each async for each in rank(index, Query.of(index, question, earlier), rankers)][-1]

    return question_pack(
        index, budget, asyncio.run(ranking()), selected_passages(index, selection) if selection else ()
    )


def whole_pack(markdown):
    return summary_pack(open_source(markdown, "-.md").index, Budget(10**6, 10**6))
