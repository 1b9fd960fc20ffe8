"""Fractions, roots, overlines and wide accents: what a horizontal mark holds together."""

from ocr.geometry import Box
from ocr.maths import symbols
from ocr.maths.atoms import base_of
from ocr.maths.items import AXIS, SCRIPT_SIZE, SMALLER, Compound, Field, centre_on, compound, ink_of
from ocr.maths.latex import write
from ocr.maths.rows import rows_of
from ocr.pdf.drawing.marks import Glyph

_WIDE_ACCENTS = {"\u0302": r"\widehat", "\u0303": r"\widetilde", "\u20d7": r"\overrightarrow", "\u0304": r"\overline"}
_WIDE_ACCENTS |= {"\u0305": r"\overline"}
_SCRIPT_FRACTION = 0.78


def take_rule(field: Field, rule: Box) -> bool:
    """Builds whatever the rule is part of, and says whether there was anything."""
    if sign := _radical_of(field, rule):
        return _root(field, sign, rule)
    above, below = nearest_row(field, rule, upwards=True), nearest_row(field, rule, upwards=False)
    return _fraction(field, rule, above, below) or _line(field, rule, above, below) or _underscore(field, rule)


def take_twin(field: Field, upper: Box, lower: Box) -> Box | None:
    """Of two bars close together, the overline: that of a whole numerator or denominator."""
    if _radical_of(field, upper) or _radical_of(field, lower):
        return None
    between = field.within(lower.left, upper.bottom, lower.right, lower.top)
    if not between and lower.top - upper.top < 0.6 * field.body_size:
        return lower if _line(field, lower, [], nearest_row(field, lower, upwards=False)) else None
    return upper if len(rows_of(between)) == 1 and _line(field, upper, [], between) else None


def nearest_row(field: Field, mark: Box, *, upwards: bool) -> list[Glyph]:
    """The row next above or below a mark, as far as it lies within the mark's width."""
    y = mark.centre_y
    reach = 1.8 * field.body_size

    def beside(reach: float) -> list[Glyph]:
        found = field.within(mark.left, y - reach * upwards, mark.right, y + reach * (not upwards))
        return [glyph for glyph in found if (glyph.bottom < mark.bottom + 1 if upwards else glyph.top > mark.top - 1)]

    def distance(glyph: Glyph) -> float:
        return y - glyph.bottom if upwards else glyph.top - y

    glyphs = beside(reach) or beside(2 * reach)
    if not glyphs:
        return []
    nearest = min(glyphs, key=distance)
    needed = distance(nearest) + max(glyph.height + 0.6 * glyph.size for glyph in glyphs)
    if any(glyph.face.maths for glyph in glyphs):
        needed = max(needed, 3 * reach)
    rows = rows_of(beside(needed) if needed > reach else glyphs)
    return next((row.glyphs for row in rows if nearest in row.glyphs), [])


def is_mathematical(glyphs: list[Glyph]) -> bool:
    if any(glyph.face.maths or glyph.text in symbols.GREEK for glyph in glyphs):
        return True
    letters = [glyph for glyph in glyphs if glyph.text.isalpha()]
    few = len(letters) <= 3 or any(glyph.text in symbols.OPERATORS for glyph in glyphs)
    return bool(letters) and few and all(glyph.face.italic or glyph.face.bold for glyph in letters)


def _spare(glyphs: list[Glyph], rule: Box) -> tuple[float, float]:
    """How far the rule reaches beyond the glyphs at each end."""
    return min(g.left for g in glyphs) - rule.left, rule.right - max(g.right for g in glyphs)


def _fraction(field: Field, rule: Box, above: list[Glyph], below: list[Glyph]) -> bool:
    if not (above and below):
        return False
    top, bottom = base_of(above), base_of(below)
    em = max(top.size, bottom.size)
    spares = _spare(above, rule), _spare(below, rule)
    if any(min(ends) < -0.2 * em or abs(ends[0] - ends[1]) > 0.45 * em for ends in spares):
        return False
    slack = min(sum(ends) for ends in spares) / em
    over, under = (rule.top - ink_of(above).bottom) / em, (ink_of(below).top - rule.bottom) / em
    if slack > 0.9 or max(over, under) > 0.95 or rule.height > 0.2 * em:
        return False
    if _has_cells(above, em) or _has_cells(below, em):
        return False
    mathematical = is_mathematical(above + below)
    beside = _neighbours_on_axis(field, rule, em)
    in_formula = any(g.face.maths or g.text in symbols.RELATIONS or g.text in symbols.OPERATORS for g in beside)
    if not in_formula and _is_worded(above) and (_is_worded(below) or not mathematical):
        return False
    in_line = in_formula or (bool(beside) and (mathematical or slack < 0.3))
    tight = slack < (0.55 if is_mathematical(above) and is_mathematical(below) else 0.3)
    # An underlined number is nearer to its rule than the next line is.
    alone = tight and rule.top - top.y > 0.1 * em and (mathematical or (len(above + below) < 7 and under < over + 0.25))
    if not (in_line or alone) or (not in_line and (_runs_on(field, above) or _runs_on(field, below))):
        return False
    whole = compound(
        rf"\frac{{{write(above)}}}{{{write(below)}}}", above + below, max(top, bottom, key=_size), rule=rule
    )
    # A fraction in script-size type stands on a line of larger type, and takes scripts of its own size.
    if em < _SCRIPT_FRACTION * field.body_size or any(em < SMALLER * glyph.size for glyph in beside):
        whole.size = min(em / SCRIPT_SIZE, max([field.body_size, *map(_size, beside)]))
    centre_on(whole, rule.centre_y)
    field.replace(above + below, whole)
    return True


def _size(glyph: Glyph) -> float:
    return glyph.size


def _is_worded(row: list[Glyph]) -> bool:
    """As the heading over a group of columns is."""
    upright = sum(glyph.text.isalpha() and not (glyph.face.italic or glyph.face.maths) for glyph in row)
    return upright > max(2, len(row) / 2) and not symbols.FUNCTION_NAME.match("".join(glyph.text for glyph in row))


def _has_cells(row: list[Glyph], em: float) -> bool:
    return any(
        b.left - max(a.right, before.right) > 0.75 * em
        for before, a, b in zip([row[0], *row], row, row[1:], strict=False)
    )


def _neighbours_on_axis(field: Field, rule: Box, em: float) -> list[Glyph]:
    y = rule.centre_y
    beside = field.within(rule.left - 1.7 * em, y - 0.6 * em, rule.left, y + 0.6 * em)
    beside += field.within(rule.right, y - 0.6 * em, rule.right + 1.7 * em, y + 0.6 * em)
    return [
        glyph
        for glyph in beside
        if abs(glyph.y - AXIS * glyph.size - y) < 0.13 * glyph.size
        and max(rule.left - glyph.right, glyph.left - rule.right) < 0.7 * glyph.size
    ]


def _runs_on(field: Field, row: list[Glyph]) -> bool:
    """Whether the row is only a stretch of a longer line."""
    base, ink = base_of(row), ink_of(row)
    reach = 0.75 * base.size
    near = field.within(ink.left - reach, base.y - base.size, ink.right + reach, base.y)
    return any(glyph not in row and abs(glyph.y - base.y) < 0.1 and glyph.text.isalpha() for glyph in near) and not (
        is_mathematical(row)
    )


def _line(field: Field, rule: Box, above: list[Glyph], below: list[Glyph]) -> bool:
    for command, row in ((r"\overline", below), (r"\underline", above)):
        if not row:
            continue
        base, ink = base_of(row), ink_of(row)
        clearance = ink.top - rule.bottom if row is below else rule.top - ink.bottom
        fits = all(abs(spare) < 0.28 * base.size for spare in _spare(row, rule))
        single = row is below and (len(row) == 1 or any(glyph.face.italic for glyph in row))
        if (
            fits
            and clearance < 0.33 * base.size
            and (is_mathematical(row) or single)
            and rule.height < 0.15 * base.size
        ):
            if row is above and sum(not glyph.face.maths and glyph.text.isalpha() for glyph in row) > 3:
                continue
            if row is above and not any(glyph.text.isalpha() or isinstance(glyph, Compound) for glyph in row):
                continue
            field.replace(row, compound(f"{command}{{{write(row)}}}", row, base, rule=rule))
            return True
    return False


def _underscore(field: Field, rule: Box) -> bool:
    """TeX draws an underscore as a rule."""
    em = field.body_size
    if rule.width > 0.6 * em:
        return False
    for glyph in field.within(rule.left - em, rule.top - 0.7 * em, rule.left, rule.bottom + 0.2 * em):
        if abs(glyph.y - rule.bottom) < 0.08 * glyph.size and -0.1 < rule.left - glyph.right < 0.3 * glyph.size:
            face = glyph.face._replace(maths=False)
            field.replace([], Glyph("_", face, glyph.size, glyph.right, rule.right, glyph.y, *rule))
            return True
    return False


def _radical_of(field: Field, rule: Box) -> Glyph | None:
    reach = 2 * field.body_size
    for sign in field.within(rule.left - reach, rule.top - 1, rule.left + 1, rule.top + 3 * reach):
        if sign.text == "√" and max(abs(sign.ink_right - rule.left), abs(sign.top - rule.top)) < 0.25 * sign.size:
            return sign
    return None


def _root(field: Field, sign: Glyph, rule: Box) -> bool:
    inside = [g for g in field.within(rule.left, rule.bottom, rule.right, sign.bottom) if g is not sign]
    if not inside:
        return False
    base = base_of(inside)
    corner = field.within(
        sign.ink_left - 0.5 * base.size, sign.top - 0.2 * base.size, rule.left, sign.centre_y + 0.1 * base.size
    )
    small = [glyph for glyph in corner if glyph is not sign and glyph.size < SMALLER * base.size]
    index = small if any(glyph.right > sign.ink_left + 0.08 * base.size for glyph in small) else []
    degree = f"[{write(index)}]" if index else ""
    parts = [sign, *index, *inside]
    field.replace(parts, compound(rf"\sqrt{degree}{{{write(inside)}}}", parts, base, rule=rule))
    return True


def take_wide_accent(field: Field, mark: Glyph) -> None:
    field.remove([mark])
    row = nearest_row(field, mark.ink, upwards=False)
    sign = symbols.COMBINING.get(mark.text, "\u20d7")
    if row and ink_of(row).top - mark.bottom < 0.4 * row[0].size and sign in symbols.ACCENTS and is_mathematical(row):
        base = base_of(row)
        narrow = len(row) == 1 and sign in ("\u20d7", "\u0304")
        command = symbols.ACCENTS[sign] if narrow or sign not in _WIDE_ACCENTS else _WIDE_ACCENTS[sign]
        whole = compound(f"{command}{{{write(row)}}}", row, base)
        whole.top = mark.top
        field.replace(row, whole)
    else:
        field.replace([], mark)
