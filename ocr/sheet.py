"""A printed page as lines of words, before its layout is known. Glyphs and scans both come to this."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from ocr.geometry import Box

TICKED, UNTICKED = "☒", "☐"


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """For a formula, its LaTeX without dollars; empty for an unread one."""
    box: Box
    size: float
    kind: Literal["text", "formula", "unread"] = "text"
    joined: bool = False
    """No space parts it from the word before."""
    bold: bool = False
    italic: bool = False
    mono: bool = False
    raised: bool = False
    """A superscript in prose, such as a footnote's mark."""
    link: str = ""


@dataclass(frozen=True, slots=True)
class Line:
    """Words on one baseline, in the order that they are read. A gap wider than a stretched space ends it."""

    words: tuple[Word, ...]
    box: Box
    size: float
    direction: Literal["ltr", "rtl", "vertical", "sideways"] = "ltr"
    """`vertical` is East Asian writing in columns; `sideways` is a stamp or a label at an angle to the page."""
    display: bool = False
    """A displayed formula, all its rows in one word."""
    tag: str = ""
    """Its equation number, without the brackets."""
    scanned: bool = False

    def cut_to(self, words: tuple[Word, ...]) -> "Line":
        return replace(self, words=words, box=Box.around(word.box for word in words))


@dataclass(frozen=True, slots=True)
class Sheet:
    bounds: Box
    """The whole page, or one half of a two-page spread."""
    lines: tuple[Line, ...]
    rules: tuple[Box, ...] = ()
    """Straight strokes and thin fills, the sides of stroked rectangles too, but not those inside formulas."""
    shades: tuple[Box, ...] = ()
    """Filled rectangles that are not white, such as the backgrounds of table rows."""
    pictures: tuple[Box, ...] = ()
    """Images."""
    curves: tuple[Box, ...] = ()
    """Every other path: the parts of charts and diagrams, and text drawn as outlines."""
    turn: float = 0
    """As `Page.turn`."""

    @property
    def characters(self) -> int:
        return sum(len(word.text) for line in self.lines for word in line.words)


def spaced_text(words: Iterable[Word]) -> str:
    return "".join(" " * (not word.joined) + word.text for word in words).strip()
