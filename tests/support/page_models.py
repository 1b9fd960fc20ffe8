"""Pages with unread parts, and the replies of a vision model."""

import asyncio
import base64
import io
from contextlib import aclosing

import pymupdf
from PIL import Image

from native_host import settings
from native_host.jobs.page_models import PageModels
from ocr.blocks import UNREAD_FORMULA, Block, Page, Region
from ocr.geometry import Box
from ocr.pdf.file import render

SIZE = (595, 842)
USUAL = Page(1, "scan", (Block("paragraph", "As read by OCR.", "As read by OCR.", page=1),), SIZE)


def renderer(pdf=None):
    """Draws the first page, or a blank one."""
    if not pdf:
        pdf = pymupdf.open()
        pdf.new_page()

    async def draw(turn, scale, box):
        return render(pdf[0], turn, scale, box).tobytes("png")

    return draw


def unread(box, tag=""):
    regions = (Region("formula", box, tag),)
    return Block("formula", UNREAD_FORMULA, UNREAD_FORMULA, page=1, box=box, method="unread", regions=regions)


def line(number, width=100, height=12):
    return Box(50, 50 * number, 50 + width, 50 * number + height)


def page_of(*blocks):
    return Page(1, "scan", blocks, SIZE)


def element(name, content, box=(0, 0, 500, 500)):
    return f"<{name}>{''.join(f'<loc_{side}>' for side in box)}{content}</{name}>"


def formula(latex):
    return element("formula", latex) + "<|end_of_text|>"


def picture_in(body):
    address = body["messages"][0]["content"][0]["image_url"]["url"]
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))


def with_models(job):
    """Runs `job(models, settings)`."""

    async def run():
        async with aclosing(PageModels()) as models:
            return await job(models, settings.load())

    return asyncio.run(run())
