"""What only the whole document shows: running heads, printed page numbers and the ranks of headings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ocr.blocks import Block, Page
from ocr.layout.page_labels import labels
from ocr.layout.page_numbers import PageNumber, number_alone, numbers_within
from ocr.layout.ranks import ranks
from ocr.text import escape_line_start

_MARGIN = 0.2
_LONGEST_HEAD = 200
_SAME_PLACE = 0.012
_DIGITS = re.compile(r"[\d\s]+")


class _Edge(NamedTuple):
    """A short block with nothing but its like between it and the top or bottom of its page."""

    page: int
    place: int
    block: Block
    height: float
    """Where it is, as a share of the page's height."""


def settle(pages: Sequence[Page]) -> list[Page]:
    edges = [list(_edges(page, position)) for position, page in enumerate(pages)]
    printed = labels(pages, [[number for edge in own for number in _numbers(edge.block)] for own in edges])
    running = _recurring([edge for own in edges for edge in own], pages)
    running |= {(edge.page, edge.place) for own in edges for edge in own if _carries(edge.block, printed[edge.page])}
    blocks = [list(page.blocks) for page in pages]
    for position, index in running:
        blocks[position][index] = _set_aside(blocks[position][index])
    for edge in _mistaken(pages, edges, running):
        blocks[edge.page][edge.place] = replace(edge.block, main=True)
    _rank_headings(blocks)
    return [
        replace(page, blocks=tuple(own), label=label) for page, own, label in zip(pages, blocks, printed, strict=True)
    ]


def _edges(page: Page, position: int) -> Iterator[_Edge]:
    height = page.size[1]
    placed = [(index, block, block.box) for index, block in enumerate(page.blocks) if block.box and height]
    top, bottom = height * _MARGIN, height * (1 - _MARGIN)
    short = []
    for index, block, box in placed:
        if len(block.text) <= _LONGEST_HEAD and block.kind != "formula" and (box[3] < top or box[1] > bottom):
            short.append((index, block, box))
    outer = {index for index, _, _ in short}
    content = [box for index, block, box in placed if block.main and index not in outer]
    top = min([top, *(box[1] for box in content)])
    bottom = max([bottom, *(box[3] for box in content)])
    for index, block, box in short:
        middle = (box[1] + box[3]) / 2
        if not top < middle < bottom:
            yield _Edge(position, index, block, middle / height)


def _numbers(block: Block) -> list[tuple[PageNumber, bool]]:
    """With whether the number is surely the page's."""
    if number := number_alone(block.text):
        return [(number, not block.main)]
    return [(number, False) for number in numbers_within(block.text)] if _may_be_head(block) else []


def _may_be_head(block: Block) -> bool:
    return block.kind == "paragraph" and len(block.text) < 120 and not block.text.endswith(".")


def _carries(block: Block, label: str) -> bool:
    return bool(label) and any(str(number) == label for number, _ in _numbers(block))


def _recurring(edges: Sequence[_Edge], pages: Sequence[Page]) -> set[tuple[int, int]]:
    """The same words at the same height on pages that follow each other, or on every other one."""
    alike: dict[tuple[str, bool], list[_Edge]] = defaultdict(list)
    for edge in edges:
        if edge.block.kind in ("paragraph", "heading", "footnote", "table") and (
            shape := _DIGITS.sub("", edge.block.text)
        ):
            alike[shape.lower(), edge.height < 0.5].append(edge)
    found = set()
    for group in alike.values():
        repeats = {
            edge[:2]
            for a, b in pairwise(group)
            if 0 < pages[b.page].number - pages[a.page].number <= 2 and abs(a.height - b.height) < _SAME_PLACE
            for edge in (a, b)
        }
        if len(repeats) >= _repeats_needed(group, len(pages)):
            found |= {edge[:2] for edge in group if edge[:2] in repeats and not _is_title(edge, group)}
    return found


def _repeats_needed(group: Sequence[_Edge], count: int) -> float:
    """Slides repeat their titles, so a heading must be on most pages."""
    if not all(edge.block.main for edge in group):
        return 2
    if any(edge.block.kind in ("heading", "table") for edge in group):
        return max(3, 0.6 * count)
    return 2 if count <= 4 else 3


def _is_title(edge: _Edge, group: Sequence[_Edge]) -> bool:
    """A heading says something new where it first appears, and wherever its number changes."""
    return edge.block.kind == "heading" and (edge is group[0] or edge.block.text != group[0].block.text)


def _mistaken(
    pages: Sequence[Page], edges: Sequence[Sequence[_Edge]], running: Set[tuple[int, int]]
) -> Iterator[_Edge]:
    """Lone heads and feet at a height where most pages have their text, as pages with narrow margins do."""
    reaches = [
        (min(box[1] for box in boxes) / page.size[1], max(box[3] for box in boxes) / page.size[1])
        for position, page in enumerate(pages)
        if page.size[1]
        and (
            boxes := [
                b.box for place, b in enumerate(page.blocks) if b.main and b.box and (position, place) not in running
            ]
        )
    ]
    if len(reaches) < 3:
        return
    top, bottom = (sorted(side)[len(reaches) // 2] for side in zip(*reaches, strict=True))
    for page, own in zip(pages, edges, strict=True):
        for edge in own:
            outermost = edge.place == (0 if edge.height < 0.5 else len(page.blocks) - 1)
            lone = page.number > 1 and edge[:2] not in running and not number_alone(edge.block.text)
            if outermost and lone and not edge.block.main and top < edge.height < bottom:
                yield edge


def _set_aside(block: Block) -> Block:
    if block.kind != "heading":
        return replace(block, main=False)
    markdown = escape_line_start(block.markdown.partition(" ")[2])
    return replace(block, kind="paragraph", markdown=markdown, level=0, main=False)


def _rank_headings(pages: Sequence[list[Block]]) -> None:
    """Headings of unknown size, such as a page model's, keep their ranks."""
    places = [
        (own, index) for own in pages for index, block in enumerate(own) if block.kind == "heading" and block.size
    ]
    for (own, index), rank in zip(places, ranks([own[index] for own, index in places]), strict=True):
        if rank != own[index].level:
            own[index] = replace(own[index], level=rank, markdown="#" * rank + own[index].markdown.lstrip("#"))
