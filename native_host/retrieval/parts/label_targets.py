"""The passages that make up the thing that a label names in one document, most needed first."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from native_host.retrieval.parts.bibliography import numbered_entries
from native_host.retrieval.parts.label_names import Label, key_of, label_opening
from native_host.retrieval.parts.label_places import Spot
from native_host.retrieval.parts.structure import Structure
from native_host.retrieval.parts.units import Unit, passages_of
from native_host.retrieval.passages import Passage
from ocr.blocks import Block

_PROSE = re.compile(r"(?:\b[A-Za-zÀ-ÿА-я]{2,},? ){3}|[\u4e00-\u9fff]{2}|[\u0620-\u064a]{3}|^(?:where|with|Here)\b")
_EXPLAINS = re.compile(r"[a-zà-ÿа-я]|Here\b|Where\b|Hier|Dabei|Aquí|Ici|Здесь|其中|式中|حيث")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_NAMESAKES = 3
_MOST_FRAGMENTS = 30
_STATEMENT_PASSAGES = 4


def target_of(label: Label, structure: Structure) -> list[Passage]:
    if label.kind in ("section", "appendix"):
        return _section(label, structure)
    if label.kind == "page":
        return _page(label.key, structure.units)
    if label.kind == "reference":
        return _reference(label.key, structure)
    if label.kind == "footnote":
        return _footnote(label.key, structure) or ([] if structure.printed else _reference(label.key, structure))
    if label.kind == "table" and not structure.labelled("table") and not structure.printed:
        tables = [unit for unit in structure.units if unit.block.kind == "table" and unit.block.main]
        return passages_of(unit for nth, unit in enumerate(tables, start=1) if str(nth) == label.key)
    around = {"equation": _equation, "table": _table, "figure": _caption}.get(label.kind, _statement)
    return [passage for spot in spots_of(label, structure) for passage in around(spot, structure)]


def spots_of(label: Label, structure: Structure) -> list[Spot]:
    """Figure 3b falls back on 3, of which it is a part, and 3 on its parts."""
    spots, key = structure.labelled(label.kind), label.key
    whole = re.sub(r"(?<=\d)[a-z]$", "", key)
    parts = [spot for letter in "abcdefgh" for spot in spots.get(key + letter, ())]
    return (spots.get(key) or spots.get(whole) or parts)[:_MOST_NAMESAKES]


def table_under(spot: Spot, structure: Structure) -> int | None:
    """The place of a caption's table. Between two tables, it is on the side where the other captions have theirs."""
    above, below = _tables_beside(spot.place, structure.units)
    if above is None or below is None:
        return below if above is None else above
    sides = [_tables_beside(own[0].place, structure.units) for own in structure.labelled("table").values()]
    lean = sum((over is not None) - (under is not None) for over, under in sides)
    return above if lean > 0 else below


def _tables_beside(place: int, units: Sequence[Unit]) -> tuple[int | None, int | None]:
    def nearest(step: int) -> int | None:
        for other in (place + step, place + 2 * step):
            if not 0 <= other < len(units) or (block := units[other].block).page != units[place].block.page:
                break
            if block.kind == "table":
                return other
            if len(block.text) > 200 or _opens_something(block):
                break
        return None

    return nearest(-1), nearest(1)


def _beside(place: int, step: int, units: Sequence[Unit]) -> Iterator[Unit]:
    """The main content before or after a place, nearest first."""
    places = range(place + step, len(units) if step > 0 else -1, step)
    wanted = (units[each] for each in places if units[each].block.main or not units[place].block.main)
    return islice((unit for unit in wanted if unit.block.kind != "footnote"), _MOST_FRAGMENTS)


def _opens_something(block: Block) -> bool:
    return block.kind in ("heading", "caption") or bool(label_opening(block.text[:40]))


def _is_prose(unit: Unit) -> bool:
    return unit.block.kind not in ("formula", "table") and bool(_PROSE.search(unit.block.text))


def _equation(spot: Spot, structure: Structure) -> list[Passage]:
    units = structure.units
    own = units[spot.place]
    formula = own.passages_at(spot.offset, spot.offset + 1)
    before, after = list(_beside(spot.place, -1, units)), list(_beside(spot.place, 1, units))
    if own.block.kind != "formula":
        # The number stands after its formula, which may be in pieces.
        pieces = takewhile(lambda unit: not _is_prose(unit) and not unit.block.text.endswith(")"), before)
        formula = [*formula, *passages_of(pieces)[:2], *own.passages]
    lead_in = [unit.passages[-1] for unit in before if _is_prose(unit)][:1]
    explanation = [unit for unit in after if _is_prose(unit)][:1]
    return [*formula, *lead_in, *passages_of(unit for unit in explanation if _EXPLAINS.match(unit.block.text))[:2]]


def _caption(spot: Spot, structure: Structure) -> list[Passage]:
    own = structure.units[spot.place]
    is_bare = len(own.block.text) < 16  # "TABLE I", with its words on the next line
    return passages_of([own, *islice(_beside(spot.place, 1, structure.units), int(is_bare))])


def _table(spot: Spot, structure: Structure) -> list[Passage]:
    units, caption = structure.units, _caption(spot, structure)
    if (place := table_under(spot, structure)) is not None:
        return [*caption[:1], *units[place].passages, *caption[1:]]

    def is_rows(unit: Unit) -> bool:
        block = unit.block
        is_sentence = block.text.endswith((".", ":", "。")) and _is_prose(unit)
        return block.page == units[spot.place].block.page and not is_sentence and not label_opening(block.text[:40])

    above, below = (list(takewhile(is_rows, _beside(spot.place, step, units))) for step in (-1, 1))
    rows = max(below, above[::-1], key=lambda side: sum(map(str.isdigit, "".join(each.block.text for each in side))))
    return [*caption[:1], *passages_of(rows), *caption[1:]]


def _statement(spot: Spot, structure: Structure) -> list[Passage]:
    """A theorem or an algorithm has no marked end, so it runs to the next label or for a few passages."""
    own = structure.units[spot.place]
    rest = list(takewhile(lambda unit: not _opens_something(unit.block), _beside(spot.place, 1, structure.units)))
    steps = list(
        takewhile(lambda unit: unit.block.kind in ("code", "list", "table") or unit.block.text[0].isdigit(), rest)
    )
    above = [unit for unit in islice(_beside(spot.place, -1, structure.units), 1) if unit.block.kind == "code"]
    return passages_of([own, *(steps or above)]) + passages_of([own, *rest])[:_STATEMENT_PASSAGES]


def _section(label: Label, structure: Structure) -> list[Passage]:
    units = structure.units
    namesakes = [each for each in structure.headings if each.number and key_of(each.number) == label.key]
    if label.kind == "appendix" and label.key.isdecimal():
        namesakes = [each for each in namesakes if each.role == "appendix"]
    if namesakes:
        best = min(namesakes, key=lambda each: (not units[each.start].block.main, each.level))
        found = [unit for unit in units[best.start : best.end] if unit.block.main == units[best.start].block.main]
        owned = [passage for unit in found for passage in unit.owned]
        return list(dict.fromkeys([*owned[:1], *found[0].passages, *owned]))
    # A heading that is run into its paragraph, a clause of a contract, or a line of preformatted text
    sign = "(?:§ ?)?" if "." in label.number else "§ ?"
    start = re.compile(rf"^[ \t]*{sign}{re.escape(label.number)}\.?\s+[A-Z](?!.{{0,200}}(?:\.\.\.|\. \. |…))", re.M)
    for place, unit in enumerate(units):
        if label.number in unit.block.text and unit.block.kind != "table" and (match := start.search(unit.block.text)):
            rest = unit.passages_at(match.end(), len(unit.block.text))
            return [*rest, *passages_of(_beside(place, 1, units))][:_STATEMENT_PASSAGES]
    return []


def _page(key: str, units: Sequence[Unit]) -> list[Passage]:
    """The page that has the number printed on it, then the one that a viewer gives that number."""
    printed = [unit for unit in units if unit.block.page_label and key_of(unit.block.page_label) == key]
    counted = [unit for unit in units if str(unit.block.page) == key]
    return passages_of(sorted([*printed, *counted], key=lambda unit: not unit.block.main))


def _reference(key: str, structure: Structure) -> list[Passage]:
    found = (entry for entries in structure.references for entry in entries if str(entry.number) == key)
    return next((entry.passages for entry in found), [])


def _footnote(key: str, structure: Structure) -> list[Passage]:
    units, raised, key = structure.units, re.escape(key.translate(_SUPERSCRIPTS)), re.escape(key)
    for heading in structure.headings:
        if heading.role == "notes":
            for entry in numbered_entries(units[heading.start : heading.end]):
                if str(entry.number) == key:
                    return entry.passages
    marked = re.compile(rf"(?:{raised}(?![⁰¹²³⁴-⁹])|\(?{key}(?!\.?\d))")
    if notes := [unit for unit in units if unit.block.kind == "footnote" and marked.match(unit.block.text)]:
        return passages_of(notes[:_MOST_NAMESAKES])
    # "3See" in a PDF's plain text, and the mark three times over where LaTeXML puts a note inside its sentence
    plain = re.compile(rf"(?:^|\. )(?:{raised} ?|{key})(?:[A-Z][a-z. ]|http)|{raised}\s*{raised}\s*{key}")
    for unit in units:
        if unit.block.kind in ("paragraph", "footnote") and (match := plain.search(unit.block.text)):
            return unit.passages_at(match.end(), match.end() + 200)
    return []
