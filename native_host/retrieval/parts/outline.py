"""A document's top-level sections, without its back matter."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING

from native_host.retrieval.parts.structure import Structure, structures
from native_host.retrieval.parts.units import units_by_document
from native_host.retrieval.passages import Passage

if TYPE_CHECKING:
    from native_host.retrieval.index import Index


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    """Empty for the text before the first heading."""
    passages: tuple[Passage, ...]


def sections(index: "Index") -> list[Section]:
    main = {passage.position for passage in index.main_passages}
    found: list[Section] = []
    for structure in structures(index):
        # A document that is all back matter, such as a reading list, still has to be summarised.
        found += list(_sections(structure, main, structure.back_matter)) or _sections(structure, main, set())
    return found


def reference_positions(passages: Sequence[Passage]) -> frozenset[int]:
    """The positions of the passages that are in a bibliography."""
    return frozenset(
        passage.position
        for units in units_by_document(passages)
        for span in Structure(units).bibliographies
        for place in span
        for passage in units[place].owned
    )


def _sections(structure: Structure, main: Set[int], left_out: Set[int]) -> Iterator[Section]:
    tops = [each for each in structure.headings if each.top and each.start not in left_out]
    starts = [0, *(each.start for each in tops), len(structure.units)]
    for title, start, end in zip(["", *(each.title for each in tops)], starts, starts[1:], strict=False):
        units = [structure.units[place] for place in range(start, end) if place not in left_out]
        passages = tuple(passage for unit in units for passage in unit.owned if passage.position in main)
        if passages:
            yield Section(title, passages)
