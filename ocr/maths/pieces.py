"""Puts together the symbols that are drawn in several pieces."""

import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby

from ocr.geometry import Box
from ocr.maths import symbols
from ocr.maths.items import AXIS, Field, centre_on, ink_of
from ocr.maths.latex import TALL
from ocr.pdf.drawing.marks import UNKNOWN, Glyph, merged

_STACKS = {"⎛⎝": "(", "⎞⎠": ")", "⎡⎣": "[", "⎤⎦": "]", "⎧⎩": "{", "⎫⎭": "}", "⌠⌡": "∫", "⎷": "√"}
_STACKS |= {"⎡": "⌈", "⎣": "⌊", "⎤": "⌉", "⎦": "⌋"}
_STACK_PIECES = frozenset("".join(_STACKS) + "⎜⎟⎢⎥⎨⎬⎪⎮⏐")
_STACKABLE = _STACK_PIECES | set(symbols.DELIMITERS) | {"√", UNKNOWN}
_ARROWS = {"⇥→": "↦", "⇥−→": "⟼", "↩→": "↪", "←↪": "↩", "−→": "⟶", "←−": "⟵", "←→": "⟷", "←−→": "⟷"}
_ARROWS |= {"=⇒": "⟹", "⇐=": "⟸", "⇐⇒": "⟺", "⇐=⇒": "⟺", "|=": "⊨", "→": "⟶", "←": "⟵", "▷◁": "⋈", "↩−→": "↪"}
_ARROW_PIECES = frozenset("".join(_ARROWS))
_BRACE_TIPS = {"╰╮╭╯": "⏟", "╭╯╰╮": "⏞"}
_LEVEL_PIECES = frozenset("⏞⏟⎴⎵╭╮╰╯")
_ENCIRCLED = {"c": "©", "R": "®", "r": "®"}
_DOTS = frozenset(".·⋅")
_SPECIAL = _STACKABLE | _ARROW_PIECES | _LEVEL_PIECES | _DOTS | set(symbols.LARGE) | set("\u0338/∼◯")


def assemble(field: Field, rules: set[Box]) -> None:
    """Also takes from `rules` those that are the straight parts of braces."""
    special = [glyph for glyph in field.glyphs() if glyph.text in _SPECIAL]
    _stack(field, [g for g in special if g.text in _STACKABLE and (g.face.maths or g.text in _STACK_PIECES)])
    _join_arrows(field, [glyph for glyph in special if glyph.text in _ARROW_PIECES and glyph in field])
    _join_integrals(field, [glyph for glyph in special if glyph.text == "∫" and glyph in field])
    _join_braces(field, [glyph for glyph in special if glyph.text in _LEVEL_PIECES], rules)
    for glyph in special:
        if glyph not in field:
            continue
        if glyph.text in "\u0338/∼":
            _overlay(field, glyph)
        elif glyph.text == "◯":
            _encircle(field, glyph)
        elif glyph.text in _DOTS:
            _join_dots(field, glyph)
        else:
            _centre(field, glyph)


def _chains(glyphs: Iterable[Glyph], follows: Callable[[Glyph, Glyph], bool]) -> list[list[Glyph]]:
    """Each glyph continues one of the last few chains, or starts its own."""
    chains: list[list[Glyph]] = []
    for glyph in glyphs:
        chain = next((chain for chain in chains[:-9:-1] if follows(chain[-1], glyph)), None)
        if chain:
            chain.append(glyph)
        else:
            chains.append([glyph])
    return [chain for chain in chains if len(chain) > 1]


def _stack(field: Field, glyphs: list[Glyph]) -> None:
    def follows(above: Glyph, below: Glyph) -> bool:
        kin = above.text == below.text or bool({above.text, below.text} & (_STACK_PIECES | {UNKNOWN}))
        lower = below.bottom > above.bottom + 0.02 * below.size or below.top > above.top + 0.1 * below.size
        return kin and lower and below.top < above.bottom + 0.04 * below.size and abs(above.left - below.left) < 0.3

    columns = _chains(sorted(glyphs, key=lambda glyph: glyph.left), lambda a, b: b.left - a.left < 0.3)
    for column in columns:
        for chain in _chains(sorted(column, key=lambda glyph: glyph.top), follows):
            if all(_is_on_a_line(field, glyph) for glyph in chain):
                continue
            texts = {glyph.text for glyph in chain}
            whole = next((whole for ends, whole in _STACKS.items() if texts.issuperset(ends)), None)
            if whole := whole or min(texts - _STACK_PIECES - {UNKNOWN}, default="|" if UNKNOWN not in texts else ""):
                stack = merged(chain, whole)
                _centre(field, stack)
                field.replace(chain, stack)


def _is_on_a_line(field: Field, glyph: Glyph) -> bool:
    """The plain brackets of two rows may touch."""
    near = field.within(*glyph.ink.grown(glyph.size))
    return glyph.text in "()[]" and any(other.text.isalnum() and abs(other.y - glyph.y) < 0.01 for other in near)


def _by_line(glyphs: list[Glyph]) -> list[Glyph]:
    return sorted(glyphs, key=lambda glyph: (round(glyph.y), round(glyph.left, 1), glyph.right))


def _join_arrows(field: Field, glyphs: list[Glyph]) -> None:
    def follows(a: Glyph, b: Glyph) -> bool:
        reach = 0.1 if a.text in "⇥↩" else -0.03
        return abs(a.y - b.y) < 0.1 * a.size and a.left - 0.1 < b.left < a.right + reach * a.size

    for chain in _chains(_by_line(glyphs), follows):
        if whole := _ARROWS.get("".join(text for text, _ in groupby(glyph.text for glyph in chain))):
            field.replace(chain, merged(chain, whole))


def _join_integrals(field: Field, glyphs: list[Glyph]) -> None:
    for chain in _chains(_by_line(glyphs), lambda a, b: a.y == b.y and 0.2 * a.size < b.left - a.left < a.ink.width):
        if len(chain) <= 3:
            whole = merged(chain, "∬∭"[len(chain) - 2])
            _centre(field, whole)
            field.replace(chain, whole)


def _join_braces(field: Field, glyphs: list[Glyph], rules: set[Box]) -> None:
    tips = _by_line([glyph for glyph in glyphs if glyph.text in "╭╮╰╯"])
    for start in range(len(tips)):
        four = tips[start : start + 4]
        if (whole := _BRACE_TIPS.get("".join(tip.text for tip in four))) and four[0] in field:
            field.replace(four, merged(four, whole))
            area = ink_of(four).grown(0.5)
            field.remove(glyph for glyph in field.within(*area) if glyph.text == "⎴")
            rules -= {rule for rule in rules if area.holds_centre_of(rule) and rule.width < area.width}

    def follows(a: Glyph, b: Glyph) -> bool:
        return a.ink.overlap_y(b.ink) > -0.5 and a.ink.overlap_x(b.ink) > -0.05 * a.size

    parts = sorted(
        (glyph for glyph in glyphs if glyph.text in "⏞⏟⎴⎵" and glyph in field), key=lambda glyph: glyph.ink_left
    )
    for chain in _chains(parts, follows):
        field.replace(chain, merged(chain, chain[0].text))


def _overlay(field: Field, mark: Glyph) -> None:
    """A stroke through a relation, or a tilde on an equals sign."""
    em, x = mark.size, mark.centre_x
    for under in field.within(x - em / 2, mark.centre_y - em / 2, x + em / 2, mark.centre_y + em / 2):
        if under is mark or not under.ink_left < x < under.ink_right or under.size < 0.9 * em:
            continue
        if mark.text == "∼":
            text = "≅" if under.text == "=" else ""
        elif (mark.text, under.text) == ("/", "0") and mark.face.maths:
            text = "∅"
        elif mark.text == "\u0338" or under.text in symbols.RELATIONS or under.text == "∃":
            text = unicodedata.normalize("NFC", under.text.replace("|", "∣") + "\u0338")
        else:
            continue
        if text:
            whole = merged([under], text)
            whole.y = max(under.y, mark.y) - 0.05 * em * (text == "≅")
            field.replace([under, mark], whole)
            return


def _encircle(field: Field, ring: Glyph) -> None:
    for letter in field.within(*ring.ink):
        if sign := _ENCIRCLED.get(letter.text):
            whole = merged([ring, letter], sign)
            whole.face = letter.face
            field.replace([ring, letter], whole)
            return


def _join_dots(field: Field, top: Glyph) -> None:
    """Three dots in a column or on a diagonal."""
    em, x, y = top.size, top.centre_x, top.centre_y
    near = field.within(x - 0.1 * em, y + 0.15 * em, x + 1.1 * em, y + 0.95 * em)
    dots = sorted((glyph for glyph in near if glyph.text == top.text), key=lambda glyph: glyph.y)
    if len(dots) == 2 and abs(dots[1].y - 2 * dots[0].y + top.y) < 0.05 * em:
        whole = merged([dots[1], dots[0], top], "⋱" if dots[1].centre_x - x > 0.3 * em else "⋮")
        field.replace([top, *dots], whole)


def _centre(field: Field, glyph: Glyph) -> None:
    """Large glyphs hang from their origins, and some programs enlarge them by changing the type size."""
    large = glyph.text in symbols.LARGE
    if not large and glyph.text not in symbols.DELIMITERS and glyph.text != "√":
        return
    if glyph.size > 1.1 * field.body_size:
        area = glyph.ink.grown(min(glyph.size, 2 * field.body_size))
        near = [other.size for other in field.within(*area) if other.text.isalnum()]
        if near and glyph.size > 1.1 * max(near):
            glyph.size = max(*near, field.body_size)
    hangs = abs(glyph.y - AXIS * glyph.size - glyph.centre_y) > 0.25 * glyph.size
    if large or hangs or glyph.height > TALL * glyph.size:
        centre_on(glyph, glyph.centre_y)
