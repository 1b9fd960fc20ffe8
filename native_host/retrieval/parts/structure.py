"""What is known of a document's structure, worked out once for each index and only when it is asked for."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from native_host.retrieval.parts.bibliography import Entry, find_bibliographies, numbered_references
from native_host.retrieval.parts.headings import Heading, find_headings
from native_host.retrieval.parts.label_places import Spots, numbered_equations, opening_labels
from native_host.retrieval.parts.units import Unit, chars_of, units_by_document

if TYPE_CHECKING:
    from native_host.retrieval.index import Index

_MOST_PROSE = {"statement": 1000, "notes": 2000, "extra": 4000}
"""Characters, beyond which the heading is over content after all."""


@dataclass(eq=False)
class Structure:
    units: list[Unit]

    @property
    def printed(self) -> bool:
        return self.units[0].block.page is not None

    @cached_property
    def headings(self) -> list[Heading]:
        return find_headings(self.units)

    @cached_property
    def bibliographies(self) -> list[range]:
        return find_bibliographies(self.units, self.headings)

    @cached_property
    def references(self) -> list[list[Entry]]:
        """The numbered bibliographies, longest first."""
        parts = (self.units[span.start : span.stop] for span in self.bibliographies)
        return sorted((each for units in parts for each in numbered_references(units)), key=len, reverse=True)

    @cached_property
    def _openings(self) -> dict[str, Spots]:
        return opening_labels(self.units)

    @cached_property
    def _equations(self) -> Spots:
        return numbered_equations(self.units)

    def labelled(self, kind: str) -> Spots:
        """Where the equations, tables, figures or theorems are."""
        return (self._equations if kind == "equation" else {}) or self._openings.get(kind, {})

    @cached_property
    def back_matter(self) -> set[int]:
        """The places of the units that are about the document and not part of what it says, its contents included."""
        places = {place for span in self.bibliographies for place in span}
        headings = [each for each in self.headings if self.units[each.start].block.main]
        resumes = {each.start for each in headings if each.role != "appendix"}
        for heading in reversed(headings):
            span = range(heading.start, heading.end)
            # "Funding" and "Notes" are back matter only where no ordinary section comes next.
            closing = heading.end in places or heading.end not in resumes
            if heading.role == "contents":
                places.update(self._contents(span))
            elif heading.role == "extra" or (closing and heading.role in ("notes", "statement")):
                prose = chars_of(unit for place in span if place not in places and _is_prose(unit := self.units[place]))
                places.update(span if prose <= _MOST_PROSE[heading.role] else ())
        return places

    def _contents(self, span: range) -> range:
        """It ends where prose begins. "Contents" may also be what a box holds, and then it names no heading."""
        span = range(span.start, next((place for place in span if _is_prose(self.units[place])), span.stop))
        listed = "\n".join(self.units[place].block.text for place in span)
        later = islice((each.title for each in self.headings if each.start >= span.stop), 10)
        return span if self.printed or any(title in listed for title in later) else range(0)


def _is_prose(unit: Unit) -> bool:
    block = unit.block
    return block.main and block.kind == "paragraph" and block.text.endswith((".", "。")) and ". . ." not in block.text


_known: "WeakKeyDictionary[Index, list[Structure]]" = WeakKeyDictionary()


def structures(index: "Index") -> list[Structure]:
    """One for each document that has any text."""
    if index not in _known:
        _known[index] = [Structure(units) for units in units_by_document(index.passages)]
    return _known[index]
