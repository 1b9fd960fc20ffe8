"""Matrices, binomials and cases: rows that tall delimiters hold together."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from statistics import pstdev

from ocr.maths import symbols
from ocr.maths.items import SMALLER, Field, centre_on, compound
from ocr.maths.latex import is_tall, join, row_start, write
from ocr.maths.rows import LEFT, Row, rows_of
from ocr.maths.strips import is_relation
from ocr.pdf.drawing.marks import Glyph

Fence = tuple[Glyph | None, Glyph | None]

_MATRICES = {"()": "pmatrix", "[]": "bmatrix", r"\{\}": "Bmatrix", "||": "vmatrix", r"\|\|": "Vmatrix"}
_COLUMN_GAP = 0.52
"""In ems: more than the space beside any operator."""
_WIDEST_CASE_GAP = 3.2
_WIDEST_CASES = 45


def fences(glyphs: list[Glyph]) -> Iterator[Fence]:
    """Tall delimiters in pairs of one height, and braces that have no partner."""
    waiting: dict[int, list[Glyph]] = {}
    for glyph in sorted(filter(is_tall, glyphs), key=LEFT):
        level = round(glyph.centre_y / 2)
        stack = next((waiting[key] for key in (level, level - 1, level + 1) if key in waiting), None)
        stack = waiting.setdefault(level, []) if stack is None else stack
        partner = next((other for other in stack[:-5:-1] if _pair_up(other, glyph)), None)
        if partner:
            stack.remove(partner)
            yield partner, glyph
        elif glyph.text not in symbols.CLOSING:
            stack.append(glyph)
        elif glyph.text == "}":
            yield None, glyph
    yield from ((glyph, None) for stack in waiting.values() for glyph in stack if glyph.text == "{")


def _pair_up(left: Glyph, right: Glyph) -> bool:
    if right.text in symbols.BARS:
        fits = left.text == right.text
    else:
        fits = (
            right.text in symbols.CLOSING and left.text in symbols.OPENING and (left.text == "{") == (right.text == "}")
        )
    return fits and abs(left.height - right.height) < 0.15 * left.size


def take_array(field: Field, left: Glyph | None, right: Glyph | None) -> None:
    fence = [glyph for glyph in (left, right) if glyph]
    if not all(glyph in field for glyph in fence):
        return
    side = fence[0]
    inside = _inside(field, left, right, side)
    rows = sorted(rows_of(inside), key=lambda row: row.base.y)
    cells = cells_of(rows, side.size) if rows else []
    is_array = _are_stacked(rows) if len(rows) > 1 else bool(rows and left and right) and _is_row_vector(cells[0], side)
    if not is_array or _is_prose(inside):
        return
    whole = compound(_array_latex(cells, left, right, rows, field.pitch), inside + fence, side)
    centre_on(whole, side.centre_y)
    field.replace(inside + fence, whole)


def _is_prose(glyphs: list[Glyph]) -> bool:
    """Forms and lists use braces too."""
    signs = sum(glyph.face.maths or glyph.face.italic or glyph.text in symbols.RELATIONS for glyph in glyphs)
    letters = sum(glyph.text.isalpha() or glyph.text == "." for glyph in glyphs)
    return letters > 12 * (signs + 1)


def _is_row_vector(cells: list[list[Glyph]], bracket: Glyph) -> bool:
    """Entries with nothing between them but the room that a matrix leaves."""
    gaps = [(b[0].left - max(glyph.right for glyph in a)) / bracket.size for a, b in pairwise(cells)]
    listed = any(glyph.text in (",", ";", ":") or is_relation(glyph) for cell in cells for glyph in (cell[0], cell[-1]))
    return bracket.text in "([" and bool(gaps) and not listed and min(gaps) > 0.7 and max(gaps) < 1.5


def _are_stacked(rows: list[Row]) -> bool:
    """Rows of very different sizes are a line and a stray script."""
    sizes = sorted(row.base.size for row in rows)
    return sizes[-2] > SMALLER * sizes[-1] or any(row.base.centred for row in rows)


def _inside(field: Field, left: Glyph | None, right: Glyph | None, side: Glyph) -> list[Glyph]:
    em = side.size
    start = left.centre_x if left else side.left - _WIDEST_CASES * em
    end = right.centre_x if right else side.right + _WIDEST_CASES * em
    margin = 0.12 * em if side.height > 1.5 * em else 0.05 * em
    glyphs = [g for g in field.within(start, side.top - margin, end, side.bottom + margin) if g not in (left, right)]
    return glyphs if left and right else _until_gap(field, glyphs, side, 1 if left else -1)


def _until_gap(field: Field, glyphs: list[Glyph], brace: Glyph, direction: int) -> list[Glyph]:
    """A lone brace holds what follows it, up to a wide gap, an equation number or the next column of text."""
    kept: list[Glyph] = []
    em, edge = brace.size, direction * brace.centre_x
    ordered = sorted(glyphs, key=lambda glyph: min(direction * glyph.left, direction * glyph.right))
    for index, glyph in enumerate(ordered):
        near, far = sorted((direction * glyph.left, direction * glyph.right))
        if near - edge > 0.7 * em and kept:
            beyond = [other for other in ordered[index : index + 12] if abs(other.left - glyph.left) < 3 * em]
            if near - edge > _WIDEST_CASE_GAP * em or not _continues_rows(kept, beyond, brace):
                break
            if _starts_column(field, glyph, brace):
                break
        kept.append(glyph)
        edge = max(edge, far)
    if kept and kept[-1].text in (".", ",") and abs(kept[-1].y - brace.y) < 0.15 * em:
        kept.pop()
    return kept


def _continues_rows(kept: list[Glyph], beyond: list[Glyph], brace: Glyph) -> bool:
    on_axis = all(abs(glyph.y - brace.y) < 0.5 * brace.size for glyph in beyond)
    baselines = {round(glyph.y) for glyph in kept}
    return not on_axis and any(abs(glyph.y - y) < 1.5 for glyph in beyond for y in baselines)


def _starts_column(field: Field, glyph: Glyph, brace: Glyph) -> bool:
    """Whether lines above and below the brace start exactly where this glyph does."""
    em, x = brace.size, glyph.left
    outside = field.within(x, brace.top - 3 * em, x + em, brace.top)
    outside += field.within(x, brace.bottom, x + em, brace.bottom + 3 * em)
    return sum(abs(other.left - x) < 0.1 for other in outside) > 1


def cells_of(rows: list[Row], em: float) -> list[list[list[Glyph]]]:
    """Columns part where every row has a gap."""
    starts: list[float] = []
    em = min(em, max(row.base.size for row in rows))
    gap = _COLUMN_GAP * em if em > SMALLER * rows[0].base.size else 0.3 * em
    right = -1e9
    # A row of dots may run across all the columns.
    solid = [row for row in rows if row.text.strip(".")] or rows
    for glyph in sorted((glyph for row in solid for glyph in row.glyphs), key=LEFT):
        if glyph.left - right > gap:
            starts.append(glyph.left)
        right = max(right, glyph.right)
    cells: list[list[list[Glyph]]] = [[[] for _ in starts] for _ in rows]
    for line, row in zip(cells, rows, strict=True):
        for glyph in row.glyphs:
            line[max(bisect_right(starts, glyph.left) - 1, 0)].append(glyph)
    return cells


def _array_latex(
    cells: list[list[list[Glyph]]], left: Glyph | None, right: Glyph | None, rows: list[Row], pitch: float
) -> str:
    table = [[write(cell) for cell in line] for line in cells]
    opening, closing = (symbols.DELIMITERS[glyph.text] if glyph else "." for glyph in (left, right))
    if (
        left
        and opening + closing == "()"
        and len(table) == 2
        and len(table[0]) == 1
        and _is_binomial(left, rows, pitch)
    ):
        return rf"\binom{{{table[0][0]}}}{{{table[1][0]}}}"
    body = array_body(table)
    if right is None and len(table[0]) <= 2:
        return rf"\begin{{cases}} {body} \end{{cases}}"
    if name := _MATRICES.get(opening + closing):
        return rf"\begin{{{name}}} {body} \end{{{name}}}"
    flush = pstdev(row.left for row in rows) < 1
    columns = ("l" if flush else "c") * len(table[0])
    return join([rf"\left{opening}", rf"\begin{{array}}{{{columns}}} {body} \end{{array}}", rf"\right{closing}"])


def array_body(table: list[list[str]]) -> str:
    lines = (" & ".join(line) if "\\&" in line[-1] else " & ".join(line).rstrip("& ") for line in table)
    return r" \\ ".join(map(row_start, lines))


def _is_binomial(left: Glyph, rows: list[Row], pitch: float) -> bool:
    """A binomial's rows lie further apart than those of a column vector, or are in script size."""
    upper, lower = rows[0].base, rows[1].base
    if upper.size < SMALLER * left.size:
        return True
    simple = not any(glyph.centred or glyph.face.bold for row in rows for glyph in row.glyphs)
    step = lower.y - upper.y
    return simple and 1.24 < step / upper.size < 1.55 and abs(step - pitch) > 0.16
