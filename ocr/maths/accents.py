"""Joins accents that are drawn on their own to the letters that they mark."""

import unicodedata

from ocr.maths.items import Field
from ocr.maths.symbols import COMBINING
from ocr.pdf.drawing.marks import Glyph, merged

WIDE_ACCENT = 0.62
"""In ems. An accent that is wider belongs to a formula, and may cover several letters."""

_BELOW = "\u0327\u0328"
_DOTLESS = {"ı": "i", "ȷ": "j"}
_STROKED = {("\u0304", "h"): "ℏ", ("\u0335", "h"): "ℏ"}


def join_accents(field: Field) -> None:
    glyphs = field.glyphs()
    marks = [
        (index, glyph)
        for index, glyph in enumerate(glyphs)
        if (text := glyph.text) in COMBINING or (text > "\u02ff" and unicodedata.category(text[0]) == "Mn")
    ]
    for index, mark in marks:
        # In the scripts of India and South-East Asia a mark is drawn in its place in the word.
        if "\u0900" <= mark.text < "\u1800" and index:
            base = next((glyph for glyph in glyphs[max(index - 4, 0) : index][::-1] if glyph in field), mark)
            if base is not mark and abs(base.y - mark.y) < base.size:
                base.text += mark.text
                field.remove([mark])
    for _, mark in sorted(marks, key=lambda entry: -entry[1].bottom):
        if mark in field and mark.text != "\u0338" and not is_wide(mark) and (letter := _base(field, mark)):
            field.replace([letter, mark], _accented(letter, mark))


def is_wide(mark: Glyph) -> bool:
    return mark.text in COMBINING and mark.ink_right - mark.ink_left > WIDE_ACCENT * mark.size


def _base(field: Field, mark: Glyph) -> Glyph | None:
    em, x, y = mark.size, mark.centre_x, mark.centre_y
    above = mark.text in COMBINING and COMBINING[mark.text] not in _BELOW
    best, least = None, 1.0
    for glyph in field.within(x - 0.8 * em, y - (0 if above else em), x + 0.8 * em, y + 1.2 * em):
        if (
            glyph is mark
            or glyph.text in ",.;"
            or glyph.text in COMBINING
            or unicodedata.category(glyph.text[0]) == "Mn"
        ):
            continue
        slack = 0.12 * em if glyph.face.italic or mark.right == mark.left else 0
        if not glyph.left - slack < x < max(glyph.right, glyph.ink_right) + slack:
            continue
        rise = (glyph.top - mark.bottom) / em if above else max(-mark.ink.overlap_y(glyph.ink), 0) / em
        if (-0.5 if mark.text == "^" else -0.32) < rise < 0.42 and not (mark.text.isascii() and mark.face.mono):
            cost = abs(rise) + abs(glyph.centre_x - x) / em
            best, least = (glyph, cost) if cost < least else (best, least)
    return best


def _accented(base: Glyph, mark: Glyph) -> Glyph:
    sign = COMBINING.get(mark.text, mark.text)
    text = unicodedata.normalize("NFC", _DOTLESS.get(base.text, base.text) + sign)
    if mark.top > base.top - 0.05 * base.size:
        text = _STROKED.get((sign, base.text), text)
    whole = merged([base], text)
    whole.top, whole.spaced = min(base.top, mark.top), base.spaced or (mark.spaced and mark.left < base.right)
    # Prose takes an accent from the letter's own font; a formula takes it from the upright one.
    if (base.face.italic and not mark.face.italic) or mark.face.maths or base.face.bold != mark.face.bold:
        whole.face = base.face._replace(maths=True)
    return whole
