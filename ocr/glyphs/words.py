"""Makes a line of words from a row of glyphs."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from ocr.geometry import Box
from ocr.glyphs.bidi import RIGHT_TO_LEFT, is_right_to_left, logical_order
from ocr.maths.atoms import base_of
from ocr.maths.items import Compound, compound
from ocr.maths.latex import write
from ocr.maths.rows import LEFT, Row
from ocr.pdf.drawing.marks import UNKNOWN, Glyph
from ocr.sheet import Line, Word

UNSPACED = re.compile("[\u2e80-\u30ff\u3190-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]")
"""Chinese and Japanese, which spread their characters to fill a line."""

_ASCENT, _DESCENT = 0.8, 0.2
_SPACE = 0.115
"""In ems: wider than kerning, narrower than the tightest space."""


def line_of(row: Row, formulas: Sequence[list[Glyph]] = ()) -> Line:
    glyphs = _with_formulas(row.glyphs, formulas) if formulas else row.glyphs
    text = row.text
    spaced = _with_spaces(glyphs, row.base.size, unspaced=bool(UNSPACED.search(text)))
    right_to_left = False
    if RIGHT_TO_LEFT.search(text):
        right_to_left = is_right_to_left(text)
        spaced = logical_order(spaced, right_to_left=right_to_left)
    words = _words(spaced, row)
    size = max(words, key=lambda word: len(word.text) if word.kind == "text" and not word.raised else 0.5).size
    return Line(tuple(words), Box.around(word.box for word in words), size, "rtl" if right_to_left else "ltr")


def formula_word(latex: str, box: Box, size: float, *, joined: bool = False) -> Word:
    if UNKNOWN in latex:
        return Word("", box, size, "unread", joined)
    return Word(latex, box, size, "formula", joined)


def _with_formulas(glyphs: list[Glyph], formulas: Sequence[list[Glyph]]) -> list[Glyph]:
    taken = {glyph for formula in formulas for glyph in formula}
    wholes = [compound(write(formula), formula, base_of(formula), "formula") for formula in formulas]
    for whole, formula in zip(wholes, formulas, strict=True):
        whole.spaced = formula[0].spaced
        whole.right = max(whole.right, whole.ink_right)
    return sorted([glyph for glyph in glyphs if glyph not in taken] + wholes, key=LEFT)


def _with_spaces(glyphs: list[Glyph], em: float, *, unspaced: bool) -> list[Glyph | None]:
    least = _SPACE * em + _tracking(glyphs, em)
    spaced: list[Glyph | None] = []
    last, right = None, 0.0
    for glyph in glyphs:
        if last:
            gap = glyph.left - right
            if (glyph.spaced and gap > 0.04 * em) or (
                gap > least
                and not (unspaced and gap < 0.6 * em and UNSPACED.match(last.text) and UNSPACED.match(glyph.text))
            ):
                spaced.append(None)
        spaced.append(glyph)
        if last is None or glyph.right > right:
            right = glyph.right
        last = glyph
    return spaced


def _tracking(glyphs: list[Glyph], em: float) -> float:
    """The extra room between all letters of a letter-spaced line."""
    gaps = [
        b.left - a.right for a, b in pairwise(glyphs[:24]) if a.text.isalpha() and b.text.isalpha() and not b.spaced
    ]
    usual = median(gaps) if len(gaps) > 3 else 0
    return usual if 0 < usual < 0.45 * em else 0


def _words(glyphs: list[Glyph | None], row: Row) -> list[Word]:
    y = row.base.y
    raised = {glyph for glyph in row.scripts if glyph.y < y - 0.15 * row.base.size}
    if raised and "LATEX" in row.text:
        raised = {glyph for glyph in raised if glyph.text != "A"}
    words: list[Word] = []
    run: list[Glyph] = []
    joined = False
    for glyph in [*glyphs, None]:
        if run and (
            glyph is None
            or (
                (raised or glyph.face is not run[-1].face or glyph.text == "\ufffc") and _differ(run[-1], glyph, raised)
            )
        ):
            words.append(_word(run, row, joined=joined, raised=run[0] in raised))
            run, joined = [], True
        if glyph is None:
            joined = False
        else:
            run.append(glyph)
    return words


def _differ(a: Glyph, b: Glyph, raised: set[Glyph]) -> bool:
    if isinstance(a, Compound) or isinstance(b, Compound) or (a in raised) != (b in raised):
        return True
    return _look(a) != _look(b)


def _look(glyph: Glyph) -> tuple[bool, bool, bool]:
    """The full stop in a number may come from a font of italic variables."""
    face = glyph.face
    return face.bold, face.italic and not face.maths, face.mono


def _word(run: list[Glyph], row: Row, *, joined: bool, raised: bool) -> Word:
    first, last = run[0], run[-1]
    size = first.size if raised or first.size >= row.base.size else max(glyph.size for glyph in run)
    y = row.base.y if first in row.scripts and not raised else first.y
    box = Box(min(first.left, last.left), y - _ASCENT * size, max(first.right, last.right), y + _DESCENT * size)
    if isinstance(first, Compound):
        box = Box(box.left, min(box.top, first.top), box.right, max(box.bottom, first.bottom))
        return formula_word(first.latex, box, max(size, row.base.size), joined=joined)
    text = "".join([glyph.text for glyph in run])
    return Word(text, box, size, "text", joined, *_look(first), raised)
