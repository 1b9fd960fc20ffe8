"""A page's glyphs while parts of formulas are being put together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ocr.geometry import Box
from ocr.pdf.drawing.marks import Face, Glyph

AXIS = 0.25
"""In ems above the baseline: the height of a fraction's bar."""
SCRIPT_SIZE = 0.7
SMALLER = 0.87
"""A script is at most this much of the size of its base."""

Role = Literal["ordinary", "operator", "relation", "formula"]
_CELL_WIDTH, _CELL_HEIGHT = 24, 12
_FULLEST_CELL = 100
"""Only a heap of glyphs printed over each other has more, and searching it all would take quadratic time."""
_FULL_LINE = 20
"""Glyphs on one baseline."""
_COMPOUND = Face(maths=True)


@dataclass(slots=True, eq=False)
class Compound(Glyph):
    """A fraction, a root or the like, which now stands on its line as one glyph."""

    latex: str = ""
    role: Role = "ordinary"


def compound(
    latex: str, parts: Sequence[Glyph], like: Glyph, role: Role = "ordinary", rule: Box | None = None
) -> Compound:
    """It has the size and baseline of `like`."""
    ink = Box.around([part.ink for part in parts] + ([rule] if rule else []))
    left = min(part.left for part in parts)
    right = max(part.right for part in parts)
    if rule:
        left, right = min(left, rule.left), max(right, rule.right)
    whole = Compound("\ufffc", _COMPOUND, like.size, left, right, like.y, *ink, latex=latex, role=role)
    whole.centred = like.centred
    return whole


def centre_on(glyph: Glyph, axis: float) -> None:
    glyph.y, glyph.centred = axis + AXIS * glyph.size, True


def drop(glyph: Glyph, y: float, size: float, *, centred: bool) -> float:
    """How far a glyph lies below a line of the given baseline and size."""
    if centred or glyph.centred:
        return glyph.y - y - AXIS * (glyph.size - size)
    return glyph.y - y


def ink_of(glyphs: Iterable[Glyph]) -> Box:
    return Box.around(glyph.ink for glyph in glyphs)


class Field:
    """Glyphs, found by where the centres of their ink lie."""

    def __init__(self, glyphs: Iterable[Glyph]) -> None:
        self._glyphs = dict.fromkeys(glyphs)

    def __contains__(self, glyph: Glyph) -> bool:
        return glyph in self._glyphs

    def glyphs(self) -> list[Glyph]:
        return list(self._glyphs)

    @cached_property
    def body_size(self) -> float:
        """Not the median, which is that of the scripts on a page full of formulas."""
        sizes = sorted(glyph.size for glyph in self.glyphs()[::3])
        return sizes[len(sizes) * 4 // 5] if sizes else 10

    @cached_property
    def pitch(self) -> float:
        """The usual distance between the baselines of the text."""
        em = self.body_size
        ys = Counter([round(glyph.y, 1) for glyph in self._glyphs])
        lines = sorted(y for y, count in ys.items() if count >= _FULL_LINE)
        steps = Counter(
            round(b - a, 1)
            for index, a in enumerate(lines)
            for b in lines[index + 1 : index + 4]
            if em < b - a < 2.1 * em
        )
        return max(steps, key=steps.__getitem__, default=1.2 * em)

    def within(self, left: float, top: float, right: float, bottom: float) -> list[Glyph]:
        columns = range(int(left // _CELL_WIDTH), int(right // _CELL_WIDTH) + 1)
        rows = range(int(top // _CELL_HEIGHT), int(bottom // _CELL_HEIGHT) + 1)
        cells, present = self._cells, self._glyphs
        few = len(columns) * len(rows) < len(cells)
        keys = [(column, row) for row in rows for column in columns] if few else cells
        return [
            glyph
            for key in keys
            for x, y, glyph in cells.get(key, ())
            if left <= x <= right and top <= y <= bottom and glyph in present
        ]

    def remove(self, glyphs: Iterable[Glyph]) -> None:
        for glyph in glyphs:
            self._glyphs.pop(glyph, None)

    def replace(self, parts: Iterable[Glyph], whole: Glyph) -> None:
        cells = self._cells
        self.remove(parts)
        self._glyphs[whole] = None
        x, y = whole.centre_x, whole.centre_y
        cells[int(x // _CELL_WIDTH), int(y // _CELL_HEIGHT)].append((x, y, whole))

    @cached_property
    def _cells(self) -> dict[tuple[int, int], list[tuple[float, float, Glyph]]]:
        cells: dict[tuple[int, int], list[tuple[float, float, Glyph]]] = defaultdict(list)
        for glyph in self._glyphs:
            x, y = (glyph.ink_left + glyph.ink_right) / 2, (glyph.top + glyph.bottom) / 2
            cell = cells[int(x // _CELL_WIDTH), int(y // _CELL_HEIGHT)]
            if len(cell) < _FULLEST_CELL:
                cell.append((x, y, glyph))
        return cells
