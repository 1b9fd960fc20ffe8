"""Finds running heads and feet from one page alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ocr.geometry import Box
from ocr.layout import markers
from ocr.layout.imprints import IMPRINT
from ocr.layout.page_numbers import number_alone, numbers_within
from ocr.layout.rows import USUAL_SIZE, Row, baselines
from ocr.sheet import Sheet

# Shares of the page's height: where text never lies, where it seldom does, where a head may, and a page number.
_EDGE, _OUTER, _INNER, _NUMBER_ZONE = 0.06, 0.085, 0.16, 0.25
_MOST_LINES = 4
_SMALL = 0.93
_TABLE_NOTE = re.compile(r"(?:Source|Note)s?\b")


class _Band(NamedTuple):
    """Lines along an edge of the page, the outermost first."""

    lines: Sequence[Sequence[Row]]
    next_line: Sequence[Row]
    reach: float
    """From the edge to its inner side, in points."""
    gap: float
    """To whatever comes next, in sizes of the running text."""
    outermost: bool

    @property
    def rows(self) -> list[Row]:
        return [row for line in self.lines for row in line]


class Margin(NamedTuple):
    sheet: Sheet
    body: float
    others: Sequence[Box]
    """Content that is not among the rows, such as tables."""
    at_top: bool

    def rows_in(self, rows: Sequence[Row]) -> list[Row]:
        specks = set(filter(self._is_speck, rows))
        lines = baselines(row for row in rows if row not in specks)[:: 1 if self.at_top else -1]
        taken = 0
        for end in range(1, min(len(lines), _MOST_LINES) + 1):
            band = self._band(lines, taken, end)
            if not self._is_parted(band):
                continue
            if self._is_furniture(band):
                taken = end
            elif not self._is_small_print(band.rows):
                break
        found = [row for line in lines[:taken] for row in line]
        return found + [row for row in rows if row in specks] if found else []

    def _is_speck(self, row: Row) -> bool:
        """OCR makes a letter or two of a stain or a library's stamp, which would hide the head under it."""
        lettered = row.scanned and len(row.text) < 3 and row.text.isalpha() and not number_alone(row.text)
        return lettered and self._distances(row.box)[0] < _EDGE * self.sheet.bounds.height

    def _band(self, lines: Sequence[Sequence[Row]], start: int, end: int) -> _Band:
        reach = max(self._distances(row.box)[1] for line in lines[start:end] for row in line)
        rest = [*self.others, *(row.box for line in lines[end : end + 2] for row in line)]
        nearest = min((self._distances(box)[0] for box in rest), default=float("inf"))
        next_line = lines[end] if end < len(lines) else ()
        return _Band(lines[start:end], next_line, reach, (nearest - reach) / self.body, start == 0)

    def _distances(self, box: Box) -> tuple[float, float]:
        """From this edge of the page to the box's outer and inner sides."""
        bounds = self.sheet.bounds
        if self.at_top:
            return box.top - bounds.top, box.bottom - bounds.top
        return bounds.bottom - box.bottom, bounds.bottom - box.top

    def _depth(self, band: _Band) -> float:
        return (band.reach - band.lines[-1][0].size / 2) / max(self.sheet.bounds.height, 1)

    def _is_parted(self, band: _Band) -> bool:
        if self._is_numbered(band.next_line):  # the rows of a table look numbered too
            return band.gap >= 1.5
        rows = band.rows
        # A bare number may also be a paragraph's last line.
        folio = _is_folio(rows) and all(abs(row.box.left - rows[0].box.left) > 3 * row.size for row in band.next_line)
        return band.gap >= (-0.2 if folio or self._is_numbered(rows) else 0.5)

    def _is_furniture(self, band: _Band) -> bool:
        rows, depth = band.rows, self._depth(band)
        if depth > _NUMBER_ZONE or any(row.display for row in rows) or _is_maths(rows):
            return False
        if all(number_alone(row.text) for row in rows):
            modest = rows[0].size < 1.7 * max(self.body, USUAL_SIZE)
            return len(rows) <= 2 and modest and (band.outermost or depth < _INNER)
        if depth < _INNER and _is_folio(band.lines[-1]) and self._is_small_print(rows[:-1]):
            return True  # it lies beyond the page number
        if band.gap == float("inf") or depth > _INNER or any(map(self._is_content, rows)) or self._opens_note(band):
            return False
        numbered = self._is_numbered(rows)
        imprint = any(IMPRINT.search(row.text) for row in rows)
        scale = max(row.size for row in rows) / max(self.body, USUAL_SIZE) / (1.15 if rows[0].scanned else 1)
        if scale > (1.45 if numbered or imprint or (depth < _OUTER and not self.at_top) else 1.12):
            return False
        small = self._is_small_print(rows)
        if numbered and (band.outermost or depth < _OUTER):
            return True
        if imprint and (depth < _EDGE or (band.gap > 0.9 and (small or depth < _OUTER))):
            return True
        brief = len(band.lines) <= 2 or (small and band.gap > 1.5)
        return brief and self._stands_apart(band, small=small)

    def _stands_apart(self, band: _Band, *, small: bool) -> bool:
        """For words that say nothing of what they are."""
        longest, depth = max(band.rows, key=lambda row: len(row.text)), self._depth(band)
        if _is_sentence(longest.text) or (not small and any(_is_sentence(row.text) for row in band.rows)):
            return (small and depth < _OUTER and band.gap > 1.5) or (depth < _EDGE and band.gap > 3 and not self.at_top)
        wide_gaps = len(band.rows) - len(band.lines)
        # No heading comes before half a sentence, or last on a page.
        no_heading = any(row.text[0].islower() for row in band.next_line) if self.at_top else longest.bold
        sectioned = markers.SECTION_NUMBER.match(longest.text) or markers.CHAPTER.match(longest.text)
        # A book's head names the chapter or section, in type that is no larger or bolder than the text.
        plain = band.outermost and depth < _OUTER and longest.size < 1.05 * self.body and not longest.scanned
        if self.at_top and (longest.bold or (sectioned and not plain)) and not (small or wide_gaps or no_heading):
            return depth < _EDGE and band.gap > 1.5 and not sectioned
        ruled = self._is_ruled(band)
        if depth < _OUTER:
            return band.gap > 1.2 or ruled or (small and band.gap > 0.7)
        set_right = longest.box.left > self.sheet.bounds.left + 0.35 * self.sheet.bounds.width
        shouts = no_heading and longest.text.isupper()
        counted = bool(numbers_within(longest.text))
        slanted = counted and not sectioned and longest.words[len(longest.words) // 2].italic
        signs = (small, ruled, set_right, no_heading, shouts, band.gap > 2.5, counted, slanted)
        return band.outermost and len(band.lines) == 1 and band.gap > 0.8 and sum(signs) + min(wide_gaps, 2) >= 2

    def _is_small_print(self, rows: Sequence[Row]) -> bool:
        return all(row.size < _SMALL * self.body and not self._is_content(row) for row in rows)

    def _opens_note(self, band: _Band) -> bool:
        """A footnote's number stands close before it, and is smaller."""
        mark, *rest = sorted(band.lines[-1], key=lambda row: row.box.left)
        if self.at_top or not rest or not mark.text.isdecimal():
            return False
        return mark.size < 0.92 * rest[0].size and rest[0].box.left - mark.box.right < 2 * rest[0].size

    def _is_content(self, row: Row) -> bool:
        text = row.text
        if markers.CAPTION.match(text) or markers.LEADERS.search(text) or markers.SURE_BULLET.match(text):
            return True
        noted = markers.FOOTNOTE_SIGN.match(text) or markers.COUNTER.match(text) or _TABLE_NOTE.match(text)
        return not self.at_top and bool(noted or row.words[0].raised)

    def _is_numbered(self, rows: Sequence[Row]) -> bool:
        """Whether they are one line with a page number set well apart from its words."""
        if not 1 < len(rows) <= 4 or len(baselines(rows)) > 1:
            return False
        if any(row.text[0].islower() and _is_sentence(row.text) for row in rows):
            return False
        first, second, *rest = sorted(rows, key=lambda row: row.box.left)
        section = self.at_top and second.bold and second.box.left - first.box.right < 3 * self.body
        return any(number_alone(row.text) for row in ([second, *rest] if section else rows))

    def _is_ruled(self, band: _Band) -> bool:
        wide = (rule for rule in self.sheet.rules if rule.width > 0.5 * self.sheet.bounds.width)
        return any(-2 < self._distances(rule)[0] - band.reach < min(band.gap, 1.2) * self.body for rule in wide)


def _is_maths(rows: Sequence[Row]) -> bool:
    return all(word.kind != "text" for row in rows for word in row.words)


def _is_folio(band: Sequence[Row]) -> bool:
    return len(band) == 1 and band[0].text.isdecimal()


def _is_sentence(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 1]
    lower = sum(word[0].islower() for word in words)
    if text[0].islower() and not IMPRINT.search(text):
        return (len(words) > 3 and lower > len(words) / 2) or markers.ends_sentence(text)
    return text.endswith((".", ":", ",", "。", "?")) and (lower > len(words) / 2 or text.endswith(("。", ":")))
