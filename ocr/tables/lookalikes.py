"""Text that falls into rows and columns without being a table."""

import re
from itertools import pairwise

from ocr.sheet import Sheet
from ocr.tables.entries import Entry, Grid, share
from ocr.tables.pieces import BULLETS, LIST_MARKER, Piece, is_level
from ocr.tables.prose import is_long

_PAGE_NUMBER = re.compile(r"\d{1,4}")
_INDEX_ENTRY = re.compile(r"[^\W\d].*, \d+")
_PAGE_LIST = re.compile(r"(?:\d+(?:–\d+)?,(?: |$))+\d*")
_IDEOGRAPH = re.compile("[\u4e00-\u9fff][:：]?")
_EQUATION_NUMBER = re.compile(r"\([A-Z]?[\d.]+[a-z]?\)")
_ABSTRACT = re.compile("abstract|articleinfo|résumé|resumen|zusammenfassung", re.IGNORECASE)
_CODE = re.compile(r"[;{}=#]|//|/\*|\w\(")


def is_irregular(grid: Grid) -> bool:
    """The boxes of a form, or the labels of a diagram, share few rows and columns."""
    body = [entry for entry in grid.entries if entry.top >= grid.head]
    wide = {entry for entry in body if 1 < len(entry.columns) < grid.width}
    tall = {entry for entry in body if entry.bottom > entry.top}
    sizes = sorted(entry.lines[0].size for entry in grid.entries)
    return (
        len(wide) + sum(map(_is_crowded, body)) > max(2, len(body) / 4)
        or (grid.width > 4 and len(wide | tall) > 0.4 * len(body))
        or sum(len(entry.columns) * len(entry.rows) for entry in grid.entries) < grid.width * grid.height / 4
        or sum(_overruns(grid, entry) for entry in grid.entries) > len(grid.entries) / 8
        or (len(sizes) < 12 and sizes[-1] > 2 * sizes[len(sizes) // 2])
    )


def is_prose(grid: Grid) -> bool:
    """Columns of a page: the first is running text, and no other is of numbers."""
    shares = [share(is_long(line) for entry in column for line in entry.lines) for column in grid.by_column]
    numbers = any(share(entry.is_value for entry in column) > 0.6 for column in grid.by_column[1:])
    return (shares[0] > 0.5 or min(shares) > 0.35) and not numbers


def is_mostly_running_text(grid: Grid) -> bool:
    lines = [line for entry in grid.entries for line in entry.lines]
    running = sum(line.box.width for line in lines if is_long(line) or _is_cut_from_sentence(line))
    quantities = sum(entry.is_quantity for entry in grid.entries)
    return running > sum(line.box.width for line in lines) / 2 and quantities < len(grid.layout.rows) / 2


def has_unrelated_columns(grid: Grid) -> bool:
    return share(not is_level(row) for row in grid.layout.rows if len(row) > 1) > 0.3


def is_abstract(grid: Grid) -> bool:
    """Journals rule off a paper's keywords and abstract, side by side."""
    titles = (entry.lines[0].text.replace(" ", "") for entry in grid.entries if not entry.top)
    return grid.width <= 3 and any(map(_ABSTRACT.fullmatch, titles))


def is_code(grid: Grid, sheet: Sheet, ruled: bool) -> bool:
    if not ruled and _is_numbered_listing(grid):
        return True
    mono = share(word.mono for entry in grid.entries for word in entry.words)
    if mono < 0.7:
        return False
    typeset = sum(len(line.words) > 7 and not any(word.mono for word in line.words) for line in sheet.lines) > 1
    is_output = mono == 1 and typeset and not ruled
    return is_output or len({entry.top for entry in grid.entries if _CODE.search(entry.text)}) > grid.height / 4


def is_list(grid: Grid) -> bool:
    """Numbered items, references or numbered equations."""
    columns = grid.by_column
    if _share_of(columns[-1], _EQUATION_NUMBER) > 0.9 or share(e.text[:1] in BULLETS for e in grid.entries) > 0.5:
        return True
    marked = [share(map(_is_marker, column)) > 0.7 for column in columns]
    titled = grid.has_ruled_head and any(not e.top and not _is_marker(e) for e in columns[0])
    return all(marked[::2]) and not titled


def is_contents(grid: Grid) -> bool:
    """A table of contents or an index."""
    last = grid.by_column[-1]
    if _share_of(grid.entries, _INDEX_ENTRY) > 0.4:
        return True
    if not grid.has_ruled_head and (_share_of(grid.entries, _PAGE_LIST) > 0.07 or _leads_to_pages(grid)):
        return True
    pages = [int(entry.text) for entry in last if _PAGE_NUMBER.fullmatch(entry.text)]
    if len(pages) < max(2, 0.7 * len(last)) or (grid.has_ruled_head and not last[0].is_value):
        return False
    titles = share(entry.is_value for entry in grid.by_column[-2]) < 0.3
    return titles and share(a <= b for a, b in pairwise(pages)) > 0.85


def is_spaced_out(grid: Grid) -> bool:
    """Chinese labels are stretched to one width, a character at a time."""
    return _share_of(grid.entries, _IDEOGRAPH) > 0.25


def _is_cut_from_sentence(piece: Piece) -> bool:
    words = piece.line.words
    return len(words) > 3 and share(word.text[:1].islower() and not word.mono for word in words) > 0.6


def _is_numbered_listing(grid: Grid) -> bool:
    numbers = [int(e.text) for e in grid.entries if e.first < 2 and _PAGE_NUMBER.fullmatch(e.text)]
    counted = sum(b == a + 1 for a, b in pairwise(numbers)) > max(3, grid.height / 2)
    return counted and share(e.lines[0].words[0].mono for e in grid.by_column[-1] if not e.is_value) > 0.6


def _leads_to_pages(grid: Grid) -> bool:
    """Dots that lead to one small whole number each."""
    lines = grid.printed_lines()
    dotted = sum(any(word.text == "." or word.text.endswith("..") for word in line.words) for line in lines)
    paged = [_share_of(column, _PAGE_NUMBER) > 0.7 for column in grid.by_column]
    return dotted > grid.height / 3 and paged[-1] and not any(a and b for a, b in pairwise(paged))


def _overruns(grid: Grid, entry: Entry) -> bool:
    following = grid.layout.columns[entry.last + 1 : entry.last + 2]
    return any(entry.box.right > column.left + entry.lines[0].size / 2 for column in following)


def _is_crowded(entry: Entry) -> bool:
    return any(b.y - a.y < 0.75 * min(a.size, b.size) for a, b in pairwise(entry.lines))


def _is_marker(entry: Entry) -> bool:
    return entry.lines[0].words[0].kind == "text" and bool(LIST_MARKER.fullmatch(entry.text))


def _share_of(entries: list[Entry], pattern: re.Pattern[str]) -> float:
    return share(bool(pattern.fullmatch(entry.text)) for entry in entries)
