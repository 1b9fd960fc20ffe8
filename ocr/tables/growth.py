"""Follows columns of text up and down the page, where no rule says how far a table goes."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median

from ocr.geometry import Box
from ocr.tables.columns import find_columns
from ocr.tables.pieces import Piece, Pieces, Row, box_of, is_level, rows_of
from ocr.tables.prose import Prose, is_caption, is_long, is_note
from ocr.tables.ruling import Ruling, between

# In ems, from the middle of one line to the middle of the next.
_FURTHEST_ROW = 3.3
_FURTHEST_LABEL = 50
_MOST_LONE_LINES = 4
_LONGEST_CELL = 12
_MOST_HEADING_ROWS = 7
# In points.
_BESIDE_RULE = 20

Gap = tuple[float, float]


def seeds(pieces: Pieces, prose: Prose, ruling: Ruling) -> Iterator[list[Row]]:
    """Lines that may start a table: those under a rule before the rest, since the rule says how wide they are."""
    yield from _rows_under_rules(pieces, prose, ruling)
    runs = list(_short_runs(pieces, prose))
    for index, run in enumerate(runs):
        if not any(_is_fuller(below, run) for below in runs[index + 1 : index + 4]):
            yield [run]


def _is_fuller(below: Row, run: Row) -> bool:
    """Headings may leave out the first column, and the row under them is then the better start."""
    em = run[0].size
    near = 0 < below[0].y - run[0].y < 2 * _FURTHEST_ROW * em
    return near and len(below) > len(run) and below[0].box.right < run[0].box.left < below[-1].box.right


def _rows_under_rules(pieces: Pieces, prose: Prose, ruling: Ruling) -> Iterator[list[Row]]:
    for at, start, end in ruling.floors:
        above = rows_of(pieces.touching(Box(start, at - _BESIDE_RULE, end, at)))
        if not above or len(prose.lines(above[-1])) < 2:
            continue
        below = rows_of(pieces.touching(Box(start, at, end, at + 2 * _BESIDE_RULE)))
        first = next((index for index, row in enumerate(below) if len(prose.lines(row)) > 1), None)
        if first is None or below[0][0].y > at + _BESIDE_RULE or any(map(is_caption, below[:first])):
            continue
        text = box_of((above[-1], *below[: first + 1]))
        if start - 2 < text.left and text.right < end + 2 and not all(piece in prose for piece in below[first]):
            yield below[: first + 1]


def _short_runs(pieces: Pieces, prose: Prose) -> Iterator[Row]:
    """Two or more pieces on one baseline that no running text comes between."""
    for row in rows_of(pieces):
        run: Row = []
        for piece in [*row, None]:
            if piece and prose.paragraph_lines(piece) < 3 and not piece.line.display:
                run.append(piece)
                continue
            if len(prose.lines(run)) > 1 and not is_caption(run):
                yield run
            run = []


def grown_down(rows: list[Row], pieces: Pieces, prose: Prose, reach: float = _FURTHEST_ROW) -> list[Row]:
    """`reach` is how far away, in ems, the first new row may be."""
    gaps, box = _gaps(rows), box_of(rows)
    grown, lone = list(rows), list[Row]()
    while gaps and sum(row[0].box.left < gaps[0][0] for row in lone) <= _MOST_LONE_LINES and len(lone) < _LONGEST_CELL:
        row = _next_row((lone or grown)[-1], box, pieces, prose, reach)
        if not row or _ends_table(row, gaps, box, prose):
            break
        if len(row) == 1:
            lone.append(row)
        elif _crossed(gaps, row) > (len(gaps) - (len(row) < 3)) // 3:
            break
        else:
            grown += [*lone, row]
            gaps, box, lone = _narrowed(gaps, row), Box.around((box, box_of([row]))), []
        reach = max(_FURTHEST_ROW, min(1.4 * widest_pitch(grown[-6:]), 1.5 * _FURTHEST_ROW))
    return grown + _last_lines(grown[-1], lone, gaps)


def grown_up(rows: list[Row], pieces: Pieces, prose: Prose, reach: float) -> list[Row]:
    """Adds headings, which may cross the gaps between columns, but not the first."""
    gaps, box = _gaps(rows), box_of(rows)
    added: list[Row] = []
    while gaps and len(added) < _MOST_HEADING_ROWS:
        row = _next_row(added[-1] if added else rows[0], box, pieces, prose, -reach)
        if not row or _ends_table(row, gaps, box, prose):
            break
        em, titles_section = row[0].size, len(row) == 1 and row[0].box.left < gaps[0][0]
        sticks_out = row[0].box.left < box.left - 3 * em or row[-1].box.right > box.right + 3 * em
        if (sticks_out and len(row) <= len(gaps) / 2 + 0.5) or em > 1.3 * rows[0][0].size:
            break
        if titles_section and any(len(each) > 1 for each in added) and row[0].box.right > gaps[0][1]:
            break
        if not titles_section and (_crossed(gaps[:1], row) or any(is_long(p) and p in prose for p in row)):
            break
        added.append(row)
    while added and len(added[-1]) == 1 and (added[-1][0].box.left < gaps[0][1] or is_long(added[-1][0])):
        added.pop()
    return added[::-1] + rows


def widest_pitch(rows: list[Row]) -> float:
    """In ems."""
    return max(((below[0].y - above[0].y) / below[0].size for above, below in pairwise(rows)), default=0)


def _ends_table(row: Row, gaps: list[Gap], box: Box, prose: Prose) -> bool:
    lines = prose.lines(row)
    if len(lines) == 1 and _crossed(gaps, lines) and (row[0] in prose or lines[0].box.width > 0.75 * box.width):
        return True
    return is_caption(row) or is_note(row)


def with_labels(rows: list[Row], pieces: Pieces, prose: Prose, ruling: Ruling) -> list[Row]:
    """Adds the rest of each row, where rules mark out only some columns of numbers."""
    numbered = [row for row in rows if row[0].is_value]
    if len(numbered) < max(3, 0.6 * len(rows)):
        return rows
    box, em = box_of(rows), rows[0][0].size
    level = box.grown(_FURTHEST_LABEL * em)._replace(top=box.top, bottom=box.bottom)
    beside = [piece for piece in pieces.touching(level) if prose.paragraph_lines(piece) < 3]
    left = rows_of(piece for piece in beside if piece.box.right <= box.left)
    if sum(not row[0].is_value for row in left) < 0.7 * len(numbered) or not _are_level(left, rows):
        return rows
    if _stand_apart(left, box, prose, ruling):
        return rows
    right = rows_of(piece for piece in beside if piece.box.left >= box.right)
    numbers = _are_level(right, rows) and sum(row[0].is_value for row in right) >= 0.7 * len(numbered)
    return rows_of(piece for row in (*left, *rows, *(right if numbers else ())) for piece in row)


def _stand_apart(left: list[Row], box: Box, prose: Prose, ruling: Ruling) -> bool:
    """Whether what is on the left is another column of the page, or a table with rules of its own."""
    labels, em = box_of(left), left[0][0].size
    far_from_grid = box.left - labels.right > 8 * em and bool(ruling.walls_at(box.centre_y, labels.right, box.right))
    if far_from_grid or sum(row[0] in prose for row in left) > len(left) / 2:
        return True
    floors = between(ruling.floors, box.top - 2 * em, box.bottom + em)
    return sum(f.start < labels.left + em and labels.right - em < f.end < box.left for f in floors) > 1


def _are_level(others: list[Row], rows: list[Row]) -> bool:
    ends = {row[0] for row in others}
    lines = rows_of(row[0] for row in (*others, *rows))
    shared = sum(len(line) > 1 and not ends.isdisjoint(line) and is_level(line) for line in lines)
    return shared >= max(0.5 * len(others), 0.7 * len(rows) - 1)


def _next_row(last: Row, box: Box, pieces: Pieces, prose: Prose, reach: float) -> Row:
    """The row below, or with a negative reach above, with whatever short pieces stand just outside the box."""
    em, heights = median(piece.size for piece in last), [piece.y for piece in last]
    start = max(heights) + 0.01 if reach > 0 else min(heights) - 0.01
    top, bottom = sorted((start, start + reach * em))
    near = pieces.touching(Box(box.left - 4 * em, top, box.right + 4 * em, bottom))
    rows = rows_of(p for p in near if p.box.overlap_x(box) > 0 or not (p in prose or is_long(p)))
    return next((row for row in (rows if reach > 0 else rows[::-1]) if box_of([row]).overlap_x(box) > 0), [])


def _gaps(rows: list[Row]) -> list[Gap]:
    return [(a.right, b.left) for a, b in pairwise(find_columns(rows, Ruling([], [], []))) if a.right < b.left]


def _crossed(gaps: Iterable[Gap], row: Row) -> int:
    return sum(any(p.box.left < left + 1 and p.box.right > right - 1 for p in row) for left, right in gaps)


def _narrowed(gaps: list[Gap], row: Row) -> list[Gap]:
    return [_widest_rest(gap, row) for gap in gaps]


def _widest_rest(gap: Gap, row: Row) -> Gap:
    inside = [piece.box for piece in row if piece.box.right > gap[0] and piece.box.left < gap[1]]
    rests = zip([gap[0], *(box.right for box in inside)], [*(box.left for box in inside), gap[1]], strict=True)
    left, right = max(rests, key=lambda rest: rest[1] - rest[0])
    return (left, right) if right > left else gap


def _last_lines(last: Row, lone: list[Row], gaps: list[Gap]) -> list[Row]:
    """Of the single pieces under a table, those that end a cell of its last row."""
    kept: list[Row] = []
    above: Piece = last[0]
    for (piece,) in lone:
        goes_on = piece.text[:1].islower() or piece.box.left > gaps[0][0]
        if not goes_on or piece.y - above.y > 1.6 * piece.size or _crossed(gaps, [piece]):
            break
        kept.append([above := piece])
    return kept
