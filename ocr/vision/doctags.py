"""DocTags, the model's notation for pages: elements that begin with their box, in 500ths of the picture."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ocr.blocks import Block, BlockKind, Page
from ocr.geometry import Box
from ocr.spans import code_markdown
from ocr.text import clean
from ocr.vision.inline import spans_in
from ocr.vision.otsl import table_rows
from ocr.vision.writing import DEEPEST_HEADING, as_formula, as_prose, as_table

_GRID = 500
_POSITION = r"<loc_(\d{1,3})>" * 4
_START = re.compile(rf"<(\w+)>{_POSITION}")
_LANGUAGE = re.compile(r"^<_[^<>]*_>")
_OTHER_TAGS = re.compile(
    r"</?(?:doctag|(?:un)?ordered_list|group|inline|form|key_value_region|page_break|smiles|(?:key|value|link)_\d+)>"
)
_LIST_MARKER = re.compile(r"\s*(?:(?P<number>\d{1,9})[.)]\s+|[-–•·∙◦▪■*]\s+)?")
_KINDS: dict[str, BlockKind] = {
    "caption": "caption",
    "footnote": "footnote",
    "list_item": "list",
    "code": "code",
    "formula": "formula",
    "otsl": "table",
    "chart": "table",
}
_ASIDE = ("page_header", "page_footer")
_TICKS = {"checkbox_selected": "☒ ", "checkbox_unselected": "☐ "}


def content_of(reply: str, tag: str) -> str:
    """What the reply's element holds, if it is a single one of that kind. A picture of a formula gets that."""
    elements = [(name, content) for name, _, content in _elements(reply) if name != "caption"]
    return elements[0][1] if [name for name, _ in elements] == [tag] else ""


def page_blocks(reply: str, page: Page) -> list[Block]:
    width, height = (side / _GRID for side in page.size)
    blocks = []
    for name, (left, top, right, bottom), content in _elements(reply):
        box = Box(left * width, top * height, right * width, bottom * height)
        blank = Block(_KINDS.get(name, "paragraph"), "", "", page=page.number, box=box, method="vision")
        if name != "picture":  # it holds only a class, such as <logo>
            blocks.append(_written(replace(blank, main=name not in _ASIDE), name, content, page))
    return [block for block in blocks if block.text]


def _elements(reply: str) -> Iterator[tuple[str, Box, str]]:
    """An element's own content ends where it closes, or where one inside it, such as a caption, starts."""
    starts = list(_START.finditer(reply))
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), len(reply)], strict=False):
        x1, y1, x2, y2 = (min(int(number), _GRID) for number in start.groups()[1:])
        content = reply[start.end() : end].partition(f"</{start[1]}>")[0]
        yield start[1], Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)), _OTHER_TAGS.sub(" ", content)


def _number_at(box: Box | None, usual: Page) -> str:
    """The model mostly leaves equation numbers out, and the page's usual reading has them."""
    for block in usual.blocks:
        if block.kind == "formula" and box and block.box and box.holds_centre_of(block.box):
            written = re.search(r"\\tag\{([^{}]*)\}", block.text)
            return written[1] if written else "".join(region.tag for region in block.regions)
    return ""


def _written(block: Block, name: str, content: str, usual: Page) -> Block:
    if block.kind == "formula":
        return as_formula(block, content, _number_at(block.box, usual))
    if block.kind == "table":
        return as_table(block, rows) if (rows := table_rows(content)) else block
    if block.kind == "code":
        code = clean(_LANGUAGE.sub("", content)).strip("\n").rstrip()
        return replace(block, text=code, markdown=code_markdown(code))
    if block.kind == "list" and (marker := _LIST_MARKER.match(content)):
        return as_prose(block, spans_in(content[marker.end() :]), f"{marker['number']}. " if marker["number"] else "- ")
    if heading := re.fullmatch(r"title|section_header_level_(\d)", name):
        block = replace(block, kind="heading", level=min(int(heading[1] or 0) + 1, DEEPEST_HEADING))
    return as_prose(block, spans_in(_TICKS.get(name, "") + content))
