"""Answers from a document's structure alone: how many there are, and which is the nth.

What comes back is shown as the answer, so every doubt gives None.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from native_host.retrieval.index import Index
from native_host.retrieval.parts.label_names import WORDS, Label, labels_in
from native_host.retrieval.parts.label_targets import spots_of
from native_host.retrieval.parts.labels import may_have_section, mentions
from native_host.retrieval.parts.outline import sections
from native_host.retrieval.parts.series import Member, counts_up, table_places
from native_host.retrieval.parts.series_choice import may_mean_series, series_meant
from native_host.retrieval.parts.structure import Structure, structures
from native_host.retrieval.parts.whole_questions import (
    LAST,
    Occurrences,
    Request,
    asks_about_whole,
    occurrences_in,
    request_in,
)
from native_host.retrieval.passages import Passage
from native_host.retrieval.words import terms

__all__ = ["Enumeration", "asks_about_whole", "enumerated"]

_MOST_CITED = 5
_LONGEST_QUOTE = 400
_MOST_TITLES = 12
_LONG_LIST = 10
_SPACED = r"[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
_JOINED = re.compile(rf"(?:{_SPACED}|\\){_SPACED}|\d[.,]\d|(?<=\d)[.,]\d")
_MARK = re.compile("[¹²³⁰⁴-⁹\U0001d400-\U0001d7ff]")
_REST_OF_WORD = re.compile(r"[.,]?\w*")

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
    is_understood = occurrences or (request and (request.part in WORDS or may_mean_series(request)))
    if not is_understood or len(index.documents) != 1 or not index.passages:
        return None
    (structure,) = structures(index)
    found = _answer(request, structure, index) if request else occurrences and _occurrences(occurrences, structure)
    if not found:
        return None
    fact, passages = found
    complete = not index.documents[0].pending
    fact = fact if complete else f"In the pages read so far: {fact}"
    return Enumeration(fact, tuple(dict.fromkeys(passages))[:_MOST_CITED], complete)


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
        if not counts_up(members) or may_have_section(beyond.number, structure) or any(mentions(beyond, structure)):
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
    if len(structure.bibliographies) != 1 or len(structure.references) > 1:
        return None
    if structure.references:
        entries, start = structure.references[0], structure.bibliographies[0].start
        if entries[0].parts[0][0] not in structure.units[start : start + 2]:
            return None  # others without a number come first
        members = [Member(entry.text, entry.passages, entry.number) for entry in entries]
        noun = "numbered reference"
    else:
        members, noun = _bulleted_references(structure), "reference"
    beyond = Label("reference", str(len(members) + 1), "")
    if not members or not counts_up(members) or any(mentions(beyond, structure)):
        return None
    if request.nth is not None:
        return _pick(members, request.nth, noun, "the document")
    return f"The document has {_amount(len(members), noun)}.", _ends(members)


def _bulleted_references(structure: Structure) -> list[Member]:
    """Where a heading has one list under it and nothing else. In print, nothing marks where an entry starts."""
    span = structure.bibliographies[0]
    heading, *under = structure.units[span.start : span.stop]
    listed = list(takewhile(lambda unit: unit.block.kind == "list", under))
    if structure.printed or heading.block.kind != "heading" or any(unit.block.main for unit in under[len(listed) :]):
        return []
    return [Member(unit.block.text, unit.passages) for unit in listed if unit.block.markdown.startswith("- ")]


def _labelled(kind: str, structure: Structure) -> _Found:
    """Only where the numbers run without a gap and the text speaks of no other."""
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
    spoken_of = (label for unit in units for _, _, labels in labels_in(unit.block.text, kind) for label in labels)
    if any(label.kind == kind and label.sure and not spots_of(label, structure) for label in spoken_of):
        return None
    cited = [units[own[0].place].passages_at(own[0].offset, own[0].offset + 1)[0] for own in spots.values()]
    return (f"The document has {_amount(len(spots), f'numbered {kind}')}.", [cited[0], cited[-1]]) if spots else None


def _from_series(request: Request, structure: Structure) -> _Found:
    series = series_meant(request, structure)
    if not series or not series.exact or not series.members:
        return None
    members, name = series.members, f" under {_quoted(series.names[:1])}" * bool(series.names)
    numbers = [each.number for each in members]
    counts_down = numbers == list(range(len(members), 0, -1))
    if not counts_up(members) and not (counts_down and request.nth is None):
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
            noun, whole = "row", whole if (request.nth or 0) < 0 else f"{whole}, below {_quoted([series.header])},"
    elif series.kind == "headings":
        noun, whole = f"numbered {series.names[0] if series.names else 'heading'}", "the document"
    else:
        noun, whole = "top-level item" if series.nested else "item", f"the list{name}"
    if request.nth is not None:
        return _pick(members, request.nth, noun, whole)
    # A long list may go on over further web pages.
    where = " on this page" * (len(members) >= _LONG_LIST and not structure.printed and noun != "column")
    return f"{whole[0].upper()}{whole[1:]} has {_amount(len(members), noun)}{where}.", _ends(members)


def _occurrences(asked: Occurrences, structure: Structure) -> _Found:
    if _MARK.search(asked.phrase):
        return None
    # A PDF's plain text keeps some of the hyphens that end its lines.
    within = "(?:- )?" * structure.printed
    phrase = r"\s+".join(within.join(map(re.escape, word)) for word in _plain(asked.phrase).split())
    is_stop_word = not terms(asked.phrase.lower())
    # "US" and "WHO" are not "us" and "who".
    pattern = re.compile(phrase, re.NOFLAG if asked.phrase.isupper() and is_stop_word else re.IGNORECASE)
    main = aside = 0
    longer: list[str] = []
    passages: list[Passage] = []
    for unit in structure.units:
        text = _plain(unit.block.text)
        for match in pattern.finditer(text):
            if match.start() and _JOINED.match(text, match.start() - 1):
                continue
            if _JOINED.match(text, match.end() - 1):
                longer += [match[0] + _REST_OF_WORD.findall(text[match.end() : match.end() + 30])[0]] * unit.block.main
            elif unit.block.main:
                main += 1
                passages += unit.passages_at(*match.span()) if len(passages) < 10 * _MOST_CITED else []
            else:
                aside += 1
    if not main and not asked.literal:
        return None  # the thing may be there under another name
    more = [f"{len(longer)} more as the start of something longer, such as {_quoted(longer[:1])}"] * bool(longer)
    more += [f"{aside} more outside the main content"] * bool(aside)
    return (
        f"{_quoted([asked.phrase])} occurs {_amount(main, 'time')} in the text{f' ({_joined(more)})' * bool(more)}.",
        passages,
    )


def _plain(text: str) -> str:
    """Without ligatures and raised letters, and with a note's mark or a formula's letter apart from its word."""
    return text if text.isascii() else unicodedata.normalize("NFKC", _MARK.sub(" ", text)).replace("’", "'")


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
