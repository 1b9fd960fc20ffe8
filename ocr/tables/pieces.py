"""Cuts lines into pieces that could each lie in one cell, and finds them again by place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from ocr.geometry import Box
from ocr.sheet import Line, Word
from ocr.tables.ruling import Ruling

# In ems: wider than a space between words, and than one typewriter space.
_CELL_GAP = 0.65
_MONO_CELL_GAP = 0.95
_TIGHT_CELL_GAP = 0.42
# In ems: less than the half line by which a centred cell is offset from its neighbours.
_SAME_ROW = 0.42
_LEADER_DOTS = 4
_LEADER = re.compile(r"[.·…]{4,}$|…{2,}\.*$|^[-_=─]{8,}$")
_LATEX_COMMAND = re.compile(r"\\[a-zA-Z]+")
_VALUE = re.compile(r"[^\w]*\d[\d\W_]*(?:(?:[a-zA-Z]{1,2}|e[-−+]?\d+)\W*)?|[-–—−†‡#*.…×✓✗✔✘]{1,3}|[nN][./]?[aA]\.?")
_WHOLE_NUMBER = re.compile(r"[-−+$€£]?\d+(?:[.,]\d+)+%?")
_CURRENCIES = frozenset("$€£¥")
LIST_MARKER = re.compile(r"\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivxIVX]+)[.):]|\[[\w+]{1,12}\]|\W|o")
BULLETS = frozenset("•◦▪▫‣●○■□➢►\uf0b7\uf0a7\uf0d8")


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    words: tuple[Word, ...]
    box: Box
    y: float
    """The middle of its letters, whatever scripts stick out."""
    size: float
    text: str
    is_value: bool
    """A number, or a mark that stands for one."""
    line: Line

    @classmethod
    def of(cls, words: Sequence[Word], line: Line) -> "Piece":
        text = "".join(word.text if word.joined else f" {word.text}" for word in words).strip()
        main = max(words, key=lambda word: (not word.raised, word.kind == "text", word.size))
        box = Box.around(word.box for word in words) if len(words) > 1 else main.box
        y = main.box.centre_y if line.direction in ("ltr", "rtl") else box.centre_y
        is_value = len(text) < 60 and bool(_VALUE.fullmatch(_LATEX_COMMAND.sub("", text)))
        return cls(tuple(words), box, y, max(main.size, 1), text, is_value, line)


Row = list[Piece]


class Pieces:
    """The pieces of a sheet that no table has taken yet."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._pieces = sorted(pieces, key=lambda piece: piece.y)
        self._heights = [piece.y for piece in self._pieces]
        self.taken: set[Piece] = set()

    def __iter__(self) -> Iterator[Piece]:
        return (piece for piece in self._pieces if piece not in self.taken)

    def touching(self, box: Box) -> list[Piece]:
        level = self._pieces[bisect_left(self._heights, box.top) : bisect_right(self._heights, box.bottom)]
        return [p for p in level if p.box.right > box.left and p.box.left < box.right and p not in self.taken]


def pieces_of(line: Line, ruling: Ruling) -> list[Piece]:
    words = _without_leaders(line.words)
    if not words or line.direction not in ("ltr", "rtl"):
        return [Piece.of(words, line)] if words else []
    walls = ruling.walls_at(line.box.centre_y, line.box.left, line.box.right)
    gaps = [-before.box.overlap_x(word.box) for before, word in pairwise(words)]
    space = min((gap for gap, word in zip(gaps, words[1:], strict=True) if not word.joined), default=0)
    runs = [[words[0]]]
    for gap, word in zip(gaps, words[1:], strict=True):
        before = runs[-1][-1]
        if _are_apart(before, word, gap / max(line.size, 1), gap > 1.5 * space) or _is_walled(before, word, walls):
            runs.append([])
        runs[-1].append(word)
    return [Piece.of(run, line) for run in runs]


def rows_of(pieces: Iterable[Piece]) -> list[Row]:
    """Pieces that share a baseline, from the top and from the left."""
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if not rows or piece.y - rows[-1][0].y > _SAME_ROW * max(piece.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(piece)
    return [sorted(row, key=lambda piece: piece.box.left) for row in rows]


def is_level(row: Row) -> bool:
    """Cells share their baseline exactly; lines of two columns of a page only come close."""
    words = [piece for piece in row if piece.words[0].kind == "text" and piece.line.direction in ("ltr", "rtl")]
    if len(words) < 2 or words[0].line.scanned:
        return True
    sizes, heights = [piece.size for piece in words], [piece.y for piece in words]
    return max(heights) - min(heights) < 0.07 * max(sizes) + 0.5 * (max(sizes) - min(sizes))


def box_of(rows: Iterable[Row]) -> Box:
    return Box.around(piece.box for row in rows for piece in row)


def side_by_side(left: Piece, right: Piece) -> Piece:
    first, second = (right, left) if left.line.direction == "rtl" else (left, right)
    joined = second.words[0].joined and right.box.left - left.box.right < right.size / 8
    return Piece.of((*first.words, replace(second.words[0], joined=joined), *second.words[1:]), first.line)


def with_signs_attached(row: Row, ruling: Ruling) -> Row:
    """A currency sign or a bullet is often set far from what it belongs to. Widely spaced leaders are dropped."""
    dots = [piece for piece in row if piece.text == "."]
    if len(dots) < len(row) and sum(b.box.left - a.box.right < 1.5 * a.size for a, b in pairwise(dots)) >= _LEADER_DOTS:
        row = [piece for piece in row if piece.text != "."]
    attached = row[:1]
    for piece in row[1:]:
        last = attached[-1]
        if _belong_together(last, piece) and not ruling.walls_at(piece.y, last.box.centre_x, piece.box.centre_x):
            attached[-1] = side_by_side(last, piece)
        else:
            attached.append(piece)
    return attached


def _belong_together(left: Piece, right: Piece) -> bool:
    gap = (right.box.left - left.box.right) / right.size
    if left.text in BULLETS:
        return gap < 2.5 and len(right.text) > 2
    if left.text in _CURRENCIES:
        return right.is_value
    signed = left.text.endswith(("±", r"\pm")) or right.text.startswith(("±", r"\pm", "%", ")"))
    return gap < 0.15 or (gap < 1.5 and signed and left.is_value and (right.is_value or len(right.text) == 1))


def _are_apart(before: Word, word: Word, ems: float, wider_than_others: bool) -> bool:
    if before.mono and word.mono:
        if ems > _MONO_CELL_GAP:
            return True
    elif ems > _CELL_GAP or (ems > _TIGHT_CELL_GAP and wider_than_others and before.text[-1:] not in ".,:;?!"):
        return True
    return not word.joined and bool(_WHOLE_NUMBER.fullmatch(word.text) and _WHOLE_NUMBER.fullmatch(before.text))


def _is_walled(before: Word, word: Word, walls: Sequence[float]) -> bool:
    if not walls:
        return False
    start, end = min(before.box.right, word.box.right), max(before.box.left, word.box.left)
    slack = min(word.size, before.box.width, word.box.width) / 3  # the boxes of scanned words are rough
    parted = start < end or not word.joined
    return parted and bisect_left(walls, min(start, end) - slack) < bisect_right(walls, max(start, end) + slack)


def _without_leaders(words: Sequence[Word]) -> list[Word]:
    kept: list[Word] = []
    for dotted, group in groupby(words, lambda word: word.text in (".", "·")):
        run = list(group)
        if not dotted or len(run) < _LEADER_DOTS:
            kept += [shortened for word in run if (shortened := _without_leader(word))]
    return kept


def _without_leader(word: Word) -> Word | None:
    if len(word.text) < _LEADER_DOTS or word.text[-1].isalnum() or not (leader := _LEADER.search(word.text)):
        return word
    if not (letters := leader.start()):
        return None
    width = word.box.width * letters / (letters + len(leader[0]) * (1 if word.mono else 0.5))  # dots are narrow
    return replace(word, text=word.text[:letters], box=word.box._replace(right=word.box.left + width))
