"""The ranks of headings."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ocr.blocks import Block
from ocr.layout.markers import CHAPTER, SECTION_NUMBER

_LOWEST_RANK = 6
_SAME_SIZE, _SAME_SCANNED_SIZE = 1.04, 1.25


def first_rank(text: str, scale: float) -> int:
    """From one page alone, where `scale` is the heading's size over the running text's."""
    if depth := _depth(text):
        return min(depth + 1, _LOWEST_RANK)
    return 1 if scale > 1.5 else 2 if scale > 1.15 else 3


def ranks(headings: Sequence[Block]) -> list[int]:
    """For all of a document's headings. Its title, if it has one, is alone in the top rank."""
    title = max((heading for heading in headings if heading.page == 1), key=lambda heading: heading.size, default=None)
    if not title or _depth(title.text) or sum(abs(heading.size - title.size) < 0.1 for heading in headings) > 1:
        return _ranks(headings)
    rest = iter(_ranks([heading for heading in headings if heading is not title]))
    return [1 if heading is title else min(next(rest) + 1, _LOWEST_RANK) for heading in headings]


def _ranks(headings: Sequence[Block]) -> list[int]:
    """Section numbers give their ranks, and type size ranks the rest among them."""
    tiers, depths = _tiers(headings), [_depth(heading.text) for heading in headings]
    homes = _homes(tiers, depths)
    result = [0] * len(headings)
    rank = 0
    offset: int | None = None
    for position, tier in enumerate(tiers):
        own = [depth for depth, home in homes.items() if home == position]
        if own and offset is None:
            offset = max(min(rank, 1 if 1 in homes else 2) + 1 - min(homes), 0)
        if own:
            rank = (offset or 0) + min(own)
        elif position < 2 or len(tier) > 1 or offset is not None:  # a title page has many sizes, each used once
            rank += 1
        for index in tier:
            numbered = depths[index] in homes and position <= homes[depths[index]] and offset is not None
            result[index] = min((offset or 0) + depths[index] if numbered else rank, _LOWEST_RANK)
        rank += max(own) - min(own) if own else 0
    return result


def _homes(tiers: Sequence[Sequence[int]], depths: Sequence[int]) -> dict[int, int]:
    """For each depth of section number, the largest tier that holds a fair share of such headings."""
    totals = Counter(depths)
    homes: dict[int, int] = {}
    for position, tier in enumerate(tiers):
        for depth, count in Counter(depths[index] for index in tier).items():
            if depth and count >= min(totals[depth] / 3, 3):
                homes.setdefault(depth, position)
    return homes


def _tiers(headings: Sequence[Block]) -> list[list[int]]:
    """The headings' indexes by type size, from the largest."""
    tiers: dict[float, list[int]] = defaultdict(list)
    largest = float("inf")
    for index in sorted(range(len(headings)), key=lambda index: -headings[index].size):
        heading = headings[index]
        if heading.size * (_SAME_SCANNED_SIZE if heading.method == "scan" else _SAME_SIZE) < largest:
            largest = heading.size
        tiers[largest].append(index)
    return list(tiers.values())


def _depth(text: str) -> int:
    """How many parts its section number has. Lettered sections lie under roman ones."""
    match = SECTION_NUMBER.match(text)
    if not match:
        return int(bool(CHAPTER.match(text)))
    number = match["number"]
    return 2 if number.isalpha() and number.strip("IVX") else number.count(".") + 1
