"""Answers from a document's structure alone: how many there are, and which is the nth.

What comes back is shown as the answer, so every doubt gives None.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from native_host.retrieval.index import Index
from native_host.retrieval.label_names import WORDS, Label
from native_host.retrieval.labels import mentions
from native_host.retrieval.outline import sections
from native_host.retrieval.passages import Passage
from native_host.retrieval.series import Member, Series, find_series, labelled_table, table_places
from native_host.retrieval.structure import Structure, structures
from native_host.retrieval.units import chars_of
from native_host.retrieval.whole_questions import (
    LAST,
    Occurrences,
    Request,
    asks_about_whole,
    occurrences_in,
    request_in,
)
from native_host.retrieval.words import terms

__all__ = ["Enumeration", "asks_about_whole", "enumerated"]

_MOST_CITED = 5
_LONGEST_QUOTE = 400
_MOST_TITLES = 12
_LONG_LIST = 10
_FEW_HEADINGS = 3
_SPACED = r"[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
# Their lists hold nothing else, which cannot be said of a list under "Deaths" or "Employees".
_ONE_TO_AN_ITEM = frozenset(terms("ingredient tip question requirement feature zutaten ingrediente ингредиент"))
_STEPS = re.compile(
    r"\b(?:steps?|instructions|directions|method|procedure|schritte?|anleitung|zubereitung|pasos?|étapes?"
    r"|шаги?)\b|步骤|خطو",
    re.IGNORECASE,
)

_Found = tuple[str, Iterable[Passage]] | None


@dataclass(frozen=True, slots=True)
class Enumeration:
    fact: str
    passages: tuple[Passage, ...]
    complete: bool
    """False while some pages are unread; the fact then says so too."""


def enumerated(index: Index, question: str) -> Enumeration | None:
    occurrences = occurrences_in(question)
    request = None if occurrences else request_in(question)
    if not (occurrences or (request and _may_be_exact(request))) or len(index.documents) != 1 or not index.passages:
        return None
    (structure,) = structures(index)
    found = _answer(request, structure, index) if request else occurrences and _occurrences(occurrences, structure)
    if not found:
        return None
    fact, passages = found
    complete = not index.documents[0].pending
    fact = fact if complete else f"In the pages read so far: {fact}"
    return Enumeration(fact, tuple(dict.fromkeys(passages))[:_MOST_CITED], complete)


def _may_be_exact(request: Request) -> bool:
    return bool(request.part or request.scope in ("list", "table") or _is_itemised(request))


def _is_itemised(request: Request) -> bool:
    return len(request.others) == 1 and bool(_ONE_TO_AN_ITEM.intersection(terms(request.others[0])))


def _answer(request: Request, structure: Structure, index: Index) -> _Found:
    if request.part not in WORDS:
        return _from_series(request, structure)
    if request.others or request.scope in ("list", "table"):
        return None
    if request.part == "section":
        return _sections(request, structure, index)
    if request.part == "reference":
        return _references(request, structure)
    return _labelled(request.part, structure) if request.nth is None else None


def _sections(request: Request, structure: Structure, index: Index) -> _Found:
    if request.inside or request.noun.startswith("sub"):
        return None
    chapters = [each for each in structure.headings if each.top and each.number.isdecimal() and each.role != "appendix"]
    if len(chapters) > 1:
        members = [Member(each.title, structure.units[each.start].passages, int(each.number)) for each in chapters]
        beyond = Label("section", str(len(members) + 1), "")
        hidden = any(each.number.partition(".")[0] == beyond.number for each in structure.headings)
        if not Series("headings", 0, members).counts_up or hidden or any(mentions(beyond, structure)):
            return None
        noun, besides = "numbered section", ""
    elif structure.printed or request.noun.startswith("chap"):
        return None  # type size alone is too poor a guide
    else:
        members = [Member(each.title, each.passages[:1]) for each in sections(index) if each.title]
        left_out = [each.title for each in structure.headings if each.top and each.start in structure.back_matter]
        noun, besides = "top-level section", f", not counting {_quoted(left_out)}" * bool(left_out)
    if len(members) < 2:
        return None
    if request.nth is not None:
        return _pick(members, request.nth, noun, f"the document{besides}{',' * bool(besides)}")
    titles = f": {_quoted(each.text for each in members)}" * (len(members) <= _MOST_TITLES)
    return f"The document has {_amount(len(members), noun)}{titles}{besides}.", _ends(members)


def _references(request: Request, structure: Structure) -> _Found:
    if len(structure.references) == 1:
        entries = structure.references[0]
        members = [Member(entry.text, entry.passages, entry.number) for entry in entries]
        beyond = Label("reference", str(len(members) + 1), "")
        if not Series("list", 0, members).counts_up or any(mentions(beyond, structure)):
            return None
        noun = "numbered reference"
    elif len(structure.bibliographies) == 1 and not structure.references and not structure.printed:
        (span,) = structure.bibliographies
        units = [unit for unit in structure.units[span.start : span.stop] if unit.block.main]
        if (
            units[:1] != [structure.units[span.start]]
            or units[0].block.kind != "heading"
            or not all(unit.block.kind == "list" for unit in structure.units[span.start + 1 : span.start + len(units)])
        ):
            return None
        listed = structure.units[span.start + 1 : span.start + len(units)]
        if listed != units[1:] or any(
            unit.block.kind == "list" for unit in structure.units[span.start + len(units) :][:1]
        ):
            return None
        members = [Member(unit.block.text, unit.passages) for unit in listed if unit.block.markdown.startswith("- ")]
        noun = "reference"
    else:
        return None
    if request.nth is not None:
        return _pick(members, request.nth, noun, "the document")
    return (f"The document has {_amount(len(members), noun)}.", _ends(members)) if members else None


def _labelled(kind: str, structure: Structure) -> _Found:
    """Only where the numbers run without a gap and the text speaks of no next one."""
    spots, units = structure.labelled(kind), structure.units
    if not spots and kind == "table" and not structure.printed and (places := table_places(structure)):
        return f"The main content has {_amount(len(places), kind)}.", (units[each].passages[0] for each in places)
    runs: dict[str, list[int]] = {}
    for key, own in spots.items():
        match = re.fullmatch(r"(.*?)(\d+)", key)
        if not match or len(own) > 1:
            return None
        runs.setdefault(match[1], []).append(int(match[2]))
    for stem, numbers in runs.items():
        beyond = Label(kind, f"{stem}{len(numbers) + 1}", "")
        if sorted(numbers) != list(range(1, len(numbers) + 1)) or any(mentions(beyond, structure)):
            return None
    # Where chapters share one counter among theorems and lemmas, gaps have ruled it out by now.
    cited = [units[own[0].place].passages_at(own[0].offset, own[0].offset + 1)[0] for own in spots.values()]
    return (f"The document has {_amount(len(spots), f'numbered {kind}')}.", [cited[0], cited[-1]]) if spots else None


def _from_series(request: Request, structure: Structure) -> _Found:
    series = _meant(request, structure)
    if not series or not series.exact or not series.members:
        return None
    members, name = series.members, f" under {_quoted(series.names[:1])}" * bool(series.names)
    numbers = [each.number for each in members]
    counts_down = numbers == list(range(len(members), 0, -1))
    if not series.counts_up and not (counts_down and request.nth is None):
        return None
    if series.kind == "table":
        whole = request.scope_label.written if request.scope_label else f"the table{name}"
        if request.part == "column":
            cells = series.header.split(" | ")
            if not all(map(str.strip, cells)) or any(each.text.count(" | ") >= len(cells) for each in members):
                return None
            members, noun = [Member(cell, structure.units[series.start].passages[:1]) for cell in cells], "column"
            if request.inside:
                return None
        else:
            noun, whole = "row", f"{whole}, below the header {_quoted([series.header])},"
    elif series.kind == "headings":
        noun, whole = f"numbered {series.names[0] if series.names else 'heading'}", "the document"
    else:
        noun, whole = "top-level item" if series.nested else "item", f"the list{name}"
    if request.nth is not None:
        return _pick(members, request.nth, noun, whole)
    return f"{whole[0].upper()}{whole[1:]} has {_amount(len(members), noun)}.", _ends(members)


def _meant(request: Request, structure: Structure) -> Series | None:
    """The one series that the question can be about."""
    tabular = request.part in ("row", "column") or request.scope == "table"
    if request.part in ("list", "word", "heading") or (tabular and request.part not in ("row", "column", "item")):
        return None
    if request.scope_label:
        return None if request.others else labelled_table(request.scope_label, structure)
    everything = find_series(structure)
    kinds = (
        ("table",) if tabular else ("list", "headings") if request.scope == "list" else ("list", "headings", "table")
    )
    found = [each for each in everything if each.kind in kinds]
    if tabular and structure.printed and structure.units[-1].block.page != structure.units[0].block.page:
        return None  # a page of which only the text is known hides its tables
    if request.scope_nth:
        found = [each for each in found if each.kind != "headings"]
        usable = not request.others and not structure.printed and abs(request.scope_nth) <= len(found)
        return (
            found[request.scope_nth - (request.scope_nth > 0)]
            if usable and request.part in ("row", "column", "item")
            else None
        )
    if request.others:
        wanted = {word for each in request.others for word in terms(each) or [each]}
        if request.part in ("step", "comment") or not (
            request.part or request.scope == "list" or _is_itemised(request)
        ):
            return None
        found = [each for each in found if any(_is_named(name, wanted) for name in each.names)]
    elif request.part == "step":
        named = [each for each in found if each.kind != "table" and any(map(_STEPS.search, each.names))]
        found = named or [
            each for each in found if each.members[0].number and _fills(each, structure) and each.kind == "list"
        ]
    elif request.part == "comment":
        found = [
            each
            for each in found
            if each.kind == "headings" and _is_named(" ".join(each.names), set(terms(request.noun)))
        ]
    elif not request.part:
        return None
    elif not tabular:
        # Among short lists, only the long one has a 20th item.
        if (request.nth or 0) >= _LONG_LIST:
            found = [each for each in found if len(each.members) >= (request.nth or 0)] or found
        few_headings = sum(structure.units[each.start].block.main for each in structure.headings) <= _FEW_HEADINGS
        if not (request.scope == "list" and few_headings) and not any(
            _fills(each, structure) or (len(each.members) >= _LONG_LIST and (request.scope == "list" or request.nth))
            for each in found
        ):
            return None
    return found[0] if len(found) == 1 else None


def _is_named(name: str, wanted: set[str]) -> bool:
    return bool(wanted) and set(terms(name)) - set(terms("list table")) == wanted


def _fills(series: Series, structure: Structure) -> bool:
    """Whether it is a good part of the page, and not a few points beside a list that has no markup."""
    main = chars_of(unit for unit in structure.units if unit.block.main)
    return 3 * chars_of(structure.units[series.start : series.end]) >= main


def _occurrences(asked: Occurrences, structure: Structure) -> _Found:
    phrase = r"\s+".join(map(re.escape, asked.phrase.split())).replace("'", "['’]")
    # "US" and "WHO" are not "us" and "who".
    pattern = re.compile(phrase, re.NOFLAG if asked.phrase.isupper() else re.IGNORECASE)
    joined = re.compile(f"{_SPACED}{{2}}")
    main = aside = within_words = 0
    passages: list[Passage] = []
    for unit in structure.units:
        text = unit.block.text
        for match in pattern.finditer(text):
            if any(edge and joined.match(text, edge - 1) for edge in match.span()):
                within_words += unit.block.main
            elif unit.block.main:
                main += 1
                passages += unit.passages_at(*match.span()) if len(passages) < 10 * _MOST_CITED else []
            else:
                aside += 1
    if not main and not asked.literal:
        return None  # the thing may be there under another name
    more = [f"{within_words} more inside longer words"] * bool(within_words)
    more += [f"{aside} more outside the main content"] * bool(aside)
    fact = f"{_quoted([asked.phrase])} occurs {_amount(main, 'time')} in the text"
    return f"{fact}{f' (and {_joined(more)})' * bool(more)}.", passages


def _pick(members: Sequence[Member], nth: int, noun: str, whole: str) -> _Found:
    if abs(nth) > len(members):
        return None
    member = members[nth - (nth > 0)]
    suffix = "th" if nth % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(nth % 10, "th")
    place = f"{nth}{suffix}" if nth > 0 else "last" if nth == LAST else "second to last"
    return f"The {place} {noun} of {whole} is {_quoted([member.text])}.", member.passages


def _ends(members: Sequence[Member]) -> list[Passage]:
    return [*members[0].passages[:1], *members[-1].passages[:1]]


def _amount(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else re.sub('(?<=[lr])y$', 'ie', noun) + 's'}"


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def _quoted(texts: Iterable[str]) -> str:
    return _joined([f"“{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}”" for text in texts])
