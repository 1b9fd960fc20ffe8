"""Finds lists of references, with or without a heading, and their numbered entries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from native_host.retrieval.parts.headings import Heading
from native_host.retrieval.parts.units import Unit, chars_of
from native_host.retrieval.passages import Passage
from ocr.blocks import Block

_DATED = re.compile(r"(?:1[6-9]|20)\d\d(?!\d)|https?:|www\.")
_AUTHOR = re.compile(
    r"(?:\[\w{1,10}\]\s*|\d{1,3}[.)]?\s+)?(?:"
    r"(?:[A-ZА-Я]\.[ -]?){1,3} ?[A-ZÀ-ÞА-Я][\w'’-]+(?:[,.:]| and | et al| & )"  # J. Smith,
    r"|[A-ZÀ-ÞА-Я][\w'’-]+,? (?:[A-ZА-Я]\.|[A-Z]{1,3}(?:[,.:]| \(| et al))"  # Smith, J. or Smith JK,
    r"|[A-ZÀ-Þ][\w'’-]+, [A-Z][\w. -]{1,30}(?: \(\d{4}|;|\. [\"“A-Z]))"  # Smith, John (2004)
    r"|[\^↑] |\[\d{1,3}\]\s*[^\W\d_a-z]"
)
_IMPRINT = re.compile(r"doi[:.]|DOI|arXiv|ISBN|\d\s?\(\d+\)[:,]\s?\d|\bpp\. ?\d|In Proc|\[[JMC]\]")
_BRACKETED = re.compile(r"(?:^|(?<=\s))\[(\d{1,4})\](?=\s*[^\s,.;)\[])")
_COUNTED = re.compile(r"(\d{1,4})\\?[.)]?\s+(?=\S)")
_FEWEST_ENTRIES = 4
_LONGEST_GAP = 2


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    parts: list[tuple[Unit, int, int]]
    """Stretches of blocks, since plain text from a PDF breaks anywhere."""

    @property
    def text(self) -> str:
        return " ".join(unit.block.text[start:end].strip() for unit, start, end in self.parts).strip()

    @property
    def passages(self) -> list[Passage]:
        return list(dict.fromkeys(each for unit, start, end in self.parts for each in unit.passages_at(start, end)))


def find_bibliographies(units: Sequence[Unit], headings: Sequence[Heading]) -> list[range]:
    """As ranges of places among the units, in order."""
    found: list[range] = []
    for heading in headings:
        named = heading.role in ("bibliography", "sources", "notes")
        if named and not (found and heading.start in found[-1]) and (span := _under(heading, units)):
            found.append(span)
    starts, ends = [0, *(span.stop for span in found)], [*(span.start for span in found), len(units)]
    found += [run for start, end in zip(starts, ends, strict=True) for run in _runs(units, range(start, end))]
    return sorted(found, key=lambda span: span.start)


def numbered_references(units: Sequence[Unit]) -> list[list[Entry]]:
    """One heading may be over notes and references that each count from 1, and over a page's footer as well."""
    lists: list[list[Entry]] = []
    for entry in numbered_entries(units):
        if not lists or entry.number == 1:
            lists.append([])
        lists[-1].append(entry)
    return [each for each in lists if any(_is_cited(entry.parts[0][0].block) for entry in each[:3])]


def numbered_entries(units: Sequence[Unit]) -> list[Entry]:
    """The entries of one list of references or notes."""
    bracketed = any(_BRACKETED.match(unit.block.text) for unit in units)
    entries: list[Entry] = []
    for unit in units:
        block, offset = unit.block, 0
        if block.kind == "heading" or (block.page and not block.main):
            continue
        # On a web page, only an item's own further lines are indented under it.
        goes_on = bool(block.page) or block.markdown.startswith(" ")
        for number, start in _entry_starts(block, bracketed):
            step = number - entries[-1].number if entries else 1
            if step == 1 or (not start and (bracketed or block.kind == "list" or number == 1 or 0 < step < 4)):
                if entries and start:
                    entries[-1].parts.append((unit, offset, start))
                entries.append(Entry(number, []))
                offset, goes_on = start, True
        if entries and goes_on:
            entries[-1].parts.append((unit, offset, len(block.text)))
    return entries


def _entry_starts(block: Block, bracketed: bool) -> list[tuple[int, int]]:
    if bracketed:
        return [(int(match[1]), match.start()) for match in _BRACKETED.finditer(block.text)]
    match = _COUNTED.match(block.markdown)
    return [(int(match[1]), 0)] if match and (block.kind == "list" or len(match[1]) < 4) else []


def _under(heading: Heading, units: Sequence[Unit]) -> range | None:
    """None where the name misleads: "References" in a manual of C++, "Literature" in an article on a country."""
    aside = not units[heading.start].block.main
    stops = (
        place
        for place in range(heading.start + 1, heading.end)
        if (block := units[place].block).kind == "caption" or (aside and block.main and block.kind != "list")
    )
    span = range(heading.start, next(stops, heading.end))
    body = units[span.start + 1 : span.stop]
    body = [unit for unit in body if unit.block.main] or body
    if heading.role == "bibliography":
        cited = [unit for unit in body if _is_cited(unit.block)]
    else:
        listed = heading.role == "sources"
        cited = [unit for unit in body if _is_entry(unit.block) or (listed and unit.block.kind == "list")]
    return span if cited and 3 * chars_of(cited) >= chars_of(body) else None


def _is_cited(block: Block) -> bool:
    """Enough under a heading that promises references; elsewhere it takes `_is_entry`."""
    text = block.text
    return block.kind == "list" or text.startswith("[") or bool(_DATED.search(text) or _AUTHOR.match(text))


def _is_entry(block: Block) -> bool:
    text = block.text
    if len(text) < 30 or block.kind not in ("paragraph", "list", "footnote"):
        return False
    if _AUTHOR.match(text):
        return text[0] in "^↑" or bool(_DATED.search(text))
    return block.kind == "list" and len(text) < 500 and bool(_DATED.search(text) and _IMPRINT.search(text))


def _runs(units: Sequence[Unit], places: range) -> Iterator[range]:
    run: list[int] = []
    count = 0
    for place in [*(place for place in places if _is_entry(units[place].block)), None]:
        if run and (place is None or not _joins(units[run[-1] + 1 : place])):
            if count >= _FEWEST_ENTRIES:
                yield range(run[0], run[-1] + 1)
            run, count = [], 0
        if place is not None:
            run.append(place)
            count += max(len(_BRACKETED.findall(units[place].block.text)), 1)


def _joins(between: Sequence[Unit]) -> bool:
    blocks = [unit.block for unit in between if unit.block.main or not unit.block.page]
    return len(blocks) <= _LONGEST_GAP and all(each.kind != "heading" and len(each.text) < 300 for each in blocks)
