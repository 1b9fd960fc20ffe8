"""Builds the two-dimensional parts of formulas, the narrowest first, so that inner ones are ready for outer ones."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from ocr.geometry import Box
from ocr.maths import symbols
from ocr.maths.accents import is_wide, join_accents
from ocr.maths.arrays import fences, take_array
from ocr.maths.bars import take_rule, take_twin, take_wide_accent
from ocr.maths.frames import Joints, take_frame
from ocr.maths.items import Field
from ocr.maths.limits import take_brace, take_limits, take_relation
from ocr.maths.pieces import assemble
from ocr.maths.rows import runs_of
from ocr.pdf.drawing.marks import Glyph

Step = tuple[float, Callable[[], object]]

_MOST_BARS = 2000
"""A page with more free rules than this is a drawing."""
_BARS_TO_A_LINE = 16
_WIDEST_PLAIN_BAR = 25
"""In ems, on a page without maths fonts."""


def build_structures(field: Field, rules: list[Box]) -> list[Box]:
    """Gives back the rules that are not part of any formula."""
    free = set(rules)
    assemble(field, free)
    join_accents(field)
    glyphs = field.glyphs()
    has_maths = any(glyph.face.maths for glyph in glyphs)

    def use(rule: Box) -> None:
        if rule in free and take_rule(field, rule):
            free.discard(rule)

    def overline(upper: Box, lower: Box) -> None:
        if upper in free and lower in free and (used := take_twin(field, upper, lower)):
            free.discard(used)

    def frame(sides: list[Box]) -> None:
        if take_frame(field, sides):
            free.difference_update(sides)

    joints = Joints(free)
    bars = [bar for bar in joints.loose_bars() if has_maths or bar.width < _WIDEST_PLAIN_BAR * field.body_size]
    steps: list[Step] = [(bar.width, partial(use, bar)) for bar in bars if len(bars) < _MOST_BARS]
    steps += [(sides[0].width, partial(frame, sides)) for sides in (joints.frames() if has_maths else ())]
    steps += [(pair[1].width - 1, partial(overline, *pair)) for pair in _twins(bars[:_MOST_BARS], field.body_size)]
    steps += _symbol_steps(field, glyphs)
    steps += _name_steps(field, glyphs)
    for left, right in fences(glyphs):
        width = right.right - left.left if left and right else 1e6 - (left.left if left else 0)
        steps.append((width, partial(take_array, field, left, right)))
    for _, step in sorted(steps, key=lambda step: step[0]):
        step()
    return [rule for rule in rules if rule in free]


def _twins(bars: list[Box], em: float) -> Iterator[tuple[Box, Box]]:
    """Bars one close under the other, about as long."""
    bars = sorted(bars, key=lambda bar: bar.top)
    for index, upper in enumerate(bars):
        for lower in bars[index + 1 : index + _BARS_TO_A_LINE]:
            drop, spare = lower.top - upper.top, abs(upper.left - lower.left) + abs(upper.right - lower.right)
            tucked = drop < 0.4 * em and upper.left - 0.3 < lower.left and lower.right < upper.right + 0.3
            if drop > 0 and (tucked or (spare < 0.6 and drop < 1.4 * em)):
                yield upper, lower


def _symbol_steps(field: Field, glyphs: list[Glyph]) -> Iterator[Step]:
    def once(take: Callable[[Field, Glyph], object], glyph: Glyph) -> None:
        if glyph in field:
            take(field, glyph)

    for glyph in glyphs:
        text = glyph.text
        if text.isalpha() and not (glyph.face.alphabet == "bb" and text == "E") and text not in symbols.COMBINING:
            continue
        width = glyph.ink_right - glyph.ink_left
        if text[0] in symbols.LARGE or text == "E":
            yield width, partial(once, lambda field, glyph: take_limits(field, [glyph]), glyph)
        elif text in symbols.RELATIONS:
            yield width, partial(once, take_relation, glyph)
        elif text in ("⏞", "⏟"):
            yield width + 1, partial(once, take_brace, glyph)
        elif is_wide(glyph):
            yield width, partial(once, take_wide_accent, glyph)


def _name_steps(field: Field, glyphs: list[Glyph]) -> Iterator[Step]:
    """Names such as "lim" and "arg max", whose limit may be centred under both words or under the last."""

    def take(*choices: list[Glyph]) -> None:
        any(all(glyph in field for glyph in name) and take_limits(field, name) for name in choices)

    letters = [glyph for glyph in glyphs if glyph.text.isalpha() and not glyph.face.italic]
    letters.sort(key=lambda glyph: (round(glyph.y), glyph.left))
    for match in symbols.TAKES_LIMITS.finditer("".join([glyph.text[0] for glyph in letters])):
        start, end = match.span()
        name, em = letters[start:end], letters[start].size
        if start and abs(name[0].left - letters[start - 1].right) < 0.1 * em and letters[start - 1].y == name[0].y:
            continue
        last_word = runs_of(name)[-1]
        whole = all(abs(b.left - a.right) < 0.4 * em for a, b in pairwise(name))
        if whole or len(last_word) > 2:
            yield name[-1].right - name[0].left, partial(take, name if whole else last_word, last_word)
