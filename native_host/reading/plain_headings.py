"""Finds the headings of a plain-text file, from marks, numbers, its table of contents or their place above prose."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ocr.blocks import Block
from ocr.text import escape_inline

_NUMBER = re.compile(r"((?:\d{1,2}|[A-Z](?=\.\d))(?:\. ?\d{1,2}(?=[. ]))*|[IVX]+(?=\.))\.? (?=\S)")
_DIVISION = re.compile(
    r"(?i:(?P<outer>book|part|volume|act|teil|livre|libro|часть)"
    r"|chapter|scene|section|article|canto|letter|appendix|annex|kapitel|chapitre|cap[ií]tulo|capitolo|глава)"
    r" (?:\d+|[IVXLC]+|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve))(?:$|[.:]| [^a-z])"
    r"|第[\d一二三四五六七八九十百]+[章回]|[IVXLC]+\.?$"
)
_USUAL_SECTION = re.compile(
    r"abstract|preface|introduction|related work|discussion|conclusions?|epilogue"
    r"|acknowledge?ments?|references|bibliography",
    re.IGNORECASE,
)
_NUMBERED_TITLE_CASE = re.compile(r"[\d.]+ (?:\S+ )*[A-Z]\S+")
_EDIT_LINK = re.compile(r" ?[\[(] ?edit ?[\])]$")
_NOT_A_TITLE = re.compile(
    r"[.,;:!…。，；：！、،؛।=-][\"'”’)\]]?$|[?？][\"”’]$|^[^\w¿]|://|[=@|{}<\\]|\] |\.{3}|\. \. "
    r"|^(?:Fig(?:ure|\.)|Table) ?\d"
)
_SENTENCE_END = re.compile(r"[.?!:。？！：؟।][\"'”’)\]]*(?:\s|$)|。")
_SUBSECTION_SEPARATOR = re.compile(r" :{2,} ")
_LONGEST_TITLE = 100
_LONGEST_OPENING_TITLE = 150
_SHORTEST_PROSE = 100


@dataclass(frozen=True, slots=True)
class Piece:
    """A block, and what its layout in the file says about it."""

    block: Block
    level: int = 0
    """Above 0 when it is underlined or marked as a heading."""
    alone: bool = False
    """Blank lines stand on both sides."""
    last: bool = False
    """It ends a paragraph of several lines, as a town ends an address."""
    fixed: bool = False
    """Verse, or a line set in columns: neither a heading nor the prose under one."""


def mark_headings(pieces: Sequence[Piece]) -> tuple[Block, ...]:
    marked = {at: piece.level + max(_number_depth(piece) - 1, 0) for at, piece in enumerate(pieces) if piece.level}
    outer = min((level - 1 for at, level in marked.items() if _number_depth(pieces[at]) == 1), default=0)
    listed = _listed_in_contents(pieces)
    levels = {at: outer + level for at, level in (_numbered(pieces) | listed).items()} | marked
    if not listed:
        levels |= _above_prose(pieces, levels)
    if levels and 0 not in levels and _could_be_title(pieces[0]):
        levels[0] = 0
    ranks = {level: min(rank, 6) for rank, level in enumerate(sorted(set(levels.values())), 1)}
    return tuple(
        _heading(piece.block.text, ranks[levels[at]]) if at in levels else piece.block
        for at, piece in enumerate(pieces)
    )


def _heading(text: str, level: int) -> Block:
    return Block("heading", text, f"{'#' * level} {escape_inline(text)}", level=level)


def _listed_in_contents(pieces: Sequence[Piece]) -> dict[int, int]:
    """Lines that repeat an entry of a numbered table of contents, at the depth of its number."""
    entries: dict[str, list[int]] = {}
    levels: dict[int, int] = {}
    for at, piece in enumerate(pieces):
        if not _is_short(piece):
            continue
        text = _EDIT_LINK.sub("", piece.block.text).casefold()
        if number := _NUMBER.match(text):
            if not levels:
                entries.setdefault(text[number.end() :], []).append(_depth(number))
        elif piece.alone and entries.get(text):
            levels[at] = entries[text].pop(0)
    return levels if len(levels) > 2 else {}


def _numbered(pieces: Sequence[Piece]) -> dict[int, int]:
    """Chapters and numbered sections. The items of a list or a table of contents have no text under them."""
    levels: dict[int, int] = {}
    has_parts = any((found := _division(piece)) and found["outer"] for piece in pieces)
    for at in reversed(range(len(pieces) - 1)):
        piece, following = pieces[at], pieces[at + 1]
        if division := _division(piece):
            level = 1 + (has_parts and not division["outer"])
            previous = at and _division(pieces[at - 1])
            is_last_item = bool(previous and bool(previous["outer"]) == bool(division["outer"]))
            is_subtitled = _is_title(following) and any(map(_is_body, pieces[at + 2 : at + 3]))
            has_text = not _division(following) and (piece.alone or is_subtitled or _is_body(following))
        elif (number := _NUMBER.match(piece.block.text)) and _is_title(piece) and _stands_out(pieces, at):
            level = has_parts + _depth(number)
            is_last_item = at > 0 and _is_title(pieces[at - 1]) and _number_depth(pieces[at - 1]) >= _depth(number)
            has_text = _is_body(following) and not _number_depth(following)
        else:
            continue
        if (has_text and not is_last_item) or levels.get(at + 1, 0) > level:
            levels[at] = level
    return levels


def _above_prose(pieces: Sequence[Piece], known: dict[int, int]) -> dict[int, int]:
    """One or two bare titles with prose under them; more in a row are a list."""
    levels: dict[int, int] = {}
    top = min(known.values(), default=1)
    section = 0
    run: list[int] = []
    seen: set[str] = set()
    for at, piece in enumerate(pieces):
        text = piece.block.text
        if at not in known and _is_title(piece) and not _NUMBER.match(text):
            seen.add(text)
            if parents := [text[: found.start()] for found in _SUBSECTION_SEPARATOR.finditer(text)]:
                levels |= {each: top for each in run[-1:] if pieces[each].block.text in parents}
                levels[at] = top + sum(parent in seen for parent in parents)
            elif _USUAL_SECTION.fullmatch(text) and _stands_out(pieces, at) and not _is_listed(pieces, at):
                levels[at], section = top, section and top
            else:
                run.append(at)
                continue
        elif 0 < len(run) < 3 and _is_body(piece) and _stands_out(pieces, run[0]) and _is_over_prose(pieces, run[-1]):
            titles = [each for each in run if not _is_field(pieces[each].block.text)]
            # Of two titles that open a file, the first names the whole.
            first = 0 if titles == [0, 1] else section + 1
            levels |= {each: first + depth for depth, each in enumerate(titles)}
        section, run = known.get(at, section), []
    return levels


def _is_listed(pieces: Sequence[Piece], at: int) -> bool:
    following = pieces[at + 1 : at + 3]
    return all(map(_is_title, following))


def _is_over_prose(pieces: Sequence[Piece], at: int) -> bool:
    following = pieces[at + 1].block
    if pieces[at].last:
        return bool(_division(pieces[at - 1]))
    return pieces[at].alone or (following.kind == "paragraph" and not following.text[0].islower())


def _stands_out(pieces: Sequence[Piece], at: int) -> bool:
    """False for a line that the one before it leads into, as a name follows "Yours,"."""
    before = pieces[at - 1].block.text if at else ""
    return len(before) > _SHORTEST_PROSE or not before.endswith((",", ":", "，", "："))


def _is_short(piece: Piece) -> bool:
    return piece.block.kind == "paragraph" and not piece.fixed and len(piece.block.text) <= _LONGEST_TITLE


def _is_title(piece: Piece) -> bool:
    text = piece.block.text
    if not _is_short(piece) or _width(text) > _LONGEST_TITLE or text[0].islower():
        return False
    words = text.removesuffix(".") if text.isupper() or _NUMBERED_TITLE_CASE.fullmatch(text) else text
    is_wordy = sum(map(str.isalpha, text)) * 2 > len(text) > 1
    return is_wordy and len(text.split()) <= 14 and not _NOT_A_TITLE.search(words)


def _could_be_title(piece: Piece) -> bool:
    text = piece.block.text
    return piece.block.kind == "paragraph" and len(text) <= _LONGEST_OPENING_TITLE and not _NOT_A_TITLE.search(text)


def _is_field(text: str) -> bool:
    """ "Date: 3 May" is a field; "Step 2: Baking" and "Level A: Detection" are titles."""
    return bool(re.match(r"[^\W\d]+(?: [a-z]{2,})?:", text))


def _is_body(piece: Piece) -> bool:
    block = piece.block
    if block.kind != "paragraph":
        return block.kind == "table" or len(block.text) >= _SHORTEST_PROSE
    is_long = len(block.text) >= _SHORTEST_PROSE or _width(block.text) >= _SHORTEST_PROSE
    return not piece.fixed and not piece.level and is_long and bool(_SENTENCE_END.search(block.text))


def _division(piece: Piece) -> re.Match[str] | None:
    return _DIVISION.match(piece.block.text) if _is_short(piece) else None


def _number_depth(piece: Piece) -> int:
    number = _NUMBER.match(piece.block.text)
    return _depth(number) if number else 0


def _depth(number: re.Match[str]) -> int:
    return 1 + number[1].removesuffix(".0").count(".")


def _width(text: str) -> int:
    """A Chinese or Japanese character says about as much as three letters."""
    return len(text) if text.isascii() else sum(3 if unicodedata.east_asian_width(each) == "W" else 1 for each in text)
