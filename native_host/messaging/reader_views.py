"""The pages of a PDF or picture in the shape that the reader view shows."""

import base64
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from native_host.document import to_markdown
from native_host.errors import BadRequestError
from native_host.jobs.read import Opened
from native_host.messaging.rendering import render_blocks
from native_host.messaging.views import Reply, document_view, progress_reply
from native_host.page_ranges import name_pages, numbers_in, parse_ranges
from native_host.progress import Progress
from native_host.reading.pdf import PdfReading
from native_host.settings import Settings
from ocr.blocks import Block, Page

_PICTURE_PIXELS = 1800


async def read_pages(opened: Opened, pages: str, settings: Settings) -> AsyncGenerator[Reply]:
    reading = _reading(opened)
    numbers = numbers_in(parse_ranges(pages), reading.facts.page_count)
    yield {"type": "range", "numbers": numbers}
    async with aclosing(opened.subject.reader.read_all(reading, numbers, settings, background=True)) as events:
        async for event in events:
            if isinstance(event, Progress):
                yield progress_reply(event)
            elif event.numbers:
                yield {"type": "pages_read", "numbers": event.numbers}
                if numbers[0] in event.numbers:  # it holds the title
                    yield {"type": "document", "document": document_view(opened)}
    yield {"type": "done", "document": document_view(opened)}


async def show_pages(opened: Opened, numbers: Sequence[int]) -> AsyncGenerator[Reply]:
    reading = _reading(opened, numbers)
    for number in numbers:  # a citation may lead to a page that the reader has not reached
        await reading.finish(number)
    yield {"type": "done", "pages": [_page_view(page) for page in reading.settled(numbers)]}


async def draw_page(opened: Opened, number: int) -> AsyncGenerator[Reply]:
    reading = _reading(opened, [number])
    await reading.finish(number)
    page = reading.finished[number]
    picture = await reading.draw(number, page.turn, _PICTURE_PIXELS / (max(page.size) or 842), None, "jpeg")
    yield {"type": "done", "picture": f"data:image/jpeg;base64,{base64.b64encode(picture).decode()}"}


async def export(opened: Opened, pages: str) -> AsyncGenerator[Reply]:
    """The pages of the range that are finished."""
    reading = _reading(opened)
    wanted = numbers_in(parse_ranges(pages), reading.facts.page_count)
    numbers = [number for number in wanted if number in reading.finished]
    blocks = [block for page in reading.settled(numbers) for block in page.blocks] if numbers else []
    yield {
        "type": "done",
        "name": f"{opened.document.markdown_name}.md",
        "markdown": to_markdown(blocks) + "\n",
        "missing": name_pages(set(wanted) - set(numbers)),
    }


def _reading(opened: Opened, numbers: Sequence[int] = ()) -> PdfReading:
    if not (readings := opened.subject.readings) or not set(numbers) <= set(readings[0].numbers):
        raise BadRequestError("This document has no such pages.")
    return readings[0]


def _page_view(page: Page) -> Reply:
    return {
        "number": page.number,
        "label": page.label or str(page.number),
        "method": page.method,
        "size": page.size,
        "notice": page.notice,
        "blocks": [_block_view(block) for block in page.blocks],
    }


def _block_view(block: Block) -> Reply:
    # By itself, a nested item's indent would read as code.
    markdown = block.markdown.lstrip(" ")
    return {
        "html": render_blocks(markdown),
        "kind": block.kind,
        "indent": len(block.markdown) - len(markdown),
        "main": block.main,
        "method": block.method,
        "box": block.box,
    }
