"""Areas that rules and shades mark out, where a table may be."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ocr.geometry import Box
from ocr.tables.pieces import Pieces, Row, rows_of
from ocr.tables.prose import Prose, is_caption, is_long, is_note
from ocr.tables.ruling import Ruling, Stroke, between

# In points. Booktabs leaves a gap of about this much between a vertical rule and a horizontal one.
_TOUCH = 3.2
_SAME_EDGE = 7
_NARROWEST = 30
# The two lines of a double rule, or white space between shaded rows.
_EMPTY_BAND = 7
# In ems: the most white space above or below a row.
_VOID = 4
# In ems: with more white space than this, a line between two ruled parts is the title of a new table.
_ROOM_IN_GRID = 0.6
_ROOM_FOR_LABEL = 1.5


@dataclass(frozen=True, slots=True)
class Frame:
    box: Box
    gridded: bool
    """Whether it has vertical rules inside."""


def find_frames(ruling: Ruling, pieces: Pieces, prose: Prose) -> list[Frame]:
    """Grids first, as a page's own rules may frame them; then the largest, as a table's inner rules make frames too."""
    grids, loose = _grids(ruling)
    lines = [Frame(Box(s.start, s.at, s.end, s.at), False) for s in (*loose, *ruling.shade_edges)]
    parts = sorted((part for part in grids + lines if part.box.width >= _NARROWEST), key=lambda part: part.box.top)
    frames = {*_stacks(parts, pieces, prose), *grids}
    return sorted((f for f in frames if f.box.height > _EMPTY_BAND), key=lambda f: (not f.gridded, -f.box.area, f.box))


def _grids(ruling: Ruling) -> tuple[list[Frame], list[Stroke]]:
    """Rules that touch each other and have a vertical one inside; and the horizontal rules left over."""
    grids: list[Frame] = []
    loose: list[Stroke] = []
    for floors, walls in _networks(ruling):
        boxes = [Box(s.start, s.at, s.end, s.at) for s in floors] + [Box(s.at, s.start, s.at, s.end) for s in walls]
        box = Box.around(boxes)
        if any(box.left + _SAME_EDGE < wall.at < box.right - _SAME_EDGE for wall in walls):
            grids.append(Frame(box, True))
        else:
            loose += floors
    return grids, loose


def _networks(ruling: Ruling) -> Iterator[tuple[set[Stroke], set[Stroke]]]:
    walls_on: dict[Stroke, list[Stroke]] = {}
    floors_on = defaultdict(list)
    for floor in ruling.floors:
        near = between(ruling.walls, floor.start - _TOUCH, floor.end + _TOUCH)
        walls_on[floor] = [wall for wall in near if wall.start - _TOUCH <= floor.at <= wall.end + _TOUCH]
        for wall in walls_on[floor]:
            floors_on[wall].append(floor)
    while walls_on:
        floors, walls, waiting = set(), set(), [next(iter(walls_on))]
        while waiting:
            floors.add(floor := waiting.pop())
            for wall in walls_on.pop(floor, ()):
                walls.add(wall)
                waiting += floors_on.pop(wall, ())
        yield floors, walls


def _stacks(parts: list[Frame], pieces: Pieces, prose: Prose) -> Iterator[Frame]:
    """Joins parts of the same width for as long as what lies between them could be rows."""
    growing: list[Frame] = []
    for part in parts:
        above = next((frame for frame in reversed(growing) if _same_width(frame.box, part.box)), None)
        if above:
            growing.remove(above)
            if _holds_rows(above, part, pieces, prose):
                part = Frame(Box.around((above.box, part.box)), above.gridded or part.gridded)
            else:
                yield above
        growing.append(part)
    yield from growing


def _same_width(a: Box, b: Box) -> bool:
    return abs(a.left - b.left) <= _SAME_EDGE and abs(a.right - b.right) <= _SAME_EDGE


def _holds_rows(above: Frame, below: Frame, pieces: Pieces, prose: Prose) -> bool:
    band = Box(below.box.left, above.box.bottom, below.box.right, below.box.top)
    if band.height <= 0 or not (inside := pieces.touching(band)):
        return band.height <= _EMPTY_BAND
    em = inside[len(inside) // 2].size
    if any(piece.box.left < band.left - em or piece.box.right > band.right + em for piece in inside):
        return False
    rows = [prose.lines(row) for row in rows_of(inside)]
    heights = [band.top, *(row[0].y for row in rows), band.bottom]
    if max(b - a for a, b in pairwise(heights)) > _VOID * em or any(is_caption(r) or is_note(r) for r in rows):
        return False
    if all(len(row) == 1 for row in rows):
        room = _ROOM_IN_GRID if above.gridded else _ROOM_FOR_LABEL
        return len(rows) <= 2 and band.height < em * (1.3 * len(rows) + room) and rows[0][0] not in prose
    return not _is_running_text(rows, band, prose)


def _is_running_text(rows: list[Row], band: Box, prose: Prose) -> bool:
    firsts = [row[0] for row in rows]
    across = sum(is_long(piece) and piece.box.width > 0.8 * band.width for piece in firsts)
    at_left = sum(piece in prose and piece.box.left < band.left + band.width / 8 for piece in firsts)
    with_values = sum(row[-1].is_value for row in rows)
    return across > max(1, with_values / 5) or at_left > max(5, 3 * with_values, len(rows) / 3)
