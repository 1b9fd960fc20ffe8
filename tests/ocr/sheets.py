"""Sheets built by hand, in a face whose letters are all half as wide as they are high."""

import textwrap

from ocr.geometry import Box
from ocr.layout.pages import arrange
from ocr.sheet import Line, Sheet, Word

LETTER = Box(0, 0, 612, 792)
FILLER = (
    "the river carries silt down from the hills and leaves it on the plain where the farmers have grown barley "
    "for as long as anyone can remember and where the old road still follows the bank as far as the mill"
)


def line(text, left, top, size=10, *, direction="ltr", scanned=False, **style):
    """`$x$` is a formula, `?` an unread one and `^1` a raised mark."""
    words, x = [], left
    for token in text.split(" "):
        box = Box(x, top, x + len(token) * size / 2, top + size)
        x = box.right + size / 2
        if token == "?":
            words.append(Word("", box, size, "unread"))
        elif len(token) > 2 and token[0] == token[-1] == "$":
            words.append(Word(token[1:-1], box, size, "formula"))
        elif token:
            words.append(Word(token.lstrip("^"), box, size, raised=token[0] == "^", **style))
    return Line(tuple(words), Box.around(word.box for word in words), size, direction, scanned=scanned)


def prose(opening, left, top, letters=90, size=10, *, end=".", indent=0, pitch=1.2, **style):
    """A paragraph that starts with `opening`."""
    texts = textwrap.wrap(f"{opening} {FILLER}{end}", letters, initial_indent=" " * indent)
    return [line(text, left, top + index * pitch * size, size, **style) for index, text in enumerate(texts)]


def blocks_of(*lines, **drawn):
    """Lines are handed over backwards, so that nothing can lean on the order of drawing."""
    return arrange(Sheet(LETTER, tuple(reversed(lines)), **drawn), 1)


def main_markdown(blocks):
    return [block.markdown for block in blocks if block.main]


def openings(blocks):
    return [block.text.split()[0] for block in blocks if block.main]


def aside(blocks):
    return [block.text for block in blocks if not block.main]
