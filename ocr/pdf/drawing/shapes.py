"""Recognises stretched symbols by their outlines: KaTeX draws them as paths, and Word gives them no characters."""

from itertools import pairwise

from ocr.pdf.drawing.marks import Outline

_THIN = 0.13
"""In ems: the thickest stroke of a bar."""


def symbol_of(outline: Outline, em: float) -> str:
    """Empty if it is none."""
    width, height = outline.box.width / em, outline.box.height / em
    if height > 0.75 and width > 0.45 and _is_radical(outline):
        return "√"
    if height > 0.85 and width < min(0.5 * height, 1):
        return "|" if width < _THIN else _delimiter(outline)
    if 0.1 < height < 0.75 and width > max(1.4 * height, 0.35):
        return _flat_symbol(outline)
    return ""


def crossings(outline: Outline, at: float, *, upright: bool) -> list[float]:
    """Where a line across the box cuts the outline. Both are fractions of the box, from the left or the top."""
    box = outline.box
    along, across = (0, 1) if upright else (1, 0)
    sizes = box.width, box.height
    place = box[along] + at * sizes[along]
    found = [
        a[across] + (b[across] - a[across]) * (place - a[along]) / (b[along] - a[along])
        for contour in outline.contours
        for a, b in pairwise([*contour, contour[0]])
        if (a[along] <= place) != (b[along] <= place)
    ]
    shares = ((value - box[across]) / sizes[across] for value in found)
    return sorted(share for share in shares if -0.1 < share < 1.1)


def _span(outline: Outline, at: float, *, upright: bool = False) -> tuple[float, float]:
    """The middle and the extent of the ink on a line across the box."""
    cuts = crossings(outline, at, upright=upright) or [9]
    return (cuts[0] + cuts[-1]) / 2, cuts[-1] - cuts[0]


def _is_radical(outline: Outline) -> bool:
    right, left = _span(outline, 0.98, upright=True), _span(outline, 0.2 / outline.box.width, upright=True)
    foot, shoulder = _span(outline, 0.95)[0], _span(outline, 0.25)
    return right[0] < 0.12 and 0.35 < left[0] < 0.95 and foot < shoulder[0] < 1 and shoulder[1] < 0.25


def _delimiter(outline: Outline) -> str:
    (top, top_width), (upper, _), (quarter, stroke), (middle, _), (lower, _), (bottom, bottom_width) = (
        _span(outline, at) for at in (0.006, 0.18, 0.32, 0.5, 0.68, 0.994)
    )
    if len(crossings(outline, 0.32, upright=False)) >= 4 and stroke > 0.9:
        return "‖" if top_width > 0.6 and abs(middle - 0.5) < 0.1 else ""
    if abs(quarter - lower) > 0.1 or stroke > 0.6 or abs(middle - 0.5) < 0.15:
        return ""
    side = int(middle > 0.5)
    if abs(upper - middle) < 0.03:
        return {(True, True): "[]", (True, False): "⌈⌉", (False, True): "⌊⌋"}.get(
            (top_width > 0.8, bottom_width > 0.8), ("", "")
        )[side]
    if abs(top - bottom) > 0.2 or abs(top - middle) < 0.4:
        return ""
    if abs(upper - quarter) < 0.06 and abs(quarter - 0.5) < 0.15:
        return "{}"[side]
    return ("⟨⟩" if abs(quarter - middle) > 0.28 * abs(top - middle) else "()")[side]


def _flat_symbol(outline: Outline) -> str:
    box = outline.box
    head = min(0.3, 0.4 * box.height / box.width)
    spans = [_span(outline, at, upright=True) for at in (0.03, head, 0.18, 0.32, 0.5, 0.68, 1 - head, 0.97)]
    (left, _), (_, tail), (outer, _), (inner, _), (middle, shaft), (mirror, _), (_, tip), (right, _) = spans
    if abs(middle - 0.5) < 0.15 and shaft < 0.35 and max(tail, tip) > 0.45:
        return "↔" if min(tail, tip) > 0.45 else "→" if tip > tail else "←"
    if shaft > 0.75 or max(left, right, middle) > 1:
        return ""
    if left - right > 0.3 and inner < mirror:
        return "\u0303"
    if abs(left - right) > 0.15 or abs(left - middle) < 0.3:
        return ""
    if abs(outer - inner) < 0.08:
        return "⏞" if middle < left else "⏟"
    return "\u0302" if middle < left else "\u030c"
