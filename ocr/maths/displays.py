"""Finds the formulas that stand apart from the text, with their rows and numbers. Distances are in ems."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ocr.geometry import Box
from ocr.maths.grouping import grouped
from ocr.maths.items import Compound, ink_of
from ocr.maths.rows import LEFT, is_level
from ocr.maths.strips import DisplayRow, Strip, Surroundings, is_relation, is_tag, share

_CAPTION = re.compile(r"(?i)fig|tab|abb|algorithm|theorem|lemma|proof|step")
_SIGN = re.compile("[=≤≥≈∝⋮]")
_SENTENCE = re.compile("[A-Z][a-z]")
_MARKER = re.compile(r"[•◦]|\(?(?:[a-z]|\d\d?|[ivx]+)\)|\d+\.")
_PARAGRAPH_INDENT = 1.7
_END_OF_PROOF = frozenset("□◻■∎")


def find_displays(strips: list[Strip], rules: list[Box], pitch: float) -> list[list[DisplayRow]]:
    if not any(strip.reading.formulas for strip in strips):
        return []
    page = Surroundings(strips, rules, pitch)
    rows = [row for row in _candidates(page) if not (_is_tabular(row, page) or _is_text(row, page))]
    _attach_numbers(rows, page)
    for row in rows:
        row.sure = _stands_apart(row, page)
    return [group for group in grouped(rows, page) if any(row.sure for row in group)]


def _candidates(page: Surroundings) -> Iterator[DisplayRow]:
    """Lines that are largely formula, each with the rest of its row in the column."""
    seen: set[Strip] = set()
    for index, strip in enumerate(page.strips):
        if strip in seen or _is_marginal(strip):
            continue
        if not ((strip.reading.formulas and share([strip]) >= 0.2) or _may_be_formula(strip)):
            continue
        base = strip.row.base
        left, right = column = page.column(index)
        level = [
            other
            for other in page.between(base.y - base.size / 2, base.y + base.size / 2)
            if other is not strip and other not in seen and left - base.size < other.row.left < right - base.size / 2
            if is_level(other.row.base, base) and not _is_marginal(other)
        ]
        level = sorted([strip, *level], key=lambda other: other.row.left)
        seen.update(level)
        glyphs = sorted((glyph for other in level for glyph in other.row.glyphs), key=LEFT)
        yield DisplayRow(level, glyphs, ink_of(glyphs), max(other.row.base.size for other in level), column)


def _is_marginal(strip: Strip) -> bool:
    text = strip.row.text
    return text in _END_OF_PROOF or is_tag(text)


def _may_be_formula(strip: Strip) -> bool:
    """A line without a variable, which is a formula only if it is set like one."""
    row, words = strip.row, strip.reading.words
    if words > 6 or len(row.glyphs) > 60 or row.base.face.mono:
        return False
    return _SIGN.search(row.text) is not None or (
        not words and any(g.face.maths or (g.face.italic and g.text.isalpha()) for g in row.glyphs)
    )


def _is_tabular(row: DisplayRow, page: Surroundings) -> bool:
    if len(row.strips) < 2:
        return False
    em, box = row.size, row.box
    ruled = any(
        rule.overlap_x(box) > 0.9 * box.width
        or (rule.height > rule.width and rule.overlap_y(box) > 0 and box.left < rule.left < box.right)
        for rule in page.rules_between(box.top - 4 * em, box.bottom + 4 * em)
    )
    cells = sum(not (strip.reading.formulas or is_relation(strip.row.glyphs[0])) for strip in row.strips)
    labelled = not row.strips[0].reading.formulas and any(
        b.row.left - a.row.right > 6 * em for a, b in pairwise(row.strips)
    )
    return ruled or labelled or cells > 2 or not any(is_relation(g) or g.centred for g in row.glyphs)


def _is_text(row: DisplayRow, page: Surroundings) -> bool:
    """Whether it is a caption, or a line of a paragraph or of a list."""
    if _starts_with_marker(row) or (row.words and _CAPTION.match(row.strips[0].row.text)):
        return True
    if row.has_quad and share(row.strips) > 0.6 and not _is_crowded(row, page):
        return False
    fills = share(row.strips) > 0.7 and row.off_centre < 0.3 and not _is_crowded(row, page)
    if row.words and row.indent < 1.2 and not fills:
        return True
    opens_paragraph = row.words and row.indent < 2 * _PARAGRAPH_INDENT and _SENTENCE.match(row.strips[0].row.text)
    if opens_paragraph and row.off_centre > 0.3 and not row.glyphs[0].face.maths:
        return True
    if row.off_centre < 0.5 or row.box.right > row.column[1] + row.size:
        return False
    slack = row.size * (0.2 if row.indent > 2 else 2)
    above = [s for s in page.around(row, 2) if s.row.base.y < row.y and abs(s.row.left - row.glyphs[0].left) < slack]
    return any(
        (strip.is_prose or (strip.reading.words and share([strip]) < 0.9 and row.indent < 2 * _PARAGRAPH_INDENT))
        and row.box.top - strip.row.base.y < (1.3 if row.words else 0.9) * row.size
        for strip in above
    )


def _starts_with_marker(row: DisplayRow) -> bool:
    marker = _MARKER.match(row.strips[0].row.text)
    if not marker or marker.end() >= len(row.glyphs) or (marker.end() > 1 and row.glyphs[1].face.italic):
        return False
    last, following = row.glyphs[marker.end() - 1 : marker.end() + 1]
    return following.left - last.right > 0.3 * row.size and not is_relation(following)


def _is_crowded(row: DisplayRow, page: Surroundings) -> bool:
    """Whether it lines up with prose that is no further off than an ordinary line."""
    prose = (strip.row for strip in page.adjoining(row) if strip.is_prose)
    return any(min(abs(line.left - row.box.left), abs(line.right - row.box.right)) < row.size for line in prose)


def _attach_numbers(rows: list[DisplayRow], page: Surroundings) -> None:
    """A number goes to the row beside it, or to the nearest one where it stands between rows."""
    owners: dict[Strip, DisplayRow] = {}
    for row in rows:
        em, (left, right) = row.size, row.column
        for strip in page.between(row.box.top - em / 2, row.box.bottom + 2 * em):
            tag, y = strip.row, strip.row.base.y
            at_right = row.box.right - 3 * em < tag.left and right - 2.5 * em < tag.right < right + 2 * em
            at_left = tag.right < row.box.left - 0.8 * em and abs(tag.left - left) < em
            if (at_right or at_left) and is_tag(tag.text) and abs(y - row.y) <= abs(y - owners.get(strip, row).y):
                owners[strip] = row
    for strip, row in owners.items():
        row.number = row.number or strip


def _stands_apart(row: DisplayRow, page: Surroundings) -> bool:
    related, formula = any(map(is_relation, row.glyphs)), share(row.strips)
    if not formula:
        alone = row.off_centre < 0.15 and len(row.glyphs) > 2 and not page.adjoining(row)
        return alone or (related and row.number is not None)
    if row.number:
        return row.words < 4 or formula > 0.3
    if row.words:
        placed = row.off_centre < 1.5 or (row.has_quad and row.indent > _PARAGRAPH_INDENT)
        plain = formula > 0.35 or row.has_quad or (row.off_centre < 0.15 and not page.adjoining(row))
        return placed and plain and (related or row.has_quad) and not _is_crowded(row, page)
    if row.off_centre < 0.8:
        return row.indent > 0.3 or not _is_crowded(row, page)
    substantial = (related and len(row.glyphs) > 3) or any(isinstance(glyph, Compound) for glyph in row.glyphs)
    return substantial and (row.indent > _PARAGRAPH_INDENT or row.box.width > 0.7 * (row.column[1] - row.column[0]))
