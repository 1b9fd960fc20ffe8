"""Decides which printed lines go on with the cell above them."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from ocr.tables.entries import Entry, Layout
from ocr.tables.pieces import BULLETS, Piece
from ocr.tables.ruling import between

_OPEN_END = re.compile(r"(?:[^\W\d][-\xad/]|[,&]|\b(?:and|or|of|the|for|to|in|with|by|from|on|an?))$")
# In ems: the lines of one cell are no further apart than this.
_WIDEST_LEADING = 2.1

Pair = tuple[Entry, Entry]


class Wrapping:
    def __init__(self, layout: Layout, lines: list[list[Entry]]) -> None:
        self._layout, self._lines = layout, lines
        self._capitalised = _capitalised_columns(lines[layout.head :])
        self._pairs = self._stacked_pairs()
        self.bands = self._bands()
        """For each printed line, how many rules lie above it."""
        self._stacks: set[int] = set()
        self.row_ruled = self._is_row_ruled()
        self._row_pitch = self._pitch_between_rows()

    def entries(self) -> list[Entry]:
        """Each with all its lines."""
        joins: list[Pair] = []
        starts: dict[Entry, int] = {}
        for index, pairs in enumerate(self._pairs):
            # A cell that began beside one row's numbers does not go on beside the next row's.
            numbered = max((upper.top for upper, lower in pairs if _are_two_values(upper, lower)), default=-1)
            for upper, lower in self._joins(index, pairs):
                start = starts.get(upper, upper.top)
                if start > numbered or start == upper.top or self.row_ruled or index < self._layout.head:
                    starts[lower] = start
                    joins.append((upper, lower))
        for upper, lower in reversed(joins):
            upper.lines += lower.lines
            upper.bottom = lower.bottom
        joined = {lower for _, lower in joins}
        return [entry for line in self._lines for entry in line if entry not in joined]

    def is_ruled_row(self, index: int) -> bool:
        """Whether all between the rules above and below a printed line is one row."""
        return self.row_ruled and self.bands[index] not in self._stacks

    def _stacked_pairs(self) -> list[list[Pair]]:
        """For each printed line, its entries with those right above them, where no rule comes between."""
        latest: dict[int, Entry] = {}
        pairs: list[list[Pair]] = []
        for line in self._lines:
            pairs.append([])
            for entry in line:
                upper = latest.get(entry.first)
                if upper and all(latest.get(c) is upper for c in upper.columns) and self._are_stacked(upper, entry):
                    pairs[-1].append((upper, entry))
                latest.update(dict.fromkeys(entry.columns, entry))
        return pairs

    def _are_stacked(self, upper: Entry, lower: Entry) -> bool:
        head = self._layout.head
        if upper.columns != lower.columns or upper.top < head <= lower.top:
            return False
        ruling, box = self._layout.ruling, upper.box
        if ruling.floor_share(upper.y, lower.y, box.left, box.right) < 0.6:
            return True
        # An underline is close under its words, and no longer than they are.
        em = upper.lines[0].size
        floors = [f for f in between(ruling.floors, upper.y, lower.y) if f.start < box.centre_x < f.end]
        return all(f.at < upper.y + 0.7 * em and f.length < box.width + em / 2 for f in floors)

    def _bands(self) -> list[int]:
        layout, bands = self._layout, [0]
        for above, below in pairwise(self._lines):
            ruled = any(layout.is_ruled(above[0].y, below[0].y, c, c) for c in self._columns_with_rules(above, below))
            bands.append(bands[-1] + ruled)
        return bands

    def _columns_with_rules(self, above: list[Entry], below: list[Entry]) -> range:
        box = self._layout.box
        share = self._layout.ruling.floor_share(above[0].y, below[0].y, box.left, box.right)
        return range(len(self._layout.columns) if share > 0.25 else 0)

    def _is_row_ruled(self) -> bool:
        body = range(self._layout.head, len(self._lines))
        filled = {self.bands[index] for index in body if len(self._lines[index]) > 1}
        self._stacks = {self.bands[index] for index in body if self._starts_numbers(index)}
        walled = self._layout.is_walled
        starts = Counter(self.bands[index] for index in body if self._starts_words(index, walled))
        stacked = Counter(self.bands[index] for index in body if len(self._pairs[index]) > 1)
        listed = {band for band, count in starts.items() if count > stacked[band] / 2}
        self._stacks |= {band for band in listed if starts[band] > 1}
        if len(filled) < 2:
            return walled and self.bands[-1] > 0 and not self._stacks and not listed and len(body) < 4
        return len(filled - self._stacks - listed) > len(filled) / 2

    def _starts_numbers(self, index: int) -> bool:
        """Whether a line is plainly a new row: it has numbers under numbers, and so does little else."""
        pairs = self._pairs[index]
        numbers = sum(_are_two_values(*pair) for pair in pairs)
        wraps = sum(self._reads_on(*pair) for pair in pairs)
        return numbers > 0 and len(pairs) > 1 and numbers >= wraps and len(pairs) >= len(self._layout.columns) / 2

    def _starts_words(self, index: int, walled: bool) -> bool:
        pairs = self._pairs[index]
        if len(pairs) < max(2, len(self._layout.columns) - 1) or (walled and pairs[0][1].first > 0):
            return False
        ends = any(len(upper.lines[0].words) == 1 or not self._is_full(upper, lower) for upper, lower in pairs)
        return ends and not any(self._reads_on(*pair) for pair in pairs)

    def _pitch_between_rows(self) -> float:
        """How far apart lines usually are when they are not of one cell."""
        pitches = [
            line[0].y - above[0].y
            for (above, line), pairs in zip(pairwise(self._lines), self._pairs[1:], strict=True)
            if len(pairs) > 1 and line[0].first == 0 and line[0].top > self._layout.head
            if not any(self._reads_on(*pair) for pair in pairs)
        ]
        return median(pitches) if pitches else 0

    def _joins(self, index: int, pairs: list[Pair]) -> list[Pair]:
        if index < self._layout.head or self.is_ruled_row(index):
            return [pair for pair in pairs if index < self._layout.head or self._share_a_ruled_cell(*pair)]
        near = [(a, b) for a, b in pairs if b.y - a.y < _WIDEST_LEADING * b.lines[0].size]
        if near and self._goes_on(index, near):
            return near
        return [(a, b) for a, b in near if a.first == 0 and _is_broken(a.lines[0], b.lines[0])]

    def _share_a_ruled_cell(self, upper: Entry, lower: Entry) -> bool:
        """Rules under some columns may mark sums, and then say nothing of the labels beside them."""
        if self.bands[upper.top] == self.bands[lower.top]:
            return True
        near = lower.y - upper.y < _WIDEST_LEADING * lower.lines[0].size
        level = len(self._lines[upper.top]) > 1 and len(self._lines[lower.top]) > 1
        walled = len(self._layout.columns) > upper.last + 1 and self._layout.columns[upper.last + 1].wall is not None
        return (
            near
            and not lower.is_value
            and (not level or self._reads_on(upper, lower) or (walled and self._is_closed(upper)))
        )

    def _is_closed(self, entry: Entry) -> bool:
        """Whether the entry's column has rules of its own between some rows of the body."""
        start, end = self._lines[self._layout.head][0].y, self._lines[-1][0].y
        return self._layout.is_ruled(start, end, entry.first, entry.last)

    def _goes_on(self, index: int, pairs: list[Pair]) -> bool:
        if any(_are_two_values(*pair) for pair in pairs):
            return False
        if any(lower.lines[0].size > 1.15 * upper.lines[0].size for upper, lower in pairs):
            return False
        line, upper_line = self._lines[index], self._lines[pairs[0][0].top]
        numbered = any(lower.is_value and not _is_aside(upper, lower) for upper, lower in pairs)
        if numbered and not any(len(upper.lines[0].words) > 3 for upper, _ in pairs):
            return False
        if all(entry.is_value for entry in line):
            return False
        if self._is_around_a_line(index, pairs) or all(self._lacks_capital(*pair) for pair in pairs):
            return True
        if max(lower.y - upper.y for upper, lower in pairs) < 0.87 * self._row_pitch:
            return len(pairs) == len(line) or all(self._is_full(*pair) for pair in pairs)
        if not all(self._is_full(*pair) or self._reads_on(*pair) for pair in pairs):
            return False
        reading_on = sum(self._reads_on(*pair) for pair in pairs)
        if len(pairs) >= max(2, len(upper_line), len(self._layout.columns) - 1):
            wordy = all(len(upper.lines[0].words) > 1 or upper.first in self._capitalised for upper, _ in pairs)
            return reading_on == len(pairs) and wordy
        if line[0].first == 0:
            return pairs[0][1] is line[0] and (self._reads_on(*pairs[0]) or self._hangs(index, *pairs[0]))
        wordy = all(len(upper.lines[0].words) > 2 for upper, _ in pairs)
        return len(pairs) == len(line) and (reading_on > 0 or (wordy and len(line) < len(self._layout.columns) - 1))

    def _is_around_a_line(self, index: int, pairs: list[Pair]) -> bool:
        """Two lines of a cell, with the row's other cells centred between them."""
        upper, lower = pairs[0]
        if any(a.top != index - 2 for a, _ in pairs) or lower.y - upper.y > 1.6 * lower.lines[0].size:
            return False
        return len(self._lines[index - 1]) >= len(self._lines[index])

    def _lacks_capital(self, upper: Entry, lower: Entry) -> bool:
        plain_word = lower.lines[0].words[0].text.rstrip(",.")
        return upper.first in self._capitalised and plain_word.islower() and self._reads_on(upper, lower)

    def _hangs(self, index: int, upper: Entry, lower: Entry) -> bool:
        """A label's second line, set in from its first."""
        alone = len(self._lines[index]) == 1
        return alone and lower.box.left > upper.box.left + 1 and len(upper.lines[0].words) > 2

    def _reads_on(self, upper: Entry, lower: Entry) -> bool:
        above, below = upper.lines[0], lower.lines[0]
        if below.text[:1] in BULLETS or above.text.endswith(":"):
            return False
        if _OPEN_END.search(above.text[-6:]) and len(above.text) > 2:
            return True
        starts_small = below.words[0].kind == "text" and (below.text[:1].islower() or below.text[:1] in "(&")
        wordy = len(above.words) > 1 or above.text[:1].isupper() or upper.first in self._capitalised
        return starts_small and (below.size < 0.9 * above.size or (wordy and self._is_full(upper, lower)))

    def _is_full(self, upper: Entry, lower: Entry) -> bool:
        """Whether the lower line's first word would not have fitted on the upper line."""
        columns = self._layout.columns
        above, below = upper.lines[0], lower.lines[0]
        needed = above.box.width + below.words[0].box.width + 1.5 * above.size
        return not above.is_value and needed > 0.85 * (columns[upper.last].right - columns[upper.first].left)


def _capitalised_columns(lines: list[list[Entry]]) -> set[int]:
    """Where cells start with a capital, a line that does not goes on from the one above."""
    entries = [entry for line in lines for entry in line]
    capitals = Counter(entry.first for entry in entries if entry.text[:1].isupper())
    return {
        column for column, count in Counter(e.first for e in entries).items() if capitals[column] >= max(2, count / 5)
    }


def _are_two_values(upper: Entry, lower: Entry) -> bool:
    return upper.is_value and lower.is_value and not _is_aside(upper, lower)


def _is_aside(upper: Entry, lower: Entry) -> bool:
    return lower.text.startswith(("(", "[")) and not upper.text.startswith(("(", "["))


def _is_broken(above: Piece, below: Piece) -> bool:
    return above.text.endswith(("-", "\xad")) and not above.is_value and below.text[:1].islower()
