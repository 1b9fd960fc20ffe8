"""Decides whether text in rows and columns is a table. The less is drawn, the more the text has to show."""

from itertools import pairwise

from ocr.sheet import Sheet
from ocr.tables import lookalikes
from ocr.tables.entries import Entry, Grid, share
from ocr.tables.frames import Frame
from ocr.tables.ruling import between, covered

# More lines than this in one cell, and a few ruled boxes are a page's own columns.
_LONGEST_CELL = 12


def is_table(grid: Grid, sheet: Sheet, frame: Frame | None, captioned: bool) -> bool:
    """`frame` is what rules or shades mark out around the text."""
    rows, walled = _full_rows(grid), _is_walled(grid)
    gridded = walled and frame is not None and frame.gridded
    if rows < 2 or lookalikes.is_irregular(grid):
        return False
    if frame and captioned and grid.has_ruled_head:
        return True
    if gridded and grid.row_ruled:
        return rows > 3 or not lookalikes.is_prose(grid) or all(len(e.lines) <= _LONGEST_CELL for e in grid.entries)
    if lookalikes.is_prose(grid) and not (frame and grid.row_ruled and rows > 3):
        return False
    if lookalikes.is_abstract(grid) or lookalikes.is_code(grid, sheet, gridded or grid.has_ruled_head):
        return False
    if not (frame or captioned or grid.has_ruled_head) and lookalikes.is_mostly_running_text(grid):
        return False
    if share(_is_aligned(grid, column) for column in grid.by_column) < 0.7:
        return False
    return gridded or _stands_without_grid(grid, frame, rows, marked=walled or captioned or grid.has_ruled_head)


def is_doubtful(grid: Grid) -> bool:
    """Whether the structure rests on guesses that a misplaced box would upset."""
    if grid.row_ruled and grid.layout.is_walled:
        return False
    return len(grid.entries) < 0.9 * grid.width * grid.height or any(len(e.lines) > 1 for e in grid.entries)


def _stands_without_grid(grid: Grid, frame: Frame | None, rows: int, marked: bool) -> bool:
    if lookalikes.is_list(grid) or lookalikes.is_contents(grid) or lookalikes.has_unrelated_columns(grid):
        return False
    if not frame and lookalikes.is_spaced_out(grid):
        return False
    if marked:
        return rows > 2 or (frame is not None and grid.width > 2 and grid.has_ruled_head)
    if rows < 3 or len(grid.entries) < 0.6 * grid.width * grid.height:
        return False
    formulas = share(map(_is_formula, grid.entries))
    if frame:
        return _has_bold_head(grid) or (
            formulas < 0.8 and (grid.width > 2 or _has_numbers(grid) or _is_snug(grid, frame))
        )
    return formulas < 0.3 and _stands_bare(grid, rows)


def _stands_bare(grid: Grid, rows: int) -> bool:
    if _has_numbers(grid):
        return rows > 3 or grid.width > 2
    # A block of authors is short and centred, or has addresses in it.
    if rows < 4 or (rows < 6 and any("@" in entry.text for entry in grid.entries)):
        return False
    flush = share(abs(a.box.left - b.box.left) < a.lines[0].size / 3 for a, b in pairwise(grid.by_column[0][1:]))
    return flush > 0.7 and (_has_bold_head(grid) or (grid.width > 2 and rows > 4))


def _full_rows(grid: Grid) -> int:
    return sum(count > 1 for count in grid.entries_by_row().values())


def _is_walled(grid: Grid) -> bool:
    """Whether some vertical rule runs down most of the text, between two columns."""
    layout = grid.layout
    walls = [column.wall for column in layout.columns[1:] if column.wall is not None]
    strokes = (between(layout.ruling.walls, wall - 1, wall + 3) for wall in walls)
    return any(covered(each, layout.box.top, layout.box.bottom) > 0.5 for each in strokes)


def _is_aligned(grid: Grid, column: list[Entry]) -> bool:
    body = [entry for entry in column if len(entry.columns) == 1 and entry.top >= grid.head]
    if len(body) < 2:
        return True
    # Numbers may be aligned at their decimal points.
    slack = body[0].lines[0].size * (1.1 if all(entry.is_value for entry in body) else 0.35)
    steps = [(a.left - b.left, a.right - b.right, a.centre_x - b.centre_x) for a, b in pairwise(e.box for e in body)]
    indented = column[0].first == 0 and len({round(entry.box.left / slack) for entry in body}) <= len(body) / 2
    return indented or share(min(map(abs, step)) < slack for step in steps) >= 0.5


def _has_numbers(grid: Grid) -> bool:
    bodies = ([entry for entry in column if entry.top >= grid.head] for column in grid.by_column[1:])
    least = (grid.height - grid.head) / 2
    return any(sum(entry.is_quantity for entry in body) >= max(0.7 * len(body), least) for body in bodies)


def _has_bold_head(grid: Grid) -> bool:
    top, bottom = ([w.bold for e in grid.entries if e.top == row for w in e.words] for row in (0, grid.height - 1))
    return all(top) and not all(bottom)


def _is_snug(grid: Grid, frame: Frame) -> bool:
    """Rules that fit the text, and are shorter than those of a page, were drawn for it."""
    return frame.box.width < min(1.15 * grid.layout.box.width, 25 * grid.entries[0].lines[0].size)


def _is_formula(entry: Entry) -> bool:
    return not entry.is_value and all(word.kind != "text" for word in entry.words)
