"""Turns lines of text on a page into paragraphs and headings, and sets running heads aside."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ocr.blocks import Block, Page
from ocr.text import escape

Box = tuple[float, float, float, float]

_BULLET = re.compile(r"[•◦▪‣●■\uf0b7]\s*")
_SECTION_NUMBER = re.compile(r"\d+((?:\.\d+)*)\.?\s")
_PAGE_NUMBER = re.compile(r"(?:page\s*)?[-– ]*\d{1,4}[-– ]*(?:(?:of|/)\s*\d+)?", re.IGNORECASE)
_MARGIN = 0.12


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    box: Box
    size: float
    bold: bool


def page_blocks(groups: Sequence[Sequence[Line]], number: int, height: float) -> tuple[Block, ...]:
    sizes: Counter[float] = Counter()
    for group in groups:
        for line in group:
            sizes[line.size] += len(line.text)
    if not sizes:
        return ()
    body_size = sizes.most_common(1)[0][0]
    return tuple(_block(lines, number, height, body_size) for group in groups for lines in _paragraphs(group))


def without_running_heads(pages: Sequence[Page]) -> list[Page]:
    """Keeps a margin block out of the main content only if it recurs or is a page number."""
    seen = Counter(shape for page in pages for shape in {_shape(block) for block in page.blocks if not block.main})

    def settled(block: Block) -> Block:
        running = block.main or seen[_shape(block)] >= 3 or _PAGE_NUMBER.fullmatch(block.text)
        return block if running else replace(block, main=True)

    return [replace(page, blocks=tuple(map(settled, page.blocks))) for page in pages]


def _shape(block: Block) -> str:
    return re.sub(r"\d+", "", block.text).strip()


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    current: list[Line] = []
    for line in lines:
        if current and _starts_paragraph(current, line):
            yield current
            current = []
        current.append(line)
    if current:
        yield current


def _starts_paragraph(current: list[Line], line: Line) -> bool:
    previous = current[-1]
    if line.box[1] < previous.box[3] - previous.size / 2 and line.box[3] > previous.box[1]:
        return False  # the same row goes on
    restyled = abs(line.size - previous.size) > 1.5 or (all(each.bold for each in current) and not line.bold)
    indented = previous.text.endswith(".") and line.size / 2 < line.box[0] - previous.box[0] < line.size * 4
    return bool(_BULLET.match(line.text)) or indented or (restyled and not line.text[0].islower())


def _joined(lines: list[Line]) -> str:
    text = lines[0].text
    for line in lines[1:]:
        if re.search(r"[^\W\d]-$", text[-2:]):
            text = (text[:-1] if line.text[0].islower() else text) + line.text
        elif "\u3000" <= text[-1] <= "\u9fff":  # Chinese and Japanese put no space between words
            text += line.text
        else:
            text += " " + line.text
    return text


def _block(lines: list[Line], page: int, height: float, body_size: float) -> Block:
    text = _joined(lines)
    left, top, right, bottom = zip(*(line.box for line in lines), strict=True)
    box = (min(left), min(top), max(right), max(bottom))
    in_margin = len(text) < 150 and (box[3] < height * _MARGIN or box[1] > height * (1 - _MARGIN))
    block = Block("paragraph", text, escape(text), main=not in_margin, page=page, box=box)
    if bullet := _BULLET.match(text):
        item = text[bullet.end() :]
        return replace(block, kind="list", text=item, markdown=f"- {escape(item)}")
    if level := _heading_level(lines, text, body_size):
        return replace(block, kind="heading", level=level, markdown=f"{'#' * level} {escape(text)}")
    return block


def _heading_level(lines: list[Line], text: str, body_size: float) -> int:
    scale = min(line.size for line in lines) / body_size
    stands_out = scale > 1.15 or (scale > 0.95 and all(line.bold for line in lines))
    if not stands_out or len(text) > 140 or text.endswith((".", ",")) or not re.search(r"[^\W\d]{2}", text):
        return 0
    if numbered := _SECTION_NUMBER.match(text):
        return min(2 + numbered[1].count("."), 6)
    return 1 if scale > 1.5 else 2 if scale > 1.15 else 3
