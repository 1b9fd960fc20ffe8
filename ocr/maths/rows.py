"""Gathers glyphs into rows: what stands on one baseline, with its subscripts and superscripts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from ocr.maths.items import SMALLER, drop
from ocr.maths.symbols import CLOSING, LARGE, PRIMES
from ocr.pdf.drawing.marks import Glyph

LEFT = attrgetter("left")

_BAND = 8
_SMALLEST_SCRIPT = 0.42
"""Text that is smaller still, against its neighbour, stands beside a drop capital or a watermark."""
_SMALLEST_LETTER = 0.54
_LEAST_SIZE = 6.5
"""In points. TeX shrinks no further than a script's script, so there a script is as large as its base."""
_LONGEST_PRESCRIPT = 8
_MOST_RIVALS = 24
"""Rows compete for a run only where text is printed over text; this bounds the work there."""


@dataclass(slots=True, eq=False)
class Row:
    glyphs: list[Glyph]
    base: Glyph
    """The glyph that gives the row its baseline and size."""
    right: float
    last: Glyph
    """The last glyph on the baseline."""
    scripts: set[Glyph] = field(default_factory=set)

    @property
    def left(self) -> float:
        return self.glyphs[0].left

    @property
    def text(self) -> str:
        return "".join([glyph.text for glyph in self.glyphs])


def runs_of(glyphs: Iterable[Glyph]) -> list[list[Glyph]]:
    """Neighbours that were drawn one after the other. Only a short cut: rows come out the same from single glyphs."""
    runs: list[list[Glyph]] = []
    last = None
    for glyph in glyphs:
        if (
            last
            and glyph.size == last.size
            and abs(glyph.y - last.y) < 0.05
            and abs(glyph.left - last.right) < 0.11 * glyph.size
            and not (glyph.centred or last.centred)
        ):
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
        last = glyph
    return runs


def rows_of(glyphs: Iterable[Glyph], widest_gap: float = 1000) -> list[Row]:
    """`widest_gap` is in ems. Each row's glyphs are in order from the left."""
    rows: dict[Row, None] = {}
    bands: dict[int, dict[Row, None]] = defaultdict(dict)
    for run in sorted(runs_of(glyphs), key=lambda run: (round(run[0].left, 1), -run[0].size)):
        first = run[0]
        band = bands[int(first.y // _BAND)]
        for row in [row for row in band if row not in rows or first.left - row.right > widest_gap * 2 * row.base.size]:
            del band[row]
        if len(band) > _MOST_RIVALS:
            del band[next(iter(band))]
        row = _place(run, band, rows, widest_gap)
        if row.last is run[-1]:
            reach = 1.2 * row.base.size
            top, bottom = min(row.last.top - reach / 3, first.y - reach), max(row.last.bottom, first.y) + reach
            for index in range(int(top // _BAND), int(bottom // _BAND) + 1):
                bands[index][row] = None
    for row in rows:
        row.glyphs = _without_overprints(row.glyphs)
    return list(rows)


def _place(run: list[Glyph], near: Iterable[Row], rows: dict[Row, None], widest_gap: float) -> Row:
    first = run[0]
    best, least, as_script, marks = None, 1e9, False, []
    for row in near:
        if (cost := _level_cost(row, first, widest_gap)) is not None:
            if cost < least:
                best, least, as_script = row, cost, False
        elif (cost := _script_cost(row, first)) is not None:
            if cost < least:
                best, least, as_script = row, cost, True
        elif _is_prescript(row, first):
            marks.append(row)
    if best is None:
        best = Row([], first, first.right, first)
        rows[best] = None
    if as_script:
        best.scripts.update(run)
    else:
        for mark in marks:
            best.glyphs += mark.glyphs
            best.scripts.update(mark.glyphs)
            del rows[mark]
        best.last = run[-1]
        if first.size > best.base.size / SMALLER or (not first.centred and first.size > SMALLER * best.base.size):
            best.base = run[-1]
    best.glyphs += run
    best.right = max(best.right, run[-1].right)
    return best


def is_level(glyph: Glyph, base: Glyph) -> bool:
    em, small = (glyph.size, base.size) if glyph.size > base.size else (base.size, glyph.size)
    centred = glyph.centred or base.centred
    allowed = (
        0.24
        if small > SMALLER * em and (em > _LEAST_SIZE or centred or not _is_least(glyph, base))
        else 0.13
        if centred
        else 0.09
    )
    return abs(drop(glyph, base.y, base.size, centred=base.centred)) <= allowed * em and small > _SMALLEST_SCRIPT * em


def _is_least(glyph: Glyph, base: Glyph) -> bool:
    if base.size > _LEAST_SIZE or glyph.size > _LEAST_SIZE:
        return False
    return base.face.maths or base.face.italic or base.text in CLOSING


def _level_cost(row: Row, glyph: Glyph, widest_gap: float) -> float | None:
    base = row.base
    if abs(glyph.y - base.y) > base.size or not is_level(glyph, base):
        return None
    gap = (glyph.left - row.right) / max(glyph.size, base.size)
    if gap > widest_gap or (gap < -1 and glyph.size != base.size and not row.scripts):
        return None
    return 0.3 * min(abs(gap), 2) + abs(glyph.y - base.y) / base.size


def _script_cost(row: Row, glyph: Glyph) -> float | None:
    em, last, latest = row.base.size, row.last, row.glyphs[-1]
    gap = (glyph.left - max(row.right, last.ink_right)) / em
    in_script = latest in row.scripts
    continues = in_script and abs(latest.y - glyph.y) < 0.05 * em
    if gap > (0.75 if continues else 0.4) or glyph.left < last.right - (0.8 if last.centred else 0.25) * em:
        return None
    if continues and (glyph.size < SMALLER * em or gap < 0.1):
        return 0.05 + max(gap, 0)
    least = _SMALLEST_LETTER if glyph.text.isalpha() and not (in_script or glyph.face.maths) else _SMALLEST_SCRIPT
    smaller = least * (latest.size if in_script else em) < glyph.size < SMALLER * em
    if _is_least(glyph, last) and abs(glyph.left - last.right) < 0.2 * em and -0.7 < (glyph.y - last.y) / em < 0.55:
        smaller = True
    # An extension font may have one size only, so a sum in an exponent is as large as any.
    if not (smaller or glyph.text in PRIMES or (glyph.centred and in_script and abs(gap) < 0.2)):
        return None
    nested = in_script and glyph.size <= latest.size and gap > -0.3
    above, below = (0.5, 0.5) if last.text in LARGE else (0.22, 0.11) if nested else (0, 0)
    highest = min(last.top + (-0.15 if last.centred else 0.1) * em, row.base.y - 0.68 * em) - above * em
    lowest = max(last.bottom + (0.4 if last.centred else 0.25) * em, row.base.y + 0.52 * em) + below * em
    usual = min(last.top + 0.35 * em, row.base.y - 0.4 * em), max(last.bottom, row.base.y + 0.15 * em)
    strays = min(abs(glyph.y - y) for y in usual) / em
    return 0.05 + max(gap, 0) + 0.4 * strays if highest <= glyph.y <= lowest else None


def _is_prescript(row: Row, glyph: Glyph) -> bool:
    em = glyph.size
    return (
        _SMALLEST_SCRIPT * em < row.base.size < SMALLER * em
        and len(row.glyphs) <= _LONGEST_PRESCRIPT
        and -0.2 * em < glyph.left - row.right < 0.55 * em
        and -0.62 * em < row.base.y - glyph.y < 0.35 * em
    )


def _without_overprints(glyphs: list[Glyph]) -> list[Glyph]:
    """A glyph printed twice, a hair apart, is one bold glyph."""
    glyphs.sort(key=LEFT)
    kept = glyphs[:1]
    last = kept[0]
    for glyph in glyphs[1:]:
        if (
            glyph.text[0] == last.text[0]
            and glyph.left - last.left < min(0.12 * glyph.size, (last.right - last.left) / 2)
            and abs(glyph.y - last.y) < 0.12 * glyph.size
        ):
            last.face, last.text = last.face._replace(bold=True), max(last.text, glyph.text, key=len)
        else:
            kept.append(last := glyph)
    return kept
