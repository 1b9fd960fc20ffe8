"""Reads a document in this process."""

import asyncio

from native_host.document import to_markdown
from native_host.jobs.read import Shelf
from native_host.retrieval.pack import Budget, summary_pack
from native_host.source import ReadOptions, Source


def open_source(data, name="page.html", **options):
    async def last_event():
        source = Source(name, data.encode() if isinstance(data, str) else data)
        return [event async for event in Shelf().read(source, ReadOptions(**options))][-1]

    return asyncio.run(last_event())


def markdown_of(data, name="page.html", everything=False):
    return to_markdown(open_source(data, name).document.blocks, everything=everything)


def whole_pack(markdown):
    return summary_pack(open_source(markdown, "-.md").index, Budget(10**6, 10**6))
