"""The block-level elements of a web page, and the blocks that each one holds."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from ocr.blocks import Block

PROSE_LENGTH = 80
# "has-sidebar", "tag-social" and "md:hidden" describe a state or a subject, not what the element is.
_NOT_A_NAME = re.compile(r"(?<!\S)(?:(?:has|with|no|is|tag|category)-\S+|[^\s:\[]*[:\[]\S*)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_-]+")

Attributes = dict[str, str | None]


@dataclass(eq=False, slots=True)
class Region:
    """A block-level element. It holds the blocks from `start` up to `end`."""

    tag: str
    attributes: Attributes
    parent: "Region | None"
    start: int = 0
    end: int = 0
    items: int = 0
    """For a list: the number of its latest item."""

    @property
    def classes(self) -> str:
        return self.attributes.get("class") or ""

    @property
    def role(self) -> str:
        return self.attributes.get("role") or ""

    @property
    def names(self) -> str:
        """The words of its classes and id, in lower case."""
        # The id of a section or heading is made from its title, which may well be "Related work".
        is_named = self.tag in ("div", "ul", "ol", "table") and "section" not in self.classes.split()
        return _words(f"{self.classes} {(is_named and self.attributes.get('id')) or ''}")

    def lineage(self) -> Iterator["Region"]:
        region: Region | None = self
        while region:
            yield region
            region = region.parent

    def holds(self, placed: "PlacedBlock") -> bool:
        return self.start <= placed.index < self.end


@dataclass(frozen=True, slots=True)
class PlacedBlock:
    block: Block
    index: int
    region: Region
    link_chars: int


def length(placed: PlacedBlock) -> int:
    return len(placed.block.text)


def prose(placed: PlacedBlock) -> int:
    """Characters outside links. Those of a short line count a third."""
    unlinked = max(len(placed.block.text) - placed.link_chars, 0)
    return unlinked if unlinked >= PROSE_LENGTH else unlinked // 3


def tally(blocks: Sequence[PlacedBlock], measure: Callable[[PlacedBlock], int]) -> Callable[[Region], int]:
    """A function that sums the measure over those of the blocks that a region holds."""
    indexes = [each.index for each in blocks]
    sums = [0, *accumulate(map(measure, blocks))]
    return lambda region: sums[bisect_left(indexes, region.end)] - sums[bisect_left(indexes, region.start)]


def covered(regions: Iterable[Region]) -> set[int]:
    indexes: set[int] = set()
    end = 0
    for region in sorted(regions, key=lambda region: region.start):
        indexes.update(range(max(region.start, end), region.end))
        end = max(region.end, end)
    return indexes


def inside(blocks: Iterable[PlacedBlock], regions: Iterable[Region]) -> list[PlacedBlock]:
    indexes = covered(regions)
    return [each for each in blocks if each.index in indexes]


def outside(blocks: Iterable[PlacedBlock], regions: Iterable[Region]) -> list[PlacedBlock]:
    indexes = covered(regions)
    return [each for each in blocks if each.index not in indexes]


def headline(blocks: Iterable[PlacedBlock]) -> PlacedBlock | None:
    """The first `h1`, preferring one that is no link, as a site's name usually is."""
    return min((each for each in blocks if each.block.level == 1), key=lambda each: each.link_chars > 0, default=None)


@lru_cache(maxsize=2048)
def _words(names: str) -> str:
    return _WORD_BREAK.sub(" ", _NOT_A_NAME.sub("", names)).lower()
