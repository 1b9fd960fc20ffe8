"""Reads the formulas and tables that the page's own reading had to leave."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape

from ocr.blocks import UNREAD_FORMULA, Block, Page, Region
from ocr.geometry import Box
from ocr.inert import inert_latex
from ocr.vision.doctags import content_of
from ocr.vision.latex import is_echo, tidy
from ocr.vision.otsl import table_rows
from ocr.vision.pictures import Camera
from ocr.vision.viewer import Render, Viewer, whole_reply
from ocr.vision.writing import as_formula, as_table

_FORMULA, _FORMULA_TOKENS = "Convert formula to LaTeX.", 1024
_TABLE, _TABLE_TOKENS = "Convert table to OTSL.", 4096
# The share of a table's words, as first read, that the model must find too. It skips and invents rows at times.
_WORDS_KEPT = 0.9


async def read_regions(page: Page, render: Render, viewer: Viewer) -> Page:
    camera = Camera(page, render, viewer.keeps_size)
    formulas: dict[Box, str] = {}
    for box in dict.fromkeys(region.box for block in page.blocks for region in _formulas_of(block)):
        if latex := await _read_formula(box, camera, viewer):
            formulas[box] = latex
    blocks = [_with_formulas(block, formulas) for block in page.blocks]
    for index, block in enumerate(blocks):
        if table := next((region.box for region in block.regions if region.kind == "table"), None):
            reply = await whole_reply(viewer.look(await camera.table(table), _TABLE, _TABLE_TOKENS))
            blocks[index] = _with_table(block, content_of(reply, "otsl"))
    return replace(page, blocks=tuple(blocks))


def _formulas_of(block: Block) -> Sequence[Region]:
    """None if they cannot be paired with the marks, as when the document itself has the words of one."""
    regions = [region for region in block.regions if region.kind == "formula"]
    paired = block.text.count(UNREAD_FORMULA) == block.markdown.count(UNREAD_FORMULA) == len(regions)
    return regions if paired else ()


async def _read_formula(box: Box, camera: Camera, viewer: Viewer) -> str:
    """One formula to a picture: given several, the model at times skips one and writes another in its place."""
    for closer in (False, True) if viewer.keeps_size else (False,):
        reply = await whole_reply(viewer.look(await camera.formula(box, closer=closer), _FORMULA, _FORMULA_TOKENS))
        if (latex := tidy(content_of(reply, "formula"))) and not is_echo(latex):
            return latex
    return ""


def _with_formulas(block: Block, formulas: Mapping[Box, str]) -> Block:
    regions = _formulas_of(block)
    if not any(region.box in formulas for region in regions):
        return block
    if block.kind == "formula" and block.text == UNREAD_FORMULA:
        return as_formula(replace(block, method="vision"), formulas[regions[0].box], regions[0].tag)
    found = [formulas.get(region.box, "") for region in regions]
    return replace(
        block,
        text=_filled(block.text, found),
        markdown=_filled(block.markdown, [_for_markdown(latex, block) for latex in found]),
        method="vision",
        regions=tuple(region for region in block.regions if region.kind == "table" or region.box not in formulas),
    )


def _for_markdown(latex: str, block: Block) -> str:
    if block.kind == "table" and block.markdown.startswith("<"):
        return inert_latex(escape(latex, quote=False))
    return inert_latex(latex).replace("|", "\\|") if block.kind == "table" else inert_latex(latex)


def _filled(text: str, formulas: Sequence[str]) -> str:
    filled, *rests = text.split(UNREAD_FORMULA)
    for latex, rest in zip(formulas, rests, strict=True):
        # A dollar that touches another, or a closing one before a digit, would not bound the formula.
        before, after = " " * filled.endswith(("$", "\\")), " " * bool(re.match(r"[\d$]", rest))
        filled += (f"{before}${latex}${after}" if latex else UNREAD_FORMULA) + rest
    return filled


def _with_table(block: Block, otsl: str) -> Block:
    if not (rows := table_rows(otsl)):
        return block
    table = as_table(replace(block, method="vision"), rows)
    known, found = (Counter(re.findall(r"\w+", each.text.replace(UNREAD_FORMULA, ""))) for each in (block, table))
    return table if table.text and (known & found).total() >= _WORDS_KEPT * known.total() else block
