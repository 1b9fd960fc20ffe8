"""Tells which displayed rows make one formula. Distances are in ems."""

from ocr.maths import symbols
from ocr.maths.strips import DisplayRow, Surroundings, is_relation, share
from ocr.pdf.drawing.marks import Glyph

_STAGGER = 10
"""How far to the side of one row the next may start, as in a long sum."""
_ROW_GAP = 0.72
"""The most white space between the rows of one display, beyond that between lines of text."""
_BLANK_ROW = 1.7
"""What an author may add to that between rows that plainly belong together."""
_EXACT = 0.015


def grouped(rows: list[DisplayRow], page: Surroundings) -> list[list[DisplayRow]]:
    groups: list[list[DisplayRow]] = []
    for row in rows:
        if group := next((group for group in groups[:-4:-1] if _follows(group, row, page)), None):
            group.append(row)
        else:
            groups.append([row])
    return groups


def _follows(group: list[DisplayRow], row: DisplayRow, page: Surroundings) -> bool:
    above = group[-1]
    em = max(above.size, row.size)
    gap = min(row.box.top, row.y - 0.75 * em) - max(above.box.bottom, above.y + 0.25 * em)
    usual = max(page.pitch - em, 0.2 * em) + _ROW_GAP * em
    if not (above.column[0] < row.box.centre_x < above.column[1] and -em < gap < usual + _BLANK_ROW * em):
        return False
    # A number set between rows stands for all of them, so the next number starts a new formula.
    if row.number and any(part.number and abs(part.number.row.base.y - part.y) > em / 4 for part in group[-8:]):
        return False
    lined_up = any(_line_up(part, row) for part in group[-4:])
    if not lined_up and any(not part.sure and part.words and share(part.strips) < 0.5 for part in (above, row)):
        return False
    # Displays that follow one another are each centred.
    if abs(above.box.centre_x - row.box.centre_x) < 0.15 * em and row.glyphs[0].text != "⋮":
        return gap < usual - (0 if lined_up else 0.2 * em)
    if gap < usual and above.box.overlap_x(row.box) > -_STAGGER * em:
        return True
    hanging = _is_link(row.glyphs[0]) and row.box.left > group[0].box.left + em / 2
    unfinished = _is_link(above.glyphs[-1]) and above.glyphs[-1] not in above.strips[-1].row.scripts
    return (lined_up or hanging or unfinished) and not _is_interrupted(above, row, page)


def _is_link(glyph: Glyph) -> bool:
    return is_relation(glyph) or glyph.text in symbols.OPERATORS or glyph.text == "⋮"


def _line_up(a: DisplayRow, b: DisplayRow) -> bool:
    places = [glyph.left for glyph in a.glyphs if is_relation(glyph)][:3]
    return any(abs(glyph.left - x) < _EXACT * a.size for glyph in b.glyphs if is_relation(glyph) for x in places)


def _is_interrupted(above: DisplayRow, row: DisplayRow, page: Surroundings) -> bool:
    left, right = above.column
    between = page.between(above.y + above.size / 2, row.y - row.size / 2)
    return any(strip.reading.words and strip.row.left < right and left < strip.row.right for strip in between)
