"""A displayed formula as a block, whether glyphs or a model gave its LaTeX."""

from dataclasses import replace

from ocr.blocks import UNREAD_FORMULA, Block, Region
from ocr.geometry import Box
from ocr.inert import inert_latex


def as_display(block: Block, latex: str, tag: str) -> Block:
    latex += f"\\tag{{{tag}}}" if tag else ""
    return replace(block, text=f"$${latex}$$", markdown=f"$${inert_latex(latex)}$$", regions=())


def as_unread_display(block: Block, box: Box | None, tag: str) -> Block:
    regions = (Region("formula", box, tag),) if box else ()
    return replace(block, text=UNREAD_FORMULA, markdown=UNREAD_FORMULA, method="unread", regions=regions)
