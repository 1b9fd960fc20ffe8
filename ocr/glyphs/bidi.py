"""Puts right-to-left text, which a page draws from the left, into the order in which it is read."""

import re
import unicodedata

from ocr.pdf.drawing.marks import Glyph

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff]")

_MIRRORED = dict(zip("()[]{}«»<>", ")(][}{»«><", strict=True))
_NUMBER = r"[$]?N(?:[.]?N)*[$%]?"
"""A per cent sign follows its number, on whichever side it is printed."""
_LEFT_TO_RIGHT_RUN = re.compile(rf"(?:{_NUMBER})?L(?:[^R]*[LN])?|{_NUMBER}")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")


def is_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) >= sum(map(str.isalpha, text)) > 0


def logical_order(glyphs: list[Glyph | None], *, right_to_left: bool) -> list[Glyph | None]:
    """None stands for a space."""
    if right_to_left:
        return _with_word_ends(_reversed(glyphs))
    ordered = list(glyphs)
    for match in _RIGHT_TO_LEFT_RUN.finditer(_classes(glyphs)):
        ordered[match.start() : match.end()] = _reversed(glyphs[match.start() : match.end()])
    return ordered


def _with_word_ends(glyphs: list[Glyph | None]) -> list[Glyph | None]:
    """A word processor may print the space that follows a Latin word on its right, where it parts nothing."""
    for match in reversed(list(re.finditer("(?<= )L{2,}(?=RR)", _classes(glyphs)))):
        glyphs.insert(match.end(), None)
    return glyphs


def _reversed(glyphs: list[Glyph | None]) -> list[Glyph | None]:
    ordered = list(glyphs)
    kept: set[Glyph | None] = set()
    for match in _LEFT_TO_RIGHT_RUN.finditer(_classes(glyphs)):
        start, end = match.span()
        inside = [glyph.text for glyph in glyphs[start:end] if glyph]
        following = glyphs[end] if end < len(glyphs) else None
        if following and following.text == ")" and inside.count("(") > inside.count(")"):
            end += 1
        ordered[start:end] = glyphs[start:end][::-1]
        kept.update(glyphs[start:end])
    ordered.reverse()
    _mend_brackets(ordered, kept)
    return ordered


def _mend_brackets(glyphs: list[Glyph | None], kept: set[Glyph | None]) -> None:
    """Some programs name a mirrored bracket by its meaning, others by its shape. An opening one hugs what follows."""
    padded = [None, *glyphs, None]
    brackets = [(index, g) for index, g in enumerate(glyphs) if g and g.text in _MIRRORED and g not in kept]
    backwards = 0
    for index, glyph in brackets:
        opens = (padded[index] is None) - (padded[index + 2] is None)
        backwards += opens * (-1 if glyph.text in "([{«<" else 1)
    if backwards > 0 or (backwards == 0 and len(brackets) > 1 and brackets[0][1].text in ")]}»"):
        for _, glyph in brackets:
            glyph.text = _MIRRORED[glyph.text]


def _classes(glyphs: list[Glyph | None]) -> str:
    codes = {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "CS": ".", "ES": ".", "ET": "$"}
    return "".join(
        " "
        if glyph is None
        else "L"
        if glyph.text == "\ufffc"
        else "%"
        if glyph.text in "%٪"
        else codes.get(unicodedata.bidirectional(glyph.text[0]), "?")
        for glyph in glyphs
    )
