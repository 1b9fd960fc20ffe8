"""Tells running text, captions and notes from what may be cells."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

from ocr.geometry import Box
from ocr.layout.markers import CAPTION, FIGURE_CAPTION
from ocr.tables.pieces import Piece, Pieces, Row, rows_of, side_by_side

# In ems: newspaper columns are about this narrow.
_NARROWEST_COLUMN = 11
# In ems: how far justified text stretches a space, and one after a full stop.
_WIDEST_SPACE = 1
_WIDEST_STOP = 2.6
# In points, as the labels of a figure may be of any size.
_ROOM_FOR_LEGEND = 50
_SENTENCE_END = re.compile(r"[a-z]{2}[.?!]$")
_NOTE = re.compile(r"(?:Notes?|Sources?|Quelle|Fuente|Abbreviations?|注|资料来源|数据来源) ?[:.：]", re.IGNORECASE)


class Prose:
    """Where a sheet has running text."""

    def __init__(self, pieces: Pieces) -> None:
        self._whole: dict[Piece, Piece] = {}
        for row in rows_of(pieces):
            for run in _stretched_runs(row):
                self._whole.update(dict.fromkeys(run, reduce(side_by_side, run)))
        lines = Pieces(self.lines(list(pieces)))
        self._paragraphs: dict[Piece, list[Piece]] = {}
        for line in lines:
            if is_long(line) and (following := _next_line(line, lines)) and following not in self._paragraphs:
                paragraph = self._paragraphs[following] = self._paragraphs.setdefault(line, [line])
                paragraph.append(following)

    def __contains__(self, piece: Piece) -> bool:
        return self.paragraph_lines(piece) > 0

    def paragraph_lines(self, piece: Piece) -> int:
        return len(self._paragraphs.get(self._whole.get(piece, piece), ()))

    def is_cut(self, rows: list[Row]) -> bool:
        """Whether the rows hold part of a paragraph that goes on outside them."""
        inside = {line for row in rows for line in self.lines(row)}
        paragraphs = {id(lines): lines for line in inside if (lines := self._paragraphs.get(line))}
        counts = ((sum(line in inside for line in lines), len(lines)) for lines in paragraphs.values())
        return sum(min(held, total - held, 2) for held, total in counts) > 1

    def lines(self, row: Row) -> Row:
        """The row with each line of justified text whole again, however far its spaces were stretched."""
        return list(dict.fromkeys(self._whole.get(piece, piece) for piece in row))


def is_long(piece: Piece) -> bool:
    wordy = len(piece.words) >= 4 or (len(piece.text) >= _NARROWEST_COLUMN and not piece.text.isascii())
    return wordy and piece.box.width >= _NARROWEST_COLUMN * piece.size and not piece.is_value


def is_caption(row: Row) -> bool:
    return bool(CAPTION.match(row[0].text)) and (len(row) <= 2 or any(map(is_long, row[:2])))


def has_caption(box: Box, pieces: Pieces, em: float) -> bool:
    """Whether a table's caption starts just above or just below."""
    above = pieces.touching(box._replace(top=box.top - 4 * em, bottom=box.top))
    below = pieces.touching(box._replace(top=box.bottom, bottom=box.bottom + 3 * em))
    return any(_names_a_table(piece.text) for piece in above + below)


def has_figure_caption(box: Box, pieces: Pieces) -> bool:
    below = pieces.touching(box._replace(top=box.bottom, bottom=box.bottom + _ROOM_FOR_LEGEND))
    return any(FIGURE_CAPTION.match(piece.text) for piece in below)


def is_note(row: Row) -> bool:
    return len(row) <= 2 and bool(_NOTE.match(row[0].text))


def _names_a_table(text: str) -> bool:
    return (
        bool(CAPTION.match(text)) and not FIGURE_CAPTION.match(text) and not text.startswith(("Algorithm", "Listing"))
    )


def _stretched_runs(row: Row) -> Iterator[Row]:
    runs = [row[:1]]
    gaps = [(right.box.left - left.box.right) / left.size for left, right in pairwise(row)]
    for index, (left, right) in enumerate(pairwise(row)):
        gap = gaps[index]
        after_stop = bool(_SENTENCE_END.search(left.text)) and right.text[:1].isupper()
        even = sum(abs(gap - other) < 0.02 for other in gaps[max(index - 1, 0) : index + 2]) > 1
        if gap > (_WIDEST_STOP if after_stop or even else _WIDEST_SPACE if left.line is right.line else 0):
            runs.append([])
        runs[-1].append(right)
    for run in runs:
        words = [word.text for piece in run for word in piece.words] if len(run) > 1 else []
        if len(words) > 4 and sum(word[:1].islower() for word in words) >= len(words) / 2:
            yield run


def _next_line(piece: Piece, pieces: Pieces) -> Piece | None:
    box, em = piece.box, piece.size
    for below in pieces.touching(Box(box.left, piece.y + em * 0.7, box.left + 3 * em, piece.y + em * 2.2)):
        justified = abs(below.box.right - box.right) < em / 8 and is_long(below)
        if abs(below.box.left - box.left) < 3 * em and (justified or below.text[:1].islower()):
            return below
    return None
