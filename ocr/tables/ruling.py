"""The straight lines of a sheet, joined end to end, and what they part."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ocr.geometry import Box
from ocr.sheet import Sheet

# In points: how far apart the strokes of one line may be, across it and along it.
_ACROSS = 1.2
_ALONG = 2.2
_SHORTEST = 5
_LARGEST_TICK_BOX = 16
# As a share of the page's width.
_PAPER_LINE = 0.93
# No table has more lines than this; a map or a chart may have many more.
_MOST_LINES = 500


class Stroke(NamedTuple):
    at: float
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


@dataclass(frozen=True, slots=True)
class Ruling:
    """Each list is sorted."""

    floors: list[Stroke]
    """Horizontal rules."""
    walls: list[Stroke]
    """Vertical rules."""
    shade_edges: list[Stroke]
    """The tops and bottoms of shaded areas."""

    @classmethod
    def of(cls, sheet: Sheet) -> "Ruling":
        floors = (Stroke(r.centre_y, r.left, r.right) for r in sheet.rules if r.width > r.height)
        walls = (Stroke(r.centre_x, r.top, r.bottom) for r in sheet.rules if r.width <= r.height)
        edges = (Stroke(y, s.left, s.right) for s in sheet.shades for y in (s.top, s.bottom))
        across = _joined(floors)
        down = [wall for wall in _joined(walls) if not _is_tick_box(wall, across)]
        return cls(across if down else _without_lined_paper(across, sheet.bounds), down, _joined(edges))

    def within(self, box: Box) -> "Ruling":
        """What bears on a table whose text fills the box. Shading parts rows only where rules do not."""
        near = box.grown(box.height / 100 + 12)
        floors = [s for s in between(self.floors, near.top, near.bottom) if s.end > box.left and s.start < box.right]
        walls = [s for s in between(self.walls, near.left, near.right) if s.end > box.top and s.start < box.bottom]
        # Word processors shade each line of a cell apart, so an edge must be wider than any one cell.
        least = 0.97 if floors else 0.75
        edges = [s for s in between(self.shade_edges, box.top, box.bottom) if covered([s], box.left, box.right) > least]
        if walls and len(floors) > 3:  # only a shaded heading may lack its rule
            first_rule = next((floor.at for floor in floors if floor.at > box.top), box.top)
            edges = [edge for edge in edges if edge.at < first_rule - 2 * _ALONG][-1:]
        return Ruling(sorted(floors + edges), walls, edges)

    def walls_at(self, y: float, left: float, right: float) -> list[float]:
        return [wall.at for wall in between(self.walls, left, right) if wall.start <= y <= wall.end]

    def floor_share(self, top: float, bottom: float, left: float, right: float) -> float:
        """How much of the width is ruled somewhere between two heights."""
        return covered(between(self.floors, top, bottom), left, right)


def between(strokes: Sequence[Stroke], low: float, high: float) -> Sequence[Stroke]:
    return strokes[bisect_left(strokes, (low,)) : bisect_right(strokes, (high, float("inf")))]


def covered(strokes: Iterable[Stroke], start: float, end: float) -> float:
    total, reached = 0.0, start
    for stroke in sorted(strokes, key=lambda stroke: stroke.start):
        if (stop := min(stroke.end, end)) > reached:
            total += max(stop - max(stroke.start, reached), 0)
            reached = stop
    return total / max(end - start, 0.01)


def _is_tick_box(wall: Stroke, floors: Sequence[Stroke]) -> bool:
    if wall.length > _LARGEST_TICK_BOX:
        return False
    lids = between(floors, wall.start - _ACROSS, wall.start + _ACROSS)
    return any(abs(s.length - wall.length) < _ALONG and s.start - _ALONG < wall.at < s.end + _ALONG for s in lids)


def _without_lined_paper(floors: list[Stroke], page: Box) -> list[Stroke]:
    """Its lines run evenly down the whole page, and on into the margins."""
    heights = [floor.at for floor in floors if floor.length >= _PAPER_LINE * page.width]
    steps = [b - a for a, b in pairwise(heights)]
    if len(steps) < 10 or max(steps) > min(steps) + _ALONG or sum(steps) < 0.75 * page.height:
        return floors
    return [floor for floor in floors if floor.length < _PAPER_LINE * page.width]


def _joined(strokes: Iterable[Stroke]) -> list[Stroke]:
    tracks: list[list[Stroke]] = []
    for stroke in sorted(strokes):
        if not tracks or stroke.at - tracks[-1][0].at > _ACROSS:
            tracks.append([])
        tracks[-1].append(stroke)
    joined: list[Stroke] = []
    for track in tracks:
        track.sort(key=lambda stroke: stroke.start)
        at, start, end = track[0]
        for stroke in track:
            if stroke.start > end + _ALONG:
                joined.append(Stroke(at, start, end))
                at, start = stroke.at, stroke.start
            end = max(end, stroke.end)
        joined.append(Stroke(at, start, end))
    longest = sorted((stroke for stroke in joined if stroke.length >= _SHORTEST), key=lambda stroke: -stroke.length)
    return sorted(longest[:_MOST_LINES])
