"""What is set under or over a symbol: limits, the labels of braces and arrows, stacked relations."""

from ocr.geometry import Box
from ocr.maths import symbols
from ocr.maths.atoms import base_of
from ocr.maths.bars import nearest_row, take_wide_accent
from ocr.maths.items import SMALLER, Field, compound, ink_of
from ocr.maths.latex import script, write
from ocr.maths.rows import rows_of
from ocr.pdf.drawing.marks import Glyph

_STRETCHY_ARROWS = {"→": r"\xrightarrow", "⟶": r"\xrightarrow", "←": r"\xleftarrow", "⟵": r"\xleftarrow"}
_STACKED = {(r"\triangle", "="): r"\triangleq", (r"\Delta", "="): r"\triangleq"}
_CLEARANCE = 0.5
"""In ems: the most room between a symbol and its label."""
_MOST_LETTERS = 16
"""Upright ones: a row with more is a line of small print, unless all of it is the label."""
_WIDEST_LABEL = 9
"""In ems, to each side."""


def take_limits(field: Field, operator: list[Glyph]) -> bool:
    """`operator` is a large symbol, or the letters of a name such as "lim"."""
    base = operator[0]
    box = _room(operator)
    clearance = 0.62 if base.centred else _CLEARANCE
    em = max(base.size, min(field.body_size, 1.12 * base.size))
    under = _label(field, box, em, clearance, upwards=False)
    over = _label(field, box, em, clearance, upwards=True) if base.centred and under else []
    if not (under or over):
        return False
    name = "".join(glyph.text for glyph in operator)
    if name in symbols.FUNCTIONS:
        latex = f"\\{name}"
    elif len(operator) > 1:
        latex = (
            rf"\arg\{name[3:]}"
            if name[:3] == "arg" and name[3:] in symbols.FUNCTIONS and _is_spaced(operator)
            else rf"\operatorname*{{{name}}}"
        )
    else:
        latex = write(operator) if name in symbols.LARGE else rf"\mathop{{{write(operator)}}}"
        latex += r"\limits" if name in "∫∬∭∮" else ""
    parts = operator + [glyph for row in under + over for glyph in row]
    latex += script("_", _stacked(under)) + script("^", _stacked(over[::-1]))
    field.replace(parts, compound(latex, parts, base, "operator"))
    return True


def _is_spaced(letters: list[Glyph]) -> bool:
    return letters[3].left - letters[2].right > 0.1 * letters[0].size


def take_relation(field: Field, sign: Glyph) -> None:
    box = _room([sign])
    if sign.text in "→⟶" and _is_over_letters(field, sign):
        take_wide_accent(field, sign)
        return
    box = box._replace(top=min(box.top, sign.y - sign.size / 2))
    over = _label(field, box, sign.size, _CLEARANCE, upwards=True)[:1]
    under = _label(field, box, sign.size, _CLEARANCE, upwards=False)[:1]
    if not (over or under):
        return
    above, below, latex = _stacked(over), _stacked(under), write([sign])
    if sign.text in _STRETCHY_ARROWS:
        latex = f"{_STRETCHY_ARROWS[sign.text]}{f'[{below}]' if below else ''}{{{above}}}"
    else:
        latex = _STACKED.get((above, latex)) or (rf"\overset{{{above}}}{{{latex}}}" if above else latex)
        latex = rf"\underset{{{below}}}{{{latex}}}" if below else latex
    parts = [sign, *(glyph for row in over + under for glyph in row)]
    field.replace(parts, compound(latex, parts, sign, "relation"))


def _is_over_letters(field: Field, arrow: Glyph) -> bool:
    below = field.within(arrow.ink_left, arrow.centre_y, arrow.ink_right, arrow.bottom + 0.6 * arrow.size)
    return any(
        glyph.text.isalpha() and glyph.size > SMALLER * arrow.size and glyph.top - arrow.bottom < 0.16 * glyph.size
        for glyph in below
    )


def take_brace(field: Field, brace: Glyph) -> None:
    under = brace.text == "⏟"
    field.remove([brace])
    row = nearest_row(field, brace.ink, upwards=under)
    if not row:
        field.replace([], brace)
        return
    base = base_of(row)
    em = max(base.size, brace.size)
    label = _label(field, brace.ink, max(em, field.body_size), 0.75, upwards=not under)
    text = _stacked(label if under else label[::-1])
    latex = (
        rf"\underbrace{{{write(row)}}}{script('_', text)}"
        if under
        else rf"\overbrace{{{write(row)}}}{script('^', text)}"
    )
    parts = [*row, *(glyph for line in label for glyph in line)]
    field.replace(parts, compound(latex, parts, base, "operator", brace.ink))


def _room(glyphs: list[Glyph]) -> Box:
    ink = ink_of(glyphs)
    return ink._replace(left=glyphs[0].left, right=max(glyphs[-1].right, ink.right))


def _stacked(rows: list[list[Glyph]]) -> str:
    lines = [write(row) for row in rows]
    return "\\substack{" + r" \\ ".join(lines) + "}" if len(lines) > 1 else "".join(lines)


def _label(field: Field, box: Box, em: float, clearance: float, *, upwards: bool) -> list[list[Glyph]]:
    """The rows of small type centred under or over a box, the nearest first."""
    rows: list[list[Glyph]] = []
    while row := _label_row(field, box, em, clearance, upwards=upwards):
        rows.append(row)
        ink = ink_of(row)
        box, clearance = box._replace(top=ink.top, bottom=ink.bottom), 0.42
    return rows


def _label_row(field: Field, box: Box, em: float, clearance: float, *, upwards: bool) -> list[Glyph]:
    def distance(glyph: Glyph) -> float:
        return (box.top - glyph.bottom if upwards else glyph.top - box.bottom) / em

    def is_small(glyph: Glyph) -> bool:
        # A web page sets its formulas larger than its text.
        return glyph.size < SMALLER * em and (glyph.face.maths or glyph.size != field.body_size)

    top, bottom = (box.top - 1.35 * em, box.top) if upwards else (box.bottom, box.bottom + 1.35 * em)
    close = [g for g in field.within(box.left, top, box.right, bottom) if -0.15 < distance(g) < clearance]
    seed = min(close, key=lambda glyph: distance(glyph) - 0.1 * (not is_small(glyph)), default=None)
    if seed is None or not is_small(seed):
        return []
    around = field.within(box.left - _WIDEST_LABEL * em, top, box.right + _WIDEST_LABEL * em, bottom)
    small = [glyph for glyph in around if is_small(glyph) and distance(glyph) > -0.3]
    row = next((row.glyphs for row in rows_of(small, 1.2) if seed in row.glyphs), [])
    label = _centred_part(row, box.centre_x, em, 0.3 if box.height > 2 * em else 0.13)
    in_prose = len(row) > len(label) and sum(g.text.isalpha() and not g.face.italic for g in row) > _MOST_LETTERS
    return [] if not label or in_prose or _is_script(field, label, box) else label


def _centred_part(row: list[Glyph], centre: float, em: float, tolerance: float) -> list[Glyph]:
    """The limits of neighbouring operators run into each other, with only a thin space between."""
    stretches: list[list[Glyph]] = []
    right = -1e9
    for glyph in row:
        if glyph.left - right > 0.13 * em:
            stretches.append([])
        stretches[-1].append(glyph)
        right = max(right, glyph.right)
    ends = [(stretch[0].left, max(glyph.right for glyph in stretch)) for stretch in stretches]
    spans = [
        (first, last)
        for first, (left, _) in enumerate(ends)
        for last, (_, right) in enumerate(ends[first:], first)
        if abs((left + right) / 2 - centre) < tolerance * em
    ]
    if not spans:
        return []
    alone = [(first, last) for first, last in spans if first == last and len(stretches[first]) > 2]
    first, last = alone[0] if alone else max(spans, key=lambda span: span[1] - span[0])
    return [glyph for stretch in stretches[first : last + 1] for glyph in stretch]


def _is_script(field: Field, label: list[Glyph], box: Box) -> bool:
    """Whether the small type really belongs to a letter on the next line."""
    first = label[0]
    em = first.size / 0.7
    return any(
        glyph.size > first.size / SMALLER
        and not glyph.centred
        and abs(first.left - glyph.right) < 0.2 * em
        and -0.5 * em < first.y - glyph.y < 0.3 * em
        and not box.top < glyph.centre_y < box.bottom
        for glyph in field.within(first.left - em, first.y - em, first.left, first.y + em / 2)
    )
