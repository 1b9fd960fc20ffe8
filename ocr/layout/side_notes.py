"""Finds the notes that old books set hard against the text, with no gutter to cut at."""

from collections.abc import Sequence
from statistics import median

from ocr.layout.rows import Row

_FEWEST_LINES, _FEWEST_NOTES = 8, 3
# In type sizes.
_SHORTEST_LINE, _WIDEST_NOTE, _WIDEST_GAP = 12, 7, 0.8


def side_notes(rows: Sequence[Row], body: float) -> list[Row]:
    long = [row.box for row in rows if row.scanned and row.box.width > _SHORTEST_LINE * body]
    if len(long) < _FEWEST_LINES:
        return []
    left, right = median(box.left for box in long), median(box.right for box in long)
    if sum(abs(box.right - right) < body / 2 for box in long) < 0.6 * len(long):
        return []
    before = [(left - row.box.right, row) for row in rows if row.box.right < left + body / 4]
    after = [(row.box.left - right, row) for row in rows if row.box.left > right - body / 4]
    return [row for side in (before, after) if _are_notes(side, body) for _, row in side]


def _are_notes(side: Sequence[tuple[float, Row]], body: float) -> bool:
    """Each row comes with its gap from the text. The numbers of a list or of formulas have no words."""
    worded = [row for gap, row in side if gap < _WIDEST_GAP * body and sum(map(str.isalpha, row.text)) > 3]
    if len(worded) < _FEWEST_NOTES or any(row.box.width > _WIDEST_NOTE * body for _, row in side):
        return False
    return median(row.size for row in worded) < 0.85 * body
