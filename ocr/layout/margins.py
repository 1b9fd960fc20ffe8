"""Finds running heads, feet and line numbers from one page alone."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ocr.geometry import Box
from ocr.layout import markers
from ocr.layout.page_numbers import number_alone, numbers_within
from ocr.layout.rows import USUAL_SIZE, Row, baselines
from ocr.sheet import Sheet

# Shares of the page's height: where only margins lie, where a head may, and where a bare page number may.
_OUTER, _INNER, _NUMBER_ZONE = 0.085, 0.16, 0.25
_MOST_LINES = 4
_FEWEST_LINE_NUMBERS = 5
_IMPRINT = re.compile(
    r"©|\(c\) ?\d{4}|copyright|rights reserved|www\.|https?:|\bdoi\b|\bis[sb]n\b|\bvol(?:\.|ume) ?\d|download"
    r"|\bpage \d|\bpp\. ?\d|preprint|confidential|\bet al\.?$|\(\d{4}\),? \d+|\d{4}; ?\d+|\bjournal\b|proceedings",
    re.IGNORECASE,
)


class Margin(NamedTuple):
    sheet: Sheet
    body: float
    others: Sequence[Box]
    """Content that is not among the rows, such as tables."""
    at_top: bool

    def rows_in(self, rows: Sequence[Row]) -> list[Row]:
        levels = baselines(rows)[:: 1 if self.at_top else -1]
        found: list[Row] = []
        start = 0
        for end in range(1, min(len(levels), _MOST_LINES) + 1):
            band = [row for level in levels[start:end] for row in level]
            inner = max(self._depths(row.box)[1] for row in band)
            rest = [*self.others, *(row.box for level in levels[end : end + 2] for row in level)]
            if _is_folio(band) and any(_is_just_after(band[0], box) for box in rest):
                continue
            gap = min((self._depths(box)[0] for box in rest), default=inner + 10 * self.body) - inner
            tabular = end < len(levels) and self._is_numbered(levels[end])
            if gap < (1.5 if tabular else -0.2 if self._is_numbered(band) or _is_folio(band) else 0.5) * self.body:
                continue
            if self._is_furniture(band, inner, gap, first=not found, alone=not rest):
                found += band
                start = end
            elif not self._is_small_print(band, inner):
                break
        return found

    def _depths(self, box: Box) -> tuple[float, float]:
        """How far the box's outer and inner sides are from this edge of the page."""
        bounds = self.sheet.bounds
        if self.at_top:
            return box.top - bounds.top, box.bottom - bounds.top
        return bounds.bottom - box.bottom, bounds.bottom - box.top

    def _is_furniture(self, band: Sequence[Row], inner: float, gap: float, *, first: bool, alone: bool) -> bool:
        depth = (inner - band[0].size / 2) / self.sheet.bounds.height
        if depth > _NUMBER_ZONE or any(row.display and not row.text.strip("$").isdigit() for row in band):
            return False
        if all(number_alone(row.text) for row in band):
            return len(band) <= 2 and band[0].size < 1.7 * self.body and (first or depth < _INNER)
        if _is_folio(baselines(band)[-1 if self.at_top else 0]) and self._is_small_print(band[:-1], inner):
            return True  # whatever lies beyond the page number
        if alone or depth > _INNER or any(map(self._is_content, band)):
            return False
        numbered = self._is_numbered(band)
        largest = max(row.size for row in band) / max(self.body, USUAL_SIZE) / (1.15 if band[0].scanned else 1)
        imprint = any(_IMPRINT.search(row.text) for row in band)
        if largest > (1.45 if numbered or imprint else 1.12):
            return False
        if numbered and (first or depth < _OUTER):
            return True
        if imprint and (depth < _OUTER or largest < 0.95):
            return True
        return self._stands_apart(band, depth, gap / self.body, inner, small=largest < 0.93, first=first)

    def _is_small_print(self, band: Sequence[Row], inner: float) -> bool:
        small = all(row.size < 0.93 * self.body and not self._is_content(row) for row in band)
        return small and inner < _INNER * self.sheet.bounds.height

    def _stands_apart(
        self, band: Sequence[Row], depth: float, gap: float, inner: float, *, small: bool, first: bool
    ) -> bool:
        lines = len(baselines(band))
        longest = max(band, key=lambda row: len(row.text))
        if lines > 2 or (_is_sentence(longest.text) and not (small and depth < _OUTER and gap > 1.5)):
            return False
        spread = len(band) > lines
        ruled = self._is_ruled(inner, gap * self.body)
        titled = (
            self.at_top and not small and not spread and (longest.bold or markers.SECTION_NUMBER.match(longest.text))
        )
        if titled:
            return depth < 0.055 and gap > 1.5 and not markers.SECTION_NUMBER.match(longest.text)
        if depth < _OUTER:
            return gap > 1.2 or ruled or (small and gap > 0.7)
        ends_in_number = bool(numbers_within(longest.text))
        flush_right = longest.box.left > self.sheet.bounds.left + 0.35 * self.sheet.bounds.width
        stranded = longest.bold and not self.at_top  # no heading ends a page
        signs = small + spread + ruled + ends_in_number + flush_right + stranded + (gap > 2.5)
        return first and lines == 1 and gap > 0.8 and signs >= 2

    def _is_content(self, row: Row) -> bool:
        if markers.CAPTION.match(row.text) or markers.LEADERS.search(row.text):
            return True
        if self.at_top:
            return bool(markers.SURE_BULLET.match(row.text))
        noted = row.words[0].raised or markers.FOOTNOTE_SIGN.match(row.text) or markers.COUNTER.match(row.text)
        return bool(noted or markers.SURE_BULLET.match(row.text) or re.match(r"(?:Source|Note)s?\b", row.text))

    def _is_numbered(self, band: Sequence[Row]) -> bool:
        """Whether the band is one line with a page number set well apart from its words."""
        if not 1 < len(band) <= 4 or len(baselines(band)) > 1:
            return False
        if any(row.text[0].islower() and _is_sentence(row.text) for row in band):
            return False
        ordered = sorted(band, key=lambda row: row.box.left)
        gaps = [(b.box.left - a.box.right) / self.body for a, b in pairwise(ordered)]
        # A section's number stands close before its title.
        opens = number_alone(ordered[0].text) and (gaps[0] > 3 or not (self.at_top and ordered[1].bold))
        return bool(opens or any(number_alone(row.text) for row in ordered[1:]))

    def _is_ruled(self, inner: float, gap: float) -> bool:
        wide = (rule for rule in self.sheet.rules if rule.width > 0.5 * self.sheet.bounds.width)
        return any(inner - 2 < self._depths(rule)[0] < inner + min(gap, 1.2 * self.body) for rule in wide)


def line_numbers(rows: Sequence[Row]) -> list[Row]:
    """Numbers that count the lines of a manuscript, in a file down the margin."""
    numbers = [row for row in rows if row.text.isdecimal() and len(row.text) < 6]
    prose = [row.box for row in rows if len(row.text) > 12]
    if len(numbers) < _FEWEST_LINE_NUMBERS or not prose:
        return []
    block = Box.around(prose)
    before = [row for row in numbers if row.box.right < block.left]
    after = [row for row in numbers if row.box.left > block.right]
    return [row for file in (before, after) if _counts_lines(file) for row in file]


def _counts_lines(file: list[Row]) -> bool:
    file.sort(key=lambda row: row.middle)
    steps = [(int(b.text) - int(a.text), (b.middle - a.middle) / b.size) for a, b in pairwise(file)]
    regular = sum(step in (1, 5) and distance < 4.5 * step for step, distance in steps)
    enough = _FEWEST_LINE_NUMBERS * (2 if steps and steps[0][0] == 1 else 1)
    return len(file) >= enough and regular >= 0.75 * len(steps)


def _is_just_after(row: Row, box: Box) -> bool:
    """A number may be the last line of a paragraph, or a cell under a table's."""
    return (
        row.box.overlap_y(box) > -0.5 * row.size and row.box.overlap_x(box) > 0 and row.box.left < box.left + row.size
    )


def _is_folio(band: Sequence[Row]) -> bool:
    return len(band) == 1 and band[0].text.isdecimal()


def _is_sentence(text: str) -> bool:
    words = text.split()
    lower = sum(word[0].islower() for word in words)
    if text[0].islower() and not _IMPRINT.search(text):
        return len(words) > 3 or markers.ends_sentence(text)
    return text.endswith((".", ":", ",", "。", "?")) and (lower > len(words) / 2 or text.endswith(("。", ":")))
