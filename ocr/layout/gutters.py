"""Tells a gutter between columns from the gap inside rows such as a term and its meaning."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ocr.blocks import Block
from ocr.geometry import Box
from ocr.layout.markers import CAPTION
from ocr.layout.rows import Row

Spans = list[tuple[float, float]]

MOST_COLUMNS = 30
# In type sizes.
_NARROWEST_GUTTER = 0.35
_NARROWEST_COLUMN = 4.5
_PROSE_COLUMN = 13
_WORD = re.compile(r"[^\W\d]{2}")
_NUMBERED = re.compile(r"(\d{1,3})[.)]\s")


class Piece(NamedTuple):
    """A stack of lines, a table, or something wordless that columns stop at, such as a picture or a long rule."""

    box: Box
    rows: Sequence[Row] = ()
    table: Block | None = None

    @property
    def is_caption(self) -> bool:
        return bool(self.rows and CAPTION.match(self.rows[0].text))

    @property
    def is_prose(self) -> bool:
        """Whether its lines mostly go on from one another, as the lines of a form or a list do not."""
        going_on = sum(row.text[0].isalpha() and not row.text[0].isupper() for row in self.rows[1:])
        return len(self.rows) > 1 and going_on >= 0.3 * len(self.rows) and self.box.width > 6 * self.rows[0].size

    @property
    def is_address(self) -> bool:
        """Whether it is a few centred lines, or a few that end in an email address."""
        if not 0 < len(self.rows) < 8:
            return False
        slack = self.rows[0].size / 2
        centred = all(abs(row.box.centre_x - self.box.centre_x) < slack for row in self.rows)
        ragged = sum(row.box.left > self.box.left + slack for row in self.rows) >= len(self.rows) / 2
        return (centred and ragged) or "@" in self.rows[-1].text

    @property
    def number(self) -> int | None:
        match = _NUMBERED.match(self.rows[0].text) if self.rows else None
        return int(match[1]) if match else None


def rows_in(pieces: Iterable[Piece]) -> list[Row]:
    return [row for piece in pieces for row in piece.rows]


def covered(spans: Spans, size: float) -> Spans:
    """The stretches that the spans cover, with a gutter's width or more between them."""
    stretches: Spans = []
    for left, right in sorted(spans):
        if stretches and left < stretches[-1][1] + _NARROWEST_GUTTER * size:
            stretches[-1] = (stretches[-1][0], max(right, stretches[-1][1]))
        else:
            stretches.append((left, right))
    return stretches


def columns_of(pieces: Sequence[Piece], size: float) -> list[list[Piece]]:
    """The pieces by column, from the left."""
    starts = [left for left, _ in covered([(piece.box.left, piece.box.right) for piece in pieces], size)]
    if len(starts) > MOST_COLUMNS:
        return [list(pieces)]
    bands: list[list[Piece]] = [[] for _ in starts]
    for piece in pieces:
        bands[bisect_right(starts, piece.box.left) - 1].append(piece)
    columns = [list(bands[0])]
    lead = bands[0]
    for band in bands[1:]:
        if _share_rows(lead, band, size):
            columns[-1] += band
            lead = max(lead, band, key=_width)
        else:
            columns.append(list(band))
            lead = band
    return columns


def _share_rows(left: Sequence[Piece], right: Sequence[Piece], size: float) -> bool:
    fewer, more = sorted((left, right), key=lambda band: len(rows_in(band)))
    few, many = rows_in(fewer), rows_in(more)
    if not few or any(piece.table for piece in fewer):
        return False
    if _side_by_side(left, right) < 0.3:
        return True
    if any(piece.is_caption for piece in right):
        return False
    narrow, wide = sorted((_width(left) / size, _width(right) / size))
    if _level_share(few, many) < 0.7 or _is_side_note(fewer, many):
        return False
    if len(many) == 1 or narrow < _NARROWEST_COLUMN or all(row.mono for row in (*few, *many)):
        return True
    if _is_figures(rows_in(right)):
        return True
    if narrow > _PROSE_COLUMN and narrow > 0.7 * wide and len(few) > 1:
        return False
    keys = sum(row.text.endswith((":", "：")) for row in rows_in(left))
    sparse = len(few) < 1.4 * sum(bool(piece.rows) for piece in fewer) and _width(fewer) < 1.5 * _width(more)
    return sparse or keys > len(rows_in(left)) / 2


def _side_by_side(left: Sequence[Piece], right: Sequence[Piece]) -> float:
    """The share of the shorter band's height that has the other beside it. Short lines round a formula have none."""
    heights = [
        sum(bottom - top for top, bottom in covered([(piece.box.top, piece.box.bottom) for piece in band], 0))
        for band in (left, right, [*left, *right])
    ]
    return (heights[0] + heights[1] - heights[2]) / max(min(heights[:2]), 1)


def _is_side_note(band: Sequence[Piece], text: Sequence[Row]) -> bool:
    rows = max((piece.rows for piece in band), key=len)
    brief = len(rows_in(band)) < 0.3 * len(text) and rows[-1].text[0].islower()
    return len(rows) > 1 and not _is_figures(rows) and (brief or not rows[-1].sized_like(text[len(text) // 2]))


def _is_figures(rows: Sequence[Row]) -> bool:
    return sum(not _WORD.search(row.text) for row in rows if not row.display) > 0.7 * len(rows)


def _level_share(few: Sequence[Row], many: Sequence[Row]) -> float:
    middles = sorted(row.middle for row in many)
    level = sum(
        bisect_left(middles, row.middle - 0.3 * row.size) < bisect_right(middles, row.middle + 0.3 * row.size)
        for row in few
    )
    return level / len(few)


def _width(band: Sequence[Piece]) -> float:
    return max(piece.box.right for piece in band) - min(piece.box.left for piece in band)
