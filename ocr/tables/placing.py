"""Gives each printed piece its columns."""

from bisect import bisect_left, bisect_right
from itertools import groupby, pairwise

from ocr.sheet import Word
from ocr.tables.entries import Entry, Layout
from ocr.tables.pieces import Piece, side_by_side
from ocr.tables.ruling import between

# In ems: wider than most spaces, and than any.
_SPACE = 0.3
_TIGHT_GAP = 0.4
# In ems: so close that the words of a spanning heading seldom fall there by chance.
_ALIGNED = 0.15


def place(layout: Layout) -> list[list[Entry]]:
    """The entries of each printed line."""
    placer = _Placer(layout)
    return [placer.entries(index) for index in range(len(layout.rows))]


class _Placer:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._columns = layout.columns
        self._lefts = [column.left for column in layout.columns]
        self._rights = [column.right for column in layout.columns]

    def entries(self, index: int) -> list[Entry]:
        pieces = [part for piece in self._layout.rows[index] for part in self._parts(piece)]
        entries = self._settled([Entry([piece], *self._reach(piece), index, index) for piece in pieces])
        is_heading = index < self._layout.head
        centred = []
        for position, entry in enumerate(entries):
            free = self._free(entries, position)
            if len(free) == len(entry.columns):
                continue
            bay = self._bay(entry)
            within = range(max(free.start, bay.start), min(free.stop, bay.stop)) if bay else free
            widened = self._widen_to_underline(entry, within) or self._widen_to_walls(entry, bay, free, is_heading)
            if not widened and index < self._layout.head - 1:
                centred.append(position)
        self._widen_by_centres(entries, centred)
        if len(entries) == 1 and not is_heading and self._titles_a_section(entries[0]):
            entries[0].first, entries[0].last = 0, len(self._columns) - 1
        return entries

    def _titles_a_section(self, entry: Entry) -> bool:
        layout = self._layout
        if entry.is_value or not self._is_centred(entry, range(len(self._columns))):
            return False
        ruled = layout.is_ruled(layout.rows[entry.top - 1][0].y, entry.y, 0, len(self._columns) - 1)
        walled = layout.ruling.walls_at(entry.y, layout.box.left, layout.box.right)
        return entry.last > entry.first or (ruled and not walled)

    def _reach(self, piece: Piece) -> tuple[int, int]:
        """The columns that it overlaps. For a piece between two, the first is the one on its right."""
        slack = min(1, piece.box.width / 3)
        return bisect_right(self._rights, piece.box.left + slack), bisect_left(self._lefts, piece.box.right - slack) - 1

    def _parts(self, piece: Piece) -> list[Piece]:
        """Cuts a piece that is really the cells of columns set close together."""
        first, last = self._reach(piece)
        if last <= first or piece.line.direction != "ltr":
            return [piece]
        runs = [(column, list(words)) for column, words in groupby(piece.words, self._nearest_column)]
        parts = [Piece.of(words, piece.line) for _, words in runs]
        if len(parts) < 2 or any(part.words[0].joined for part in parts[1:]):
            return [piece]
        em = piece.size
        boxes = [(part.box, self._columns[column]) for part, (column, _) in zip(parts, runs, strict=True)]
        offsets = [(b.left - c.left, b.right - c.right, b.centre_x - (c.left + c.right) / 2) for b, c in boxes]
        off_left, off_right, off_centre = (max(map(abs, edge)) / em for edge in zip(*offsets, strict=True))
        inside = all(left > -em / 2 and right < em / 2 for left, right, _ in offsets)
        gap = min(b.box.left - a.box.right for a, b in pairwise(parts)) / em
        wide = gap > _TIGHT_GAP and not piece.words[0].mono
        flush = min(off_left, off_right)
        in_body = piece.y > self._layout.rows[self._layout.head - 1][-1].y + 1
        plain = in_body and all(part.is_value for part in parts[1:])
        aligned = (in_body and flush < _ALIGNED / 4) or (gap > _SPACE and min(flush, off_centre) < _ALIGNED)
        aligned = aligned and not self._is_underlined_heading(piece)
        return parts if aligned or (inside and (plain or wide)) else [piece]

    def _is_underlined_heading(self, piece: Piece) -> bool:
        layout = self._layout
        upper = piece.y < layout.rows[layout.head - 1][0].y - piece.size
        return upper and layout.ruling.floor_share(piece.y, piece.y + 1.3 * piece.size, *piece.box[::2]) > 0.95

    def _nearest_column(self, word: Word) -> int:
        after = min(bisect_left(self._rights, word.box.centre_x), len(self._columns) - 1)
        left, _, right, _ = word.box
        return max(max(after - 1, 0), after, key=lambda c: min(right, self._rights[c]) - max(left, self._lefts[c]))

    def _settled(self, entries: list[Entry]) -> list[Entry]:
        """No two entries of a line share a column."""
        width = len(self._columns)
        settled: list[Entry] = []
        for entry, following in zip(entries, [*entries[1:], None], strict=True):
            start = settled[-1].last + 1 if settled else 0
            end = following.first - 1 if following and following.first <= following.last else width - 1
            if entry.last < entry.first:
                self._put_between(entry, range(start, end + 1), sparse=len(entries) <= width / 2)
            entry.last = max(min(entry.last, end), entry.first)
            if entry.last < start:
                settled[-1].lines = [side_by_side(settled[-1].lines[0], entry.lines[0])]
            else:
                entry.first = max(entry.first, start)
                settled.append(entry)
        return settled

    def _put_between(self, entry: Entry, free: range, sparse: bool) -> None:
        options = [column for column in (entry.last, entry.first) if column in free]
        if len(options) == 2 and (wall := self._columns[entry.first].wall) is not None:
            box = entry.box
            options = options if box.left < wall < box.right else [options[box.centre_x > wall]]
        options = options or [max(entry.last, 0)]
        entry.first, entry.last = options[0], options[-1 if sparse else 0]

    def _free(self, entries: list[Entry], position: int) -> range:
        start = entries[position - 1].last + 1 if position else 0
        return range(start, entries[position + 1].first if position + 1 < len(entries) else len(self._columns))

    def _columns_in(self, left: float, right: float) -> range:
        inside = [i for i, column in enumerate(self._columns) if left < (column.left + column.right) / 2 < right]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def _bay(self, entry: Entry) -> range:
        """The columns between the vertical rules on either side. Empty if its line has none."""
        box = self._layout.box
        walls = self._layout.ruling.walls_at(entry.y, box.left - box.width, box.right + box.width)
        if not walls:
            return range(0)
        side = bisect_left(walls, entry.box.centre_x)
        return self._columns_in(walls[side - 1] if side else box.left, walls[side] if side < len(walls) else box.right)

    def _widen_to_walls(self, entry: Entry, bay: range, free: range, is_heading: bool) -> bool:
        """An entry that is alone between two vertical rules has all the columns between them."""
        if not _can_take(entry, bay, free):
            return False
        ruled_elsewhere = all(self._columns[column].wall is not None for column in bay[1:])
        if not (ruled_elsewhere or entry.last > entry.first or (is_heading and self._is_centred(entry, bay))):
            return False
        entry.first, entry.last = bay[0], bay[-1]
        return True

    def _widen_to_underline(self, entry: Entry, free: range) -> bool:
        """A short rule under a heading shows which columns it heads."""
        rows, box = self._layout.rows, entry.box
        if entry.top >= min(self._layout.head, len(rows) - 1) or entry.first == 0 == entry.last:
            return False
        below = rows[min(entry.top + 2, len(rows) - 1)][0].y
        for floor in between(self._layout.ruling.floors, entry.y, min(below, entry.y + 1.5 * entry.lines[0].size)):
            under = self._columns_in(floor.start, floor.end)
            whole = len(under) == len(self._columns) or entry.top == self._layout.head - 1
            if floor.start < box.centre_x < floor.end and not whole and _can_take(entry, under, free):
                entry.first, entry.last = under[0], under[-1]
                return True
        return False

    def _widen_by_centres(self, entries: list[Entry], positions: list[int]) -> None:
        """One that fits its column may be the first line of that column's heading, unless the groups tile."""
        before = [(entries[position].first, entries[position].last) for position in positions]
        for position in positions:
            entry, free = entries[position], self._free(entries, position)
            if entry.first and not entry.text.endswith("-"):
                entry.first, entry.last = self._centred_range(entry, range(max(free.start, 1), free.stop))
        groups = [entries[position] for position in positions if entries[position].first]
        widths = {len(entry.columns) for entry in groups}
        if len(groups) > 1 and min(widths) > 1 and all(a.last + 1 == b.first for a, b in pairwise(groups)):
            return
        for position, (first, last) in zip(positions, before, strict=True):
            if first == last and self._fits(entries[position], first):
                entries[position].first = entries[position].last = first

    def _centred_range(self, entry: Entry, free: range) -> tuple[int, int]:
        """The widest run of free columns in whose middle the entry stands."""
        best = entry.first, entry.last
        for first in range(free.start, entry.first + 1):
            mirrored = 2 * entry.box.centre_x - self._lefts[first]
            last = min(range(entry.last, free.stop), key=lambda column: abs(self._rights[column] - mirrored))
            if self._is_centred(entry, range(first, last + 1)):
                return first, last
        return best

    def _is_centred(self, entry: Entry, columns: range) -> bool:
        middle = (self._lefts[columns[0]] + self._rights[columns[-1]]) / 2
        return abs(entry.box.centre_x - middle) < 0.9 * entry.lines[0].size

    def _fits(self, entry: Entry, column: int) -> bool:
        """Whether it is aligned with the next piece down in that column."""
        box, slack = entry.box, entry.lines[0].size / 2
        for row in self._layout.rows[entry.top + 1 : entry.top + 3]:
            for piece in (part for whole in row for part in self._parts(whole)):
                if self._reach(piece) == (column, column):
                    other = piece.box
                    offsets = box.left - other.left, box.right - other.right, box.centre_x - other.centre_x
                    return min(map(abs, offsets)) < slack
        return True


def _can_take(entry: Entry, columns: range, free: range) -> bool:
    return entry.first in columns and entry.last in columns and columns[0] in free and columns[-1] in free
