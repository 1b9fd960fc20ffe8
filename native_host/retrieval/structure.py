"""What is known of a document's structure, worked out once for each index and only when it is asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from native_host.retrieval.bibliography import Entry, find_bibliographies, numbered_entries
from native_host.retrieval.headings import Heading, find_headings
from native_host.retrieval.label_places import Spots, numbered_equations, opening_labels
from native_host.retrieval.units import Unit, chars_of, units_by_document

if TYPE_CHECKING:
    from native_host.retrieval.index import Index

_LONGEST_STATEMENT = 1000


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
        lists = (numbered_entries(self.units[span.start : span.stop]) for span in self.bibliographies)
        return sorted(filter(None, lists), key=len, reverse=True)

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
        resumes = {
            each.start for each in self.headings if each.role != "appendix" and self.units[each.start].block.main
        }
        for heading in reversed(self.headings):
            span = range(heading.start, heading.end)
            if not self.units[heading.start].block.main:
                continue
            # "Funding" and "Notes" are back matter only where no ordinary section comes next.
            closing = heading.end in places or heading.end not in resumes
            size = chars_of(unit for unit in self.units[span.start : span.stop] if unit.block.main)
            if (
                heading.role == "extra"
                or (heading.role == "notes" and closing)
                or (heading.role == "statement" and closing and size <= _LONGEST_STATEMENT)
            ):
                places.update(span)
            elif heading.role == "contents":
                places.update(self._contents(span))
        return places

    def _contents(self, span: range) -> range:
        """A table of contents ends where prose begins, which may be before the next heading."""
        for place in span[1:]:
            block = self.units[place].block
            is_prose = block.kind == "paragraph" and block.text.endswith((".", "。")) and ". . ." not in block.text
            if is_prose or (block.kind in ("heading", "table", "code") and not self.printed):
                return range(span.start, place)
        return span


_known: "WeakKeyDictionary[Index, list[Structure]]" = WeakKeyDictionary()


def structures(index: "Index") -> list[Structure]:
    """One for each document that has any text."""
    if index not in _known:
        _known[index] = [Structure(units) for units in units_by_document(index.passages)]
    return _known[index]
