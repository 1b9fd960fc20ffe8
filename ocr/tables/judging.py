"""Decides whether text in rows and columns is a table. The less is drawn, the more the text has to show."""

import re
from itertools import pairwise

from ocr.sheet import Sheet
from ocr.tables.entries import Entry, Grid
from ocr.tables.frames import Frame
from ocr.tables.pieces import BULLETS, LIST_MARKER
from ocr.tables.prose import is_long
from ocr.tables.ruling import between, covered

_PAGE_NUMBER = re.compile(r"\d{1,4}")
_INDEX_ENTRY = re.compile(r"[^\W\d].*, \d+$")
_PAGE_LIST = re.compile(r"(?:\d+(?:–\d+)?,(?: |$))+\d*")
_IDEOGRAPH = re.compile("[\u4e00-\u9fff][:：]?")
_EQUATION_NUMBER = re.compile(r"\([A-Z]?[\d.]+[a-z]?\)")
_ABSTRACT = re.compile("abstract|articleinfo|résumé|resumen|zusammenfassung", re.IGNORECASE)
_CODE = re.compile(r"[;{}=#]|//|/\*|\w\(")


def is_table(grid: Grid, sheet: Sheet, frame: Frame | None, captioned: bool) -> bool:
    """`frame` is what rules or shades mark out around the text."""
    columns = _by_column(grid)
    walled = _is_walled(grid)
    gridded = walled and frame is not None and frame.gridded
    if _full_rows(grid) < 2 or _is_irregular(grid):
        return False
    if (gridded and grid.row_ruled) or (frame and captioned and _has_ruled_head(grid)):
        return True
    ruled_rows = frame is not None and grid.row_ruled and grid.height > 3
    if (_is_prose(columns) and not ruled_rows) or _is_abstract(grid) or _is_code(grid, sheet, frame):
        return False
    if _share([_is_aligned(grid, column) for column in columns]) < 0.7:
        return False
    if gridded:
        return True
    if _is_list(columns) or _is_contents(grid, columns):
        return False
    if frame is None and _share([bool(_IDEOGRAPH.fullmatch(entry.text)) for entry in grid.entries]) > 0.25:
        return False  # Chinese labels are spaced out to one width
    if _has_ruled_head(grid) or walled or captioned:
        return _full_rows(grid) > 2 or (frame is not None and grid.width > 2)
    return _stands_unruled(grid, columns, frame)


def is_doubtful(grid: Grid) -> bool:
    """Whether the structure rests on guesses that a misplaced box would upset."""
    if grid.row_ruled and all(column.wall is not None for column in grid.layout.columns[1:]):
        return False
    return len(grid.entries) < 0.9 * grid.width * grid.height or any(len(e.lines) > 1 for e in grid.entries)


def _by_column(grid: Grid) -> list[list[Entry]]:
    columns: list[list[Entry]] = [[] for _ in range(grid.width)]
    for entry in grid.entries:
        columns[entry.first].append(entry)
    return columns


def _full_rows(grid: Grid) -> int:
    counts = [0] * grid.height
    for entry in grid.entries:
        for row in range(entry.top, entry.bottom + 1):
            counts[row] += 1
    return sum(count > 1 for count in counts)


def _is_walled(grid: Grid) -> bool:
    """Whether some vertical rule runs down most of the text, between two columns."""
    layout = grid.layout
    walls = [column.wall for column in layout.columns[1:] if column.wall is not None]
    strokes = (between(layout.ruling.walls, wall - 1, wall + 3) for wall in walls)
    return any(covered(each, layout.box.top, layout.box.bottom) > 0.5 for each in strokes)


def _is_irregular(grid: Grid) -> bool:
    """The boxes of a form, or the labels of a diagram, share few columns."""
    body = [entry for entry in grid.entries if entry.top >= grid.head]
    spanning = sum(1 < len(entry.columns) < grid.width for entry in body)
    filled = sum(len(entry.columns) * (entry.bottom - entry.top + 1) for entry in grid.entries)
    crowded = sum(
        len(e.lines) > 1 and any(b.y - a.y < 0.75 * min(a.size, b.size) for a, b in pairwise(e.lines)) for e in body
    )
    return spanning + crowded > max(2, len(body) / 4) or filled < grid.width * grid.height / 4


def _is_prose(columns: list[list[Entry]]) -> bool:
    """Columns of a page: the first is running text, and no other is of numbers."""
    shares = [_share([is_long(line) for entry in column for line in entry.lines]) for column in columns]
    numbers = any(_share([entry.is_value for entry in column]) > 0.6 for column in columns[1:])
    return (shares[0] > 0.5 or min(shares) > 0.35) and not numbers


def _is_abstract(grid: Grid) -> bool:
    """Journals rule off a paper's keywords and abstract, side by side."""
    return grid.width <= 3 and any(
        _ABSTRACT.fullmatch(e.lines[0].text.replace(" ", "")) for e in grid.entries if not e.top
    )


def _is_code(grid: Grid, sheet: Sheet, frame: Frame | None) -> bool:
    if _share([word.mono for entry in grid.entries for word in entry.words]) < 0.7:
        return False
    typeset = sum(len(line.words) > 7 and not any(word.mono for word in line.words) for line in sheet.lines) > 1
    if typeset and not _has_ruled_head(grid) and not (frame and frame.gridded):
        return all(word.mono for entry in grid.entries for word in entry.words)  # a program's output
    return len({entry.top for entry in grid.entries if _CODE.search(entry.text)}) > grid.height / 4


def _is_list(columns: list[list[Entry]]) -> bool:
    """Numbered items, references or numbered equations."""
    marked = [_share([_is_marker(entry) for entry in column]) > 0.7 for column in columns]
    numbered = _share([bool(_EQUATION_NUMBER.fullmatch(entry.text)) for entry in columns[-1]]) > 0.9
    bulleted = _share([entry.text[:1] in BULLETS for column in columns for entry in column]) > 0.5
    return numbered or bulleted or (marked[0] and (len(columns) == 2 or all(marked[::2])))


def _is_marker(entry: Entry) -> bool:
    return entry.lines[0].words[0].kind == "text" and bool(LIST_MARKER.fullmatch(entry.text))


def _is_contents(grid: Grid, columns: list[list[Entry]]) -> bool:
    if _share([bool(_INDEX_ENTRY.match(entry.text)) for entry in grid.entries]) > 0.4:
        return True
    lists = _share([bool(_PAGE_LIST.fullmatch(entry.text)) for entry in grid.entries])
    if (lists > 0.07 or _leads_to_pages(grid, columns)) and not _has_ruled_head(grid):
        return True
    pages = [int(entry.text) for entry in columns[-1] if _PAGE_NUMBER.fullmatch(entry.text)]
    if len(pages) < max(2, 0.7 * len(columns[-1])) or (_has_ruled_head(grid) and not columns[-1][0].is_value):
        return False
    titles = _share([entry.is_value for entry in columns[-2]]) < 0.3
    return titles and _share([a <= b for a, b in pairwise(pages)]) > 0.85


def _leads_to_pages(grid: Grid, columns: list[list[Entry]]) -> bool:
    """Dots that lead to one small whole number each."""
    lines = [piece.line for entry in grid.entries for piece in entry.lines]
    dotted = sum(any(word.text == "." or word.text.endswith("..") for word in line.words) for line in lines)
    paged = [_share([bool(_PAGE_NUMBER.fullmatch(entry.text)) for entry in column]) > 0.7 for column in columns]
    return dotted > grid.height / 3 and paged[-1] and not any(a and b for a, b in pairwise(paged))


def _has_ruled_head(grid: Grid) -> bool:
    layout = grid.layout
    if layout.head >= len(layout.rows):
        return False
    above, below = layout.rows[layout.head - 1][0].y, layout.rows[layout.head][0].y
    return layout.ruling.floor_share(above, below, layout.box.left, layout.box.right) > 0.75


def _has_numbers(grid: Grid, columns: list[list[Entry]]) -> bool:
    for column in columns[1:]:
        body = [entry for entry in column if entry.top >= grid.head]
        if sum(entry.is_value for entry in body) >= max(0.7 * len(body), (grid.height - grid.head) / 2):
            return True
    return False


def _stands_unruled(grid: Grid, columns: list[list[Entry]], frame: Frame | None) -> bool:
    framed = frame is not None
    rows = _full_rows(grid)
    if rows < 3 or _share([entry.lines[0].line.display for entry in grid.entries]) > 0.3:
        return False
    dense = len(grid.entries) >= 0.6 * grid.width * grid.height
    if _has_numbers(grid, columns):
        return dense and (rows > 3 or grid.width > 2 or framed)
    if not dense or any("@" in entry.text for entry in grid.entries if grid.height < 6):
        return False
    headed = all(word.bold for e in grid.entries if e.top == 0 for word in e.words) and not all(
        word.bold for word in columns[0][-1].words
    )
    flush = _is_flush_left(columns[0][1:])
    snug = frame is not None and frame.box.width < min(1.15 * grid.layout.box.width, 25 * columns[0][0].lines[0].size)
    return (framed and (grid.width > 2 or headed or snug)) or (
        flush and rows > 3 and (headed or (grid.width > 2 and rows > 4))
    )


def _is_aligned(grid: Grid, column: list[Entry]) -> bool:
    body = [entry for entry in column if len(entry.columns) == 1 and entry.top >= grid.head]
    if len(body) < 2:
        return True
    # Numbers may be aligned at their decimal points.
    slack = body[0].lines[0].size * (1.1 if all(entry.is_value for entry in body) else 0.35)
    steps = [(a.left - b.left, a.right - b.right, a.centre_x - b.centre_x) for a, b in pairwise(e.box for e in body)]
    indented = column[0].first == 0 and len({round(entry.box.left / slack) for entry in body}) <= len(body) / 2
    return indented or _share([min(map(abs, step)) < slack for step in steps]) >= 0.5


def _is_flush_left(column: list[Entry]) -> bool:
    return _share([abs(a.box.left - b.box.left) < a.lines[0].size / 3 for a, b in pairwise(column)]) > 0.7


def _share(facts: list[bool]) -> float:
    return sum(facts) / len(facts) if facts else 0
