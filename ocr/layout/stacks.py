"""Gathers lines into stacks: runs of like lines, each squarely under the one before."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from ocr.layout.markers import is_marker
from ocr.layout.rows import Row, baselines, merged

Neighbours = dict[Row, list[Row]]

_SKYLINE_CELLS = 300
# In type sizes: double spacing, the widest stretched space, and the widest tab after a bullet or number.
_LONGEST_PITCH = 2.7
_WIDEST_SPACE = 4.0
_WIDEST_TAB = 3.5


class Leading:
    """The usual distance between the lines of a paragraph, for each size of type on a page."""

    def __init__(self, pairs: Sequence[tuple[Row, Row]]) -> None:
        pitches: dict[int, list[float]] = defaultdict(list)
        for over, row in pairs:
            if over.box.width > 10 * over.size:  # a paragraph runs on only from a long line
                pitches[round(row.size)].append((row.middle - over.middle) / row.size)
        self._by_size = {size: max(sorted(own)[len(own) // 3], 1.0) for size, own in pitches.items() if len(own) > 2}
        self._otherwise = self._by_size.get(max(pitches, key=lambda size: len(pitches[size]), default=0), 1.25)

    def of(self, row: Row) -> float:
        """In type sizes."""
        return self._by_size.get(round(row.size), self._otherwise)


def mended(rows: Sequence[Row]) -> list[Row]:
    """Joins the fragments of a line: a marker and its item, or words parted by a stretched space."""
    above, below = _neighbours(rows)
    margins = Counter(round(row.box.right) for row in rows if row.box.width > 10 * row.size)
    whole: list[Row] = []
    for level in baselines(rows):
        level.sort(key=lambda row: row.box.left)
        runs = [[level[0]]]
        for left, right in pairwise(level):
            # An equation's number or a page's, at the end of one column, is not a marker for the next.
            trails = margins[round(left.box.right)] > 1 or (len(runs) > 1 and left.text.isdigit())
            leads = len(runs[-1]) == 1 and not trails
            if _is_one_line(left, right, leads, above, below):
                runs[-1].append(right)
            else:
                runs.append([right])
        whole += map(merged, runs)
    return whole


def stacked(rows: Sequence[Row]) -> tuple[list[list[Row]], Leading]:
    above, below = _neighbours(rows)
    _even_out_sizes(above)
    pairs = [
        (over[0], row)
        for row, over in above.items()
        if len(over) == 1
        and len(below[over[0]]) == 1
        and row.sized_like(over[0])
        and not (row.display or over[0].display)
    ]
    leading = Leading(pairs)
    previous = {row: over for over, row in pairs if row.middle - over.middle < (leading.of(row) + 0.35) * row.size}
    stacks: list[list[Row]] = []
    stack_of: dict[Row, list[Row]] = {}
    for row in sorted(rows, key=attrgetter("middle")):
        if row in previous:
            stack_of[row] = stack_of[previous[row]]
        else:
            stack_of[row] = []
            stacks.append(stack_of[row])
        stack_of[row].append(row)
    return [part for stack in stacks for part in _rectangles(stack)], leading


def _rectangles(stack: Sequence[Row]) -> Iterator[list[Row]]:
    """Parts a stack where it narrows beside something or widens again, so that its box holds nothing else."""
    start = 0
    for index in range(1, len(stack)):
        before, after = stack[max(index - 3, start) : index], stack[index : index + 3]
        if _is_narrower(before, stack[index]) or _is_narrower(after, stack[index - 1]):
            yield list(stack[start:index])
            start = index
    yield list(stack[start:])


def _is_narrower(rows: Sequence[Row], wide: Row) -> bool:
    return len(rows) == 3 and all(8 * row.size < row.box.width < wide.box.width - 8 * row.size for row in rows)


def _even_out_sizes(above: Neighbours) -> None:
    """A scanned line with few tall letters seems small, but one as wide as the line over it is of its size."""
    for row, (over, *others) in above.items():
        flush = max(abs(row.box.left - over.box.left), abs(row.box.right - over.box.right)) < over.size / 2
        if (
            row.scanned
            and flush
            and not others
            and row.size < over.size < 1.7 * row.size
            and row.middle - over.middle < 1.5 * over.size
        ):
            row.size = over.size


def _neighbours(rows: Sequence[Row]) -> tuple[Neighbours, Neighbours]:
    """For each row, those on the nearest line over it and under it. One sweep down the page finds them all."""
    above: Neighbours = defaultdict(list)
    below: Neighbours = defaultdict(list)
    origin = min((row.box.left for row in rows), default=0)
    cell = (max((row.box.right for row in rows), default=0) - origin) / _SKYLINE_CELLS or 1
    skyline: list[Row | None] = [None] * (_SKYLINE_CELLS + 2)
    for row in sorted(rows, key=attrgetter("middle")):
        start, end = int((row.box.left - origin) / cell), int((row.box.right - origin) / cell) + 1
        near = [over for over in dict.fromkeys(skyline[start:end]) if over and _is_just_over(over, row)]
        skyline[start:end] = [row] * (end - start)
        if near:
            lowest = max(near, key=attrgetter("middle"))
            above[row] = [over for over in near if over.level_with(lowest)]
            for over in above[row]:
                if not below[over] or below[over][0].level_with(row):
                    below[over].append(row)
    return above, below


def _is_just_over(over: Row, row: Row) -> bool:
    near = row.middle - over.middle < _LONGEST_PITCH * min(row.size, over.size)
    return near and over.box.overlap_x(row.box) > 0 and not over.level_with(row)


def _is_one_line(left: Row, right: Row, leads: bool, above: Neighbours, below: Neighbours) -> bool:
    size = max(left.size, right.size)
    gap = (right.box.left - left.box.right) / size
    if left.display or right.display or gap > _WIDEST_SPACE:
        return False
    marker, item = (right, left) if left.rtl else (left, right)
    if is_marker(marker.text) and (leads or left.rtl) and gap < _WIDEST_TAB and marker.size < 2 * item.size:
        return True
    bridged = split = False
    for side in (above, below):
        shared = not set(side[left]).isdisjoint(side[right])
        bridged |= shared
        split |= not shared and bool(side[left] and side[right])
    if gap < 0.5:
        return not split and size < 2 * min(left.size, right.size)
    return bridged and not split and left.sized_like(right)
