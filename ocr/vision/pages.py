"""Reads a whole page with a model, or falls back on the reading that it came with."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ocr.blocks import Block, Method, Page
from ocr.vision import doctags, nougat_markdown
from ocr.vision.pictures import Camera
from ocr.vision.viewer import Pieces, Render, Viewer, whole_reply

_PAGE, _PAGE_TOKENS = "Convert this page to docling.", 7000
# Nougat learned from pages at 96 dots an inch. Its own processor trims the margins and shrinks the rest.
_NOUGAT_PIXELS = 1056


async def read_with_vision(page: Page, render: Render, viewer: Viewer) -> Page:
    picture = await Camera(page, render, viewer.keeps_size).whole_page()
    reply = await whole_reply(viewer.look(picture, _PAGE, _PAGE_TOKENS))
    return _reread(page, doctags.page_blocks(reply, page), "vision", "The vision model")


async def read_with_nougat(page: Page, render: Render, transcribe: Callable[[bytes], Pieces]) -> Page:
    reply = await whole_reply(transcribe(await render(page.turn, _NOUGAT_PIXELS / max(page.size), None)))
    blocks = [] if "[MISSING_PAGE" in reply else nougat_markdown.page_blocks(reply, page)
    return _reread(page, blocks, "nougat", "Nougat")


def _reread(page: Page, blocks: Sequence[Block], method: Method, reader: str) -> Page:
    if any(block.method == method for block in blocks):
        return replace(page, method=method, blocks=tuple(blocks), notice="")
    notice = f"{page.notice} {reader} repeated itself or gave no text, so this is the usual reading."
    return replace(page, notice=notice.strip())
