"""The things in a document that come one after another: lists, rows of tables and repeated headings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from native_host.retrieval.parts.label_names import Label
from native_host.retrieval.parts.label_targets import spots_of, table_under
from native_host.retrieval.parts.structure import Structure
from native_host.retrieval.parts.units import Unit
from native_host.retrieval.passages import Passage
from ocr.blocks import Block

_MARKER = re.compile(r"(?P<indent> *)(?:(?P<number>\d{1,9})\\?[.)] |\\?[-*•] )")
_COUNTED_HEADING = re.compile(r"(?P<word>[^\W\d_]*)\s?#?(?P<number>\d{1,3})(?:[.:)：、]?(?:\s|$)|[：、])")
_NUMERIC_CELL = re.compile(r"[^\w]*\d[\d.,:/ -]*\W*")
_TOTAL = re.compile(
    r"\W*(?:(?:grand |sub)?totals?|sum|average|mean|gesamt|summe|итого|всего)\b|合计|总计|المجموع", re.I
)
_LONGEST_LEAD_IN = 120


@dataclass(frozen=True, slots=True)
class Member:
    text: str
    passages: Sequence[Passage]
    number: int | None = None


@dataclass(slots=True)
class Series:
    kind: str
    """One of "list", "table" or "headings"."""
    start: int
    members: list[Member] = field(default_factory=list)
    names: tuple[str, ...] = ()
    """The line that leads in to it and the heading over it; for headings, the word that they repeat."""
    header: str = ""
    end: int = 0
    exact: bool = True
    """False where members may be missing or may be no members, so that it only makes another series less clear."""
    nested: bool = False


def counts_up(members: Sequence[Member]) -> bool:
    """Whether their numbers, if they have any, are 1, 2, 3."""
    return all(member.number in (None, nth) for nth, member in enumerate(members, start=1))


def find_series(structure: Structure) -> list[Series]:
    """Those of the main content, in order."""
    units = structure.units
    found = [*_lists(structure), *(_table(place, structure) for place in table_places(structure))]
    found = [each for each in found if each.members and each.start not in structure.back_matter]
    titles = {each.start: each.title for each in structure.headings if units[each.start].block.main}
    starts, title = {each.start: each for each in found}, ""
    for place in range(len(units)):
        if series := starts.get(place):
            series.names = tuple(
                dict.fromkeys(filter(None, (_lead_in(units[place - 1].block) if place else "", title)))
            )
        title = titles.get(place, title)
    return sorted([*found, *_repeated_headings(structure)], key=lambda each: each.start)


def _lead_in(block: Block) -> str:
    is_line = block.kind in ("paragraph", "caption") and block.main and len(block.text) <= _LONGEST_LEAD_IN
    is_name = len(block.text.split()) <= 3 and block.text[-1].isalpha()
    return block.text if is_line and (is_name or block.kind == "caption" or block.text.endswith((":", "："))) else ""


def table_places(structure: Structure) -> list[int]:
    return [place for place, unit in enumerate(structure.units) if unit.block.kind == "table" and unit.block.main]


def labelled_table(label: Label, structure: Structure) -> Series | None:
    spots = spots_of(label, structure)
    place = table_under(spots[0], structure) if len(spots) == 1 else None
    return None if place is None else _table(place, structure)


def _lists(structure: Structure) -> Iterator[Series]:
    units = structure.units
    lists: list[Series] = []
    current: Series | None = None
    for place, unit in enumerate(units):
        block = unit.block
        if structure.printed and not block.main:
            continue
        marker = _MARKER.match(block.markdown) if block.kind in ("list", "paragraph") else None
        if not marker or marker["indent"]:
            if current and block.kind == "list":
                current.nested, current.end = current.nested or bool(marker), place + 1
            else:
                current = None
            continue
        number = int(marker["number"]) if marker["number"] else None
        # A picture or a code sample may interrupt a numbered list.
        if number and lists and lists[-1].members[-1].number == number - 1:
            current = lists[-1]
        elif not current or number == 1 or (number is None) != (current.members[-1].number is None):
            lists.append(current := Series("list", place))
        current.members.append(Member(block.text, unit.passages, number))
        current.end = place + 1
        current.exact &= block.kind == "list" or not structure.printed
    for each in lists:
        if len(each.members) > 1 and any(unit.block.main for unit in units[each.start : each.end]):
            # Forums lay out whole posts as bullets, with a header and a footer among them.
            is_layout = not each.members[0].number and not each.nested and each.end - each.start > 3 * len(each.members)
            each.exact &= not is_layout
            each.exact &= not structure.printed or not _may_go_on(each, units)
            yield each


def _table(place: int, structure: Structure) -> Series:
    unit = structure.units[place]
    header, *rows = lines = unit.block.text.split("\n")
    holders = [each for each in unit.passages for sentence in each.sentences if sentence.block is unit.block]
    members = [Member(row, holders[nth : nth + 1]) for nth, row in enumerate(rows, start=1)]
    series = Series("table", place, members, header=header, end=place + 1)
    # Merged cells make headers of several rows, and rows that are titles. A first row with numbers may be no header.
    series.exact = (
        len(holders) == len(lines)
        and not unit.block.markdown.startswith("<table")
        and not unit.block.regions
        and not any(map(_NUMERIC_CELL.fullmatch, header.split(" | ")))
        and "|  |" not in header
        and not any(row == header or _TOTAL.match(row) for row in rows)
        and not (structure.printed and _may_go_on(series, structure.units))
    )
    return series


def _may_go_on(series: Series, units: Sequence[Unit]) -> bool:
    """Whether it touches a page break, beyond which there may be more of it."""
    from_one = series.members[:1] and series.members[0].number == 1
    sides = [
        (series.end - 1, units[series.end :]),
        *([] if from_one else [(series.start, units[: series.start][::-1])]),
    ]
    for edge, beyond in sides:
        content = (unit.block for unit in beyond if unit.block.main and unit.block.kind != "footnote")
        for block in islice(content, 1):
            if block.page != units[edge].block.page and block.kind not in ("heading", "caption"):
                return True
    return False


def _repeated_headings(structure: Structure) -> Iterator[Series]:
    """Such as "Step 1", "Step 2", or the "1.", "2." of an article that is one long list."""
    runs: dict[tuple[str, int], list[Series]] = defaultdict(list)
    for heading in structure.headings:
        unit, match = structure.units[heading.start], _COUNTED_HEADING.match(heading.title)
        if match and unit.block.main and not structure.printed:
            word, number = match["word"].lower(), int(match["number"])
            own = runs[word, heading.level]
            if not own or (number == 1 and own[-1].members[-1].number != 2):
                own.append(Series("headings", heading.start, names=(word,) if word else ()))
            own[-1].members.append(Member(heading.title, unit.passages[:1], number))
            own[-1].end = heading.end
    return (each for own in runs.values() for each in own if len(each.members) > 1)
