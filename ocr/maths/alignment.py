"""Writes the rows of a displayed formula, lined up as they are printed."""

from collections import Counter
from itertools import pairwise

from ocr.maths.arrays import array_body, cells_of
from ocr.maths.items import SMALLER
from ocr.maths.latex import row_start, write
from ocr.maths.rows import Row, is_level
from ocr.maths.strips import DisplayRow, is_relation
from ocr.pdf.drawing.marks import UNKNOWN, Glyph

_ARRAY_PITCH = 1.3
"""In ems."""


def write_display(rows: list[DisplayRow]) -> tuple[str, str]:
    """The LaTeX and its number. Where several rows have numbers, each keeps its own inside the LaTeX."""
    tags = [row.tag for row in rows if row.tag]
    if len(rows) == 1:
        return write(rows[0].glyphs), rows[0].tag
    if any(_is_stray_script(row, rows) for row in rows):
        return UNKNOWN, "".join(tags[:1])
    if len(tags) < 2 and (array := _array(rows)):
        return array, "".join(tags)
    column = _shared_column(rows)
    lines = [write(row.glyphs) if column is None else _split(row.glyphs, column) for row in rows]
    if len(tags) > 1:
        name = "gather*" if column is None else "align*"
        lines = [rf"{line} \tag{{{row.tag}}}" if row.tag else line for line, row in zip(lines, rows, strict=True)]
    else:
        name = "gathered" if column is None else "aligned"
    body = r" \\ ".join(map(row_start, lines))
    return rf"\begin{{{name}}} {body} \end{{{name}}}", tags[0] if len(tags) == 1 else ""


def _array(rows: list[DisplayRow]) -> str:
    """Columns without brackets, whose rows lie closer than those of aligned equations."""
    if any(below.y - above.y > _ARRAY_PITCH * below.size for above, below in pairwise(rows)):
        return ""
    gathered = [Row(row.glyphs, row.strips[0].row.base, row.box.right, row.glyphs[-1]) for row in rows]
    table = [[write(cell) for cell in line] for line in cells_of(gathered, rows[0].size)]
    columns = len(table[0])
    return rf"\begin{{array}}{{{'l' * columns}}} {array_body(table)} \end{{array}}" if columns > 1 else ""


def _is_stray_script(row: DisplayRow, rows: list[DisplayRow]) -> bool:
    """Small type on a row of its own is a limit or a label that found no owner."""
    return row.size < SMALLER * max(other.size for other in rows) and not any(glyph.centred for glyph in row.glyphs)


def _shared_column(rows: list[DisplayRow]) -> float | None:
    """Where most rows have a relation; failing that their left edge, or None if they are centred."""
    places = Counter(
        place
        for row in rows
        for place in {round(g.left) for g in row.glyphs if is_relation(g) and is_level(g, row.strips[0].row.base)}
    )
    if places:
        place = min(places, key=lambda place: (-places[place] - places[place + 1], place))
        if places[place] + places[place + 1] > 1:
            return place - 1
    centres = [row.box.centre_x for row in rows]
    if max(centres) - min(centres) < rows[0].size / 2:
        return None
    first = next((glyph.left for glyph in rows[0].glyphs if is_relation(glyph)), 0)
    hanging = all(row.glyphs[0].left > first - 1 for row in rows[1:])
    return first - 1 if hanging else 0


def _split(glyphs: list[Glyph], column: float) -> str:
    before = write([glyph for glyph in glyphs if glyph.left < column])
    return f"{before} &{write([glyph for glyph in glyphs if glyph.left >= column])}".lstrip()
