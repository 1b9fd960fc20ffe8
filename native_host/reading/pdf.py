"""Reads a PDF in worker processes, so that a page that crashes or hangs costs that page alone."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Any

from native_host.document import Document, Opening
from native_host.errors import PdfFailedError
from native_host.progress import Progress
from native_host.source import ReadOptions, Source
from native_host.system.children import Child, run_child
from ocr.blocks import Block, Page
from ocr.draft_layout import without_running_heads

_WORKER = "native_host.reading.pdf_worker"
SECONDS_PER_PAGE = 30.0
_OPENING_PAGES = 4


async def read_pdf(source: Source, options: ReadOptions) -> AsyncGenerator[Progress | Opening | Document]:
    pages: list[Page] = []
    while True:
        request = {"password": options.password, "ranges": options.pages, "skip": len(pages)}
        async with run_child(_WORKER, request, source.data) as worker:
            opened = await _reply(worker)
            if opened is None:
                raise PdfFailedError("The PDF could not be opened: it is damaged. Download it again.")
            if "error" in opened:
                remedy = " The command line takes one with `--password`." if opened["code"] == "password_needed" else ""
                raise PdfFailedError(opened["error"] + remedy, opened["code"])
            numbers = opened["numbers"]
            for number in numbers[len(pages) :]:
                yield Progress("reading", f"Reading page {number}", len(pages) / len(numbers))
                reply = await _reply(worker)
                pages.append(Page(number, "unread") if reply is None else _page(reply))
                if reply is None:
                    break
                if len(pages) == _OPENING_PAGES and len(numbers) > _OPENING_PAGES * 2:
                    yield Opening(_document(source, opened, pages))
        if len(pages) == len(numbers):
            break
    yield _document(source, opened, pages)


def _document(source: Source, opened: dict[str, Any], pages: list[Page]) -> Document:
    pages = without_running_heads(pages)
    blocks = tuple(block for page in pages for block in page.blocks)
    cut_off = opened["repaired"] and b"%%EOF" not in source.data[-2048:]
    return Document(source.name, opened["title"], blocks, tuple(pages), damaged=cut_off)


async def _reply(worker: Child) -> Any:
    try:
        return await asyncio.wait_for(worker.receive(), SECONDS_PER_PAGE)
    except TimeoutError:
        return None


def _page(reply: dict[str, Any]) -> Page:
    blocks = tuple(Block(**{**block, "box": tuple(block["box"])}) for block in reply["blocks"])
    return Page(reply["number"], reply["method"], blocks)
