"""Tells running text, captions and notes from what may be cells."""

import re

from ocr.geometry import Box
from ocr.tables.pieces import Piece, Pieces, Row

# In ems: newspaper columns are about this narrow.
_NARROWEST_COLUMN = 11
_CAPTION = re.compile(
    r"(?:(?:Supplementary|Appendix) )?(?:Tab(?:le|elle|leau|la|ella|ela|el)?|Fig(?:ure|ura)?|Exhibit|Chart|Algorithm"
    r"|Listing|Abbildung|Cuadro|Таблица|表|图|図|표)\.? ?(?:[A-Z]{0,2}[-.–]?\d|[IVX]+\b)",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(?:Notes?|Sources?|Quelle|Fuente|Abbreviations?|注|资料来源|数据来源) ?[:.：]", re.IGNORECASE)

Paragraphs = dict[Piece, list[Piece]]


def paragraphs_of(pieces: Pieces) -> Paragraphs:
    """For each line of running text, all the lines of its paragraph."""
    paragraphs: Paragraphs = {}
    for piece in pieces:
        if is_long(piece) and (following := _next_line(piece, pieces)) and following not in paragraphs:
            paragraph = paragraphs.setdefault(piece, [piece])
            paragraph.append(following)
            paragraphs[following] = paragraph
    return paragraphs


def is_long(piece: Piece) -> bool:
    wordy = len(piece.words) >= 4 or (len(piece.text) >= _NARROWEST_COLUMN and not piece.text.isascii())
    return wordy and piece.box.width >= _NARROWEST_COLUMN * piece.size and not piece.is_value


def is_caption(row: Row) -> bool:
    return bool(_CAPTION.match(row[0].text)) and (len(row) <= 2 or any(map(is_long, row[:2])))


def is_note(row: Row) -> bool:
    return len(row) <= 2 and bool(_NOTE.match(row[0].text))


def _next_line(piece: Piece, pieces: Pieces) -> Piece | None:
    box, em = piece.box, piece.size
    for below in pieces.touching(Box(box.left, piece.y + em * 0.7, box.left + 3 * em, piece.y + em * 2.2)):
        justified = abs(below.box.right - box.right) < em / 8 and is_long(below)
        if abs(below.box.left - box.left) < 3 * em and (justified or below.text[:1].islower()):
            return below
    return None
