"""Splits a row of a formula into the glyphs on its baseline, each with its scripts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ocr.maths.items import SMALLER, drop
from ocr.maths.rows import LEFT, is_level
from ocr.maths.symbols import PRIMES
from ocr.pdf.drawing.marks import Glyph


@dataclass(slots=True)
class Atom:
    glyph: Glyph | None
    """None for scripts that have no base, or that follow other scripts."""
    gap: float = 0
    """The room before it, in ems."""
    sub: list[Glyph] = field(default_factory=list)
    sup: list[Glyph] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.glyph.text if self.glyph else ""

    @property
    def bare(self) -> bool:
        return not (self.sub or self.sup)


def base_of(glyphs: Sequence[Glyph]) -> Glyph:
    """A glyph on the main baseline."""
    size = max(glyph.size for glyph in glyphs)
    large = [glyph for glyph in glyphs if glyph.size > SMALLER * size]
    return min(large, key=lambda glyph: (glyph.text in PRIMES, glyph.centred, glyph.left))


def atoms_of(glyphs: Sequence[Glyph]) -> list[Atom]:
    base = base_of(glyphs)
    em = base.size
    atoms: list[Atom] = []
    right = None
    for glyph in sorted(glyphs, key=LEFT):
        gap = 0 if right is None else (glyph.left - right) / em
        follows_script = bool(atoms) and not atoms[-1].bare and gap < 0.1
        nested = follows_script and glyph.size < 0.65 * em and not glyph.centred
        if glyph is base or (is_level(glyph, base) and not nested and not (atoms and glyph.text in PRIMES)):
            atoms.append(Atom(glyph, gap))
        else:
            raised = glyph.text in PRIMES or drop(glyph, base.y, em, centred=base.centred) < 0
            if (
                not atoms
                or (gap > 0.2 and atoms[-1].bare and not _hangs_over(atoms[-1]))
                or _is_staggered(atoms[-1], glyph, raised, gap)
            ):
                atoms.append(Atom(None, gap))
            _slot(atoms[-1], glyph, raised).append(glyph)
        right = max(glyph.right, glyph.ink_right, glyph.right if right is None else right)
    return atoms


def _hangs_over(atom: Atom) -> bool:
    return bool(atom.glyph and (atom.glyph.centred or atom.glyph.text.isalpha()))


def _is_staggered(atom: Atom, glyph: Glyph, raised: bool, gap: float) -> bool:
    """Whether a script starts a new column, as the indices of a tensor do."""
    own, other = (atom.sup, atom.sub) if raised else (atom.sub, atom.sup)
    if not other or glyph.size < SMALLER * other[0].size or glyph.left < other[-1].right - 0.05 * glyph.size:
        return False
    if own:
        return gap > -0.15 and glyph.left - own[-1].right > 0.4 * glyph.size
    return (not raised or gap > 0.12) and not (atom.glyph and atom.glyph.centred)


def _slot(atom: Atom, glyph: Glyph, raised: bool) -> list[Glyph]:
    """A script's own script goes with it, on whichever side of the baseline it falls."""
    owners = [
        (abs(owner.y - glyph.y) + 2 * abs(glyph.left - slot[-1].right), index)
        for index, slot in enumerate((atom.sub, atom.sup))
        if slot and glyph.size < SMALLER * (owner := slot[0]).size and abs(owner.y - glyph.y) < 0.7 * owner.size
    ]
    return (atom.sub, atom.sup)[min(owners)[1] if owners else raised]
