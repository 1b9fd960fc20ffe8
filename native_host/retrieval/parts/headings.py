"""A document's headings: their numbers, how far each reaches, and which are the top-level ones."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from native_host.retrieval.parts.heading_names import APPENDIX, Role, role_of
from native_host.retrieval.parts.numerals import CHINESE, ROMAN, in_digits, value_of
from native_host.retrieval.parts.units import Unit, chars_of
from ocr.blocks import Block

_NUMBER = re.compile(
    rf"(?:(?i:chapter|section|kapitel|abschnitt|chapitre|cap[ií]tulo|sección|глава|раздел|الفصل|{APPENDIX})\s*"
    rf"|§\s?|第\s?)"
    rf"(?P<named>\d{{1,3}}(?:\.\d{{1,3}})*|{ROMAN}|[A-Z](?:\.\d{{1,2}})*|{CHINESE})(?:\s?[章节節]|\b)[\s.:：—–-]*"
    rf"|(?P<bare>\d{{1,3}}(?:\.\d{{1,3}})*|{ROMAN}|[A-Z](?:\.\d{{1,2}})*|(?:{CHINESE})(?=、))(?:[.)]?\s+|、)"
)
_WORD = re.compile(r"[^\W\d_]{2}")
_NOT_A_TITLE = re.compile(r"[=@]|[.,;。]$|\. \. |…|\s\d+$|\b[A-Z]\. |[a-z]{2}\. [A-Z]")
_RUN_IN = re.compile(rf"(?:\d{{1,2}}|{ROMAN})\.? [A-Z][A-Z -]{{4,60}}[A-Z](?= [A-Z][a-z ])")
_PAGE_NUMBER = re.compile(r"\s\d{1,4}$")
_LONGEST_PLAIN_HEADING = 100
_SHORTEST_PARAGRAPH = 80
_LOWEST, _UNRANKED = 8, 9
_SHARE_BEFORE_A_TITLE = 0.25


@dataclass(slots=True, eq=False)
class Heading:
    start: int
    """Its place among the document's units."""
    title: str
    number: str
    """In digits, such as "4.1" or "3.B"; an appendix has a letter."""
    role: Role
    level: int
    end: int = 0
    """The place after its last subsection."""
    top: bool = False
    chapter: bool = False
    """Whether it is one of the top-level headings that are numbered 1, 2, 3."""


def find_headings(units: Sequence[Unit]) -> list[Heading]:
    printed = units[0].block.page is not None
    guessed = printed or not any(unit.block.kind == "heading" for unit in units)
    headings = _without_contents_entries(list(_candidates(units, guessed)), units)
    _settle_letters(headings)
    if guessed:
        _rank_by_number(headings)
    headings = [each for each in headings if each.level < _UNRANKED or each.number or each.role != "body"]
    _find_ends(headings, len(units), guessed)
    _mark_top([each for each in headings if units[each.start].block.main], units)
    return headings


def _candidates(units: Sequence[Unit], guessed: bool) -> Iterator[Heading]:
    """A text file, or a PDF page of which only the text is known, has headings that are mere paragraphs."""
    for place, unit in enumerate(units):
        block = unit.block
        plain = guessed and block.kind == "paragraph" and block.main
        text = run_in[0] if plain and (run_in := _RUN_IN.match(block.text)) else block.text
        if not (block.kind == "heading" or (plain and len(text) <= _LONGEST_PLAIN_HEADING)):
            continue
        match = _NUMBER.match(text)
        name = text[match.end() :] if match else text
        number = (match["named"] or match["bare"]) if match else ""
        role = role_of(text if match and match["named"] else name)
        if guessed and not number and role == "body" and (plain or _is_fragment(block, units[place - 1].block)):
            continue
        if guessed and not _WORD.search(text):
            continue
        if not plain:
            yield Heading(place, text, number, role, block.level)
        elif not _NOT_A_TITLE.search(name) and not name[:1].islower():
            following = [each.block.text for each in units[place + 1 : place + 3]]
            opens_text = any(len(each) >= _SHORTEST_PARAGRAPH for each in [block.text[len(text) :], *following])
            if role != "body" or (opens_text and (not name or _WORD.match(name)) and not _is_next(number, following)):
                yield Heading(place, text, number, role, _UNRANKED)


def _is_fragment(block: Block, previous: Block) -> bool:
    """A line of prose beside large type, or the second line of a heading."""
    continues = previous is not block and previous.kind == "heading" and previous.size == block.size > 0
    return continues or block.text.partition(" ")[0].islower()


def _is_next(number: str, following: Sequence[str]) -> bool:
    """An item of a list has the next one right under it."""
    return number.isdecimal() and "".join(following).startswith((f"{int(number) + 1}. ", f"{int(number) + 1}) "))


def _without_contents_entries(headings: list[Heading], units: Sequence[Unit]) -> list[Heading]:
    kept: list[Heading] = []
    for heading in headings:
        listed = kept and kept[-1].role == "contents" and units[heading.start].block.page
        if not (listed and _PAGE_NUMBER.search(heading.title)):
            kept.append(heading)
    return kept


def _settle_letters(headings: Sequence[Heading]) -> None:
    """A letter is a roman numeral, a subsection under one, an appendix, or just the word "A"."""
    roman, letter, appendix, ending = 0, "@", "@", False
    for heading in headings:
        number = heading.number
        is_letter = len(number) == 1 and "A" <= number <= "Z"
        dotted = heading.title.startswith(f"{number}.")
        if is_letter and (heading.role == "appendix" or (ending and ord(number) == ord(appendix) + 1)):
            appendix, ending = number, True
            heading.role = "appendix" if heading.role == "body" else heading.role
        elif number.isascii() and number.isalpha() and value_of(number) == roman + 1:
            roman, letter, heading.number = roman + 1, "@", str(roman + 1)
        elif is_letter and dotted and roman and number > letter:
            letter, heading.number = number, f"{roman}.{number}"
        elif is_letter and heading.title.startswith(f"{number} "):
            heading.number = ""
        elif number:
            heading.number = in_digits(number)
        ending = ending or heading.role in ("bibliography", "appendix")


def _rank_by_number(headings: Sequence[Heading]) -> None:
    """Type size is a poor guide to rank, so the run of headings numbered 1, 2, 3 sets the top one."""
    chapters = _chapters(headings)
    if len(chapters) < 2:
        return
    top = Counter(each.level for each in chapters).most_common(1)[0][0]
    for chapter in chapters:
        chapter.chapter = True
    for heading in headings:
        inside = chapters[0].start < heading.start < chapters[-1].start
        if heading.chapter or heading.role == "appendix" or "." in heading.number:
            heading.level = 1 + heading.number.count(".")
        elif heading.role != "body":
            is_late_summary = heading.role == "abstract" and heading.start > chapters[0].start
            heading.level = _LOWEST if inside or is_late_summary else 1
        elif heading.level == _UNRANKED:
            heading.number = ""
        elif heading is headings[0] and heading.level <= top:
            heading.level = 0
        else:
            as_large = heading.level <= top < _UNRANKED and not heading.number
            heading.level = 1 if as_large and (not inside or heading.level < top) else _LOWEST


def _chapters(headings: Sequence[Heading]) -> list[Heading]:
    """The longest rising run of whole numbers at one rank, with a heading of no rank filling a gap in it."""
    numbered = [each for each in headings if each.number.isdecimal() and each.role != "appendix"]
    for level in sorted({each.level for each in numbered}):
        ranked = {each.number for each in numbered if each.level == level < _UNRANKED}
        run: list[Heading] = []
        for each in numbered:
            step = int(each.number) - (int(run[-1].number) if run else 0)
            sure = each.level == level < _UNRANKED
            if (sure and 0 < step <= 3) or (step == 1 and each.number not in ranked):
                run.append(each)
        if len(run) > 1:
            return run
    return []


def _find_ends(headings: Sequence[Heading], count: int, guessed: bool) -> None:
    open_ones: list[Heading] = []
    for heading in headings:
        while open_ones and not _holds(open_ones[-1], heading, guessed):
            open_ones.pop().end = heading.start
        heading.end = count
        open_ones.append(heading)


def _holds(parent: Heading, heading: Heading, guessed: bool) -> bool:
    if heading.role == "appendix" and parent.role not in ("body", "appendix"):
        return False
    if guessed and parent.role in ("abstract", "contents", "bibliography"):
        return False
    if parent.number and heading.number.startswith(f"{parent.number}."):
        return True
    return parent.level < heading.level and not (guessed and parent.level and heading.role == "bibliography")


def _mark_top(headings: list[Heading], units: Sequence[Unit]) -> None:
    """A heading that is alone in its rank, near the start and over others is a title, and no level."""
    total = chars_of(units)
    for nth in range(3):
        body = [each for each in headings if each.role == "body"]
        first = min(body, key=lambda each: each.level, default=None)
        if not first or first.chapter or sum(each.level == first.level for each in body) > 1:
            break
        is_parent = any(first.start < each.start < first.end for each in body)
        before = chars_of(unit for unit in units[: first.start] if unit.block.main)
        is_title = is_parent or (nth == 0 and first is headings[0] and (first.level <= 1 or not before))
        if not is_title or before > total * _SHARE_BEFORE_A_TITLE:
            break
        headings.remove(first)
    numbered = any(each.chapter for each in headings)
    reach = 0
    for heading in headings:
        if heading.start >= reach and not (numbered and heading.level > 1):
            heading.top, reach = True, heading.end
