"""Reading order: cuts a page at its gutters and at the gaps across it, again and again."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ocr.blocks import Block
from ocr.geometry import Box
from ocr.layout.gutters import MOST_COLUMNS, Piece, Spans, columns_of, covered, rows_in
from ocr.layout.insets import insets_among
from ocr.layout.rows import Row, baselines, merged, mostly_rtl

_DEEPEST_CUT = 16
_MOST_PASSAGES = 40
_MOST_AUTHOR_STRIPS = 16


class Column(NamedTuple):
    """What is read from top to bottom without a jump."""

    box: Box
    items: list[Row | Block]


def in_reading_order(pieces: Sequence[Piece], size: float) -> list[Column]:
    columns: list[Column] = []
    insets = insets_among(pieces, size)
    taken = set(map(id, insets))
    parts = filter(None, ([piece for piece in pieces if id(piece) not in taken], insets))
    for box, items in (column for part in parts for column in _Cutter(size).cut(part, _around(part), 0)):
        if columns and columns[-1].box is box:
            columns[-1].items.extend(items)
        elif items:
            columns.append(Column(box, items))
    return columns


class _Cutter(NamedTuple):
    size: float

    def cut(self, pieces: Sequence[Piece], column: Box, depth: int) -> Iterator[Column]:
        if len(pieces) == 1 or depth > _DEEPEST_CUT:
            yield Column(column, _by_rows(pieces))
        elif len(bands := columns_of(pieces, self.size)) > 1:
            yield from self._cut_columns(pieces, bands, column, depth)
        elif len(strips := _strips(pieces)) > 1:
            groups = self._sharing_gutters(strips)
            for group in groups if len(groups) > 1 else strips:
                yield from self.cut(group, column, depth + 1)
        else:
            yield from self._untangle(pieces, column, depth)

    def _cut_columns(
        self, pieces: Sequence[Piece], bands: list[list[Piece]], column: Box, depth: int
    ) -> Iterator[Column]:
        if _is_rtl(pieces):
            bands.reverse()
        if tiers := _numbered_across(pieces, bands):
            for tier in tiers:
                yield from self.cut(tier, column, depth + 1)
        else:
            for band in bands:
                yield from self.cut(band, _around(band), depth + 1)

    def _sharing_gutters(self, strips: list[list[Piece]]) -> list[list[Piece]]:
        """Columns that happen to have a gap at the same height are still whole columns."""
        groups: list[list[Piece]] = []
        start = 0
        while start < len(strips):
            end, spans = start + 1, self._spans(strips[start])
            while end < len(strips) and (together := self._joined(spans, strips[end])):
                end, spans = end + 1, together
            # Two short lines fit beside a centred one by chance, and belong to the columns that they open.
            if start + 1 < end < len(strips) and len(strips[end - 1]) > 1 and len(strips[end]) > 1:
                end -= bool(self._joined(self._spans(strips[end - 1]), strips[end]))
            groups += self._trimmed(strips, start, end, spans)
            start = end
        return groups

    def _joined(self, spans: Spans, strip: Sequence[Piece]) -> Spans:
        """The spans with the strip's, or nothing if that closes the gutters of either."""
        own = self._spans(strip)
        together = covered([*spans, *own], self.size)
        shared = 1 < len(together) <= MOST_COLUMNS and _keeps_gutter(spans, together) and _keeps_gutter(own, together)
        return together if shared else []

    def _spans(self, strip: Sequence[Piece]) -> Spans:
        return covered([(piece.box.left, piece.box.right) for piece in strip], self.size)

    def _trimmed(self, strips: list[list[Piece]], start: int, end: int, spans: Spans) -> list[list[Piece]]:
        """Parts a date line over the columns, and the next section's heading under them, from the columns."""
        first, last = start, end
        if authors := self._author_strips(strips[start:end]):
            return [
                [piece for strip in strips[start : start + authors] for piece in strip],
                *self._trimmed(strips, start + authors, end, spans),
            ]
        opening = spans[-1 if _is_rtl([piece for strip in strips[start:end] for piece in strip]) else 0]
        while first + 1 < last and self._is_date_line(strips[first]) and not _reaches(strips[first], opening):
            first += 1
        for index in range(last - 1, max(first, last - 4), -1):
            if not self._is_lone(strips[index]):
                break
            gap = _gap(strips[index - 1], strips[index])
            if end < len(strips) and gap > max(self.size * 1.5, _gap(strips[end - 1], strips[end])):
                last = index
        return [*strips[start:first], [piece for strip in strips[first:last] for piece in strip], *strips[last:end]]

    def _author_strips(self, strips: Sequence[Sequence[Piece]]) -> int:
        """How many are names and addresses set side by side over the columns, which happen to share their gutter."""
        count, seen = 0, False
        for index, (strip, following) in enumerate(pairwise(strips[:_MOST_AUTHOR_STRIPS]), 1):
            if any(piece.is_caption or (piece.is_prose and not piece.is_address) for piece in strip):
                break
            seen |= sum(piece.is_address for piece in strip) > 1
            if seen and _gap(strip, following) > 1.5 * self.size:
                count, seen = index, False
        return count

    def _is_lone(self, strip: Sequence[Piece]) -> bool:
        return len(strip) == 1 and len(strip[0].rows) <= 2 and strip[0].box.height < 5 * self.size

    def _is_date_line(self, strip: Sequence[Piece]) -> bool:
        text = " ".join(row.text for row in rows_in(strip))
        return self._is_lone(strip) and not text[:1].islower() and not text.endswith((".", "。"))

    def _untangle(self, pieces: Sequence[Piece], column: Box, depth: int) -> Iterator[Column]:
        """No straight cut parts these: passages interlock, or they are fragments of the same lines."""
        worded = [piece for piece in pieces if piece.rows or piece.table]
        if 0 < len(worded) < len(pieces):
            yield from self.cut(worded, column, depth + 1)
            return
        parts = _parted_anyway(pieces, self.size)
        if not parts:
            yield Column(column, _by_rows(pieces))
        for part in reversed(parts) if _is_rtl(pieces) else parts:
            yield from self.cut(part, _around(part), depth + 1)


def _parted_anyway(pieces: Sequence[Piece], size: float) -> list[list[Piece]]:
    """The two sides of the line between passages that cuts through the least text; nothing if none are abreast."""
    passages = [
        piece for piece in pieces if (len(piece.rows) > 2 and piece.is_prose) or piece.table or piece.is_caption
    ]
    boxes = [piece.box for piece in sorted(passages, key=lambda piece: -piece.box.area)[:_MOST_PASSAGES]]
    edges = {b.left for a in boxes for b in boxes if a.overlap_y(b) > 0 and a.centre_x < b.left - size}
    if not edges:
        return []
    edge = min(edges, key=lambda x: sum(p.box.height for p in pieces if p.box.left + size < x < p.box.right - size))
    left = [piece for piece in pieces if piece.box.left < edge - size]
    return [left, [piece for piece in pieces if piece.box.left >= edge - size]]


def _strips(pieces: Sequence[Piece]) -> list[list[Piece]]:
    strips: list[list[Piece]] = []
    bottom = float("-inf")
    for piece in sorted(pieces, key=lambda piece: piece.box.top):
        if piece.box.top > bottom:
            strips.append([])
        strips[-1].append(piece)
        bottom = max(bottom, piece.box.bottom)
    return strips


def _numbered_across(pieces: Sequence[Piece], bands: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
    """The tiers of a grid whose cells are numbered across the page, not down it; else nothing."""
    cells = [(piece, number) for band in bands for piece in band if (number := piece.number) is not None]
    if len(cells) < 3:
        return []
    cells.sort(key=lambda cell: cell[1])
    firsts = set(map(id, bands[0]))
    tops = [piece.box.top for piece, _ in cells if id(piece) in firsts]
    counted = all(b == a + 1 and abs(q.box.top - p.box.top) < 3 for (p, a), (q, b) in pairwise(cells[: len(bands)]))
    if not counted or len(tops) < 2 or tops != sorted(tops) or id(cells[1][0]) in firsts:
        return []
    tiers: list[list[Piece]] = [[] for _ in range(len(tops) + 1)]
    for piece in pieces:
        tiers[bisect_left(tops, piece.box.top + 3)].append(piece)
    return [tier for tier in tiers if tier]


def _keeps_gutter(spans: Spans, together: Spans) -> bool:
    """Whether a gap among some spans is still open when others join them."""
    if len(spans) < 2:
        return True
    gaps = [(a[1], b[0]) for a, b in pairwise(together)]
    starts = [start for start, _ in gaps]
    return any((index := bisect_left(starts, a[1])) < len(gaps) and gaps[index][1] <= b[0] for a, b in pairwise(spans))


def _by_rows(pieces: Sequence[Piece]) -> list[Row | Block]:
    placed: list[tuple[float, Row | Block]] = [(piece.box.top, piece.table) for piece in pieces if piece.table]
    for level in baselines(rows_in(pieces)):
        apart = len(level) > 1 and any(row.display for row in level)
        for row in sorted(level, key=lambda row: row.box.left) if apart else [merged(level)]:
            placed.append((level[0].middle, row))
    return [item for _, item in sorted(placed, key=lambda pair: pair[0])]


def _is_rtl(pieces: Sequence[Piece]) -> bool:
    return mostly_rtl(rows_in(pieces))


def _reaches(strip: Sequence[Piece], span: tuple[float, float]) -> bool:
    return any(piece.box.left < span[1] and piece.box.right > span[0] for piece in strip)


def _gap(upper: Sequence[Piece], lower: Sequence[Piece]) -> float:
    return _around(lower).top - _around(upper).bottom


def _around(pieces: Sequence[Piece]) -> Box:
    return Box.around(piece.box for piece in pieces)
