"""Browsers and slide programs draw a bullet as a shape or a picture. This makes it a word."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from ocr.geometry import Box
from ocr.layout.markers import BULLET, COUNTER
from ocr.layout.rows import Row, merged, row_of
from ocr.sheet import Sheet, Word

_LARGEST_BULLET = 16
# More small marks than this are the points of a chart.
_MOST_BULLETS = 400


def with_drawn_bullets(stacks: Sequence[Sequence[Row]], sheet: Sheet) -> list[list[Row]]:
    shapes = (box for boxes in (sheet.curves, sheet.shades, sheet.pictures) for box in boxes)
    dots = [box for box in shapes if 1.5 < box.width < _LARGEST_BULLET and 0.7 < box.height / box.width < 1.4]
    dots = sorted(dots, key=lambda box: box.centre_y) if len(dots) <= _MOST_BULLETS else []
    heights = [box.centre_y for box in dots]

    def bulleted(row: Row) -> Row:
        level = dots[
            bisect_left(heights, row.middle - 0.35 * row.size) : bisect_right(heights, row.middle + 0.35 * row.size)
        ]
        dot = next((dot for dot in level if _is_bullet_of(dot, row)), None)
        if not dot:
            return row
        box = Box(dot.left, row.middle - row.size / 2, dot.right, row.middle + row.size / 2)
        return merged([row, row_of(replace(row.lines[0], words=(Word("•", box, row.size),), box=box))])

    return [[bulleted(row) if dots else row for row in stack] for stack in stacks]


def _is_bullet_of(dot: Box, row: Row) -> bool:
    gap = (dot.left - row.box.right if row.rtl else row.box.left - dot.right) / row.size
    marked = row.display or BULLET.match(row.text) or COUNTER.match(row.text)
    return 0.15 < gap < 1.8 and 0.2 < dot.width / row.size < 0.7 and not marked
