"""Finds what lies between the rules of a table, where wide gaps part cells and nothing is displayed."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise

from ocr.geometry import Box
from ocr.maths.rows import Row

_FEWEST_RULES = 3
_SHORTEST_RULE = 40
_MOST_ZONES = 200


def table_zones(rules: list[Box], rows: list[Row]) -> list[Box]:
    by_ends: dict[tuple[int, int], list[Box]] = defaultdict(list)
    for rule in rules:
        if rule.width > _SHORTEST_RULE:
            by_ends[round(rule.left / 2), round(rule.right / 2)].append(rule)
    zones = [
        Box.around(pair)
        for alike in by_ends.values()
        if len(alike) >= _FEWEST_RULES
        for pair in pairwise(sorted(alike, key=lambda rule: rule.top))
    ]
    rows = sorted(rows, key=lambda row: row.base.y) if zones else []
    ys = [row.base.y for row in rows]
    return [
        zone
        for zone in zones[:_MOST_ZONES]
        if not any(_fills(row, zone) for row in rows[bisect_left(ys, zone.top) : bisect_right(ys, zone.bottom)])
    ]


def in_zone(row: Row, zones: list[Box]) -> bool:
    y, left, right = row.base.y, row.left, row.right
    return any(zone.top < y < zone.bottom and left < zone.right and zone.left < right for zone in zones)


def _fills(row: Row, zone: Box) -> bool:
    """Whether it is a line of running text."""
    wide = min(row.right, zone.right) - max(row.left, zone.left) > 0.8 * zone.width
    return wide and all(b.left - a.right < 0.6 * row.base.size for a, b in pairwise(row.glyphs))
