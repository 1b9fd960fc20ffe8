"""Writes one row of a formula as LaTeX. Whatever is doubted comes out as U+FFFD."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal

from ocr.maths import symbols
from ocr.maths.atoms import Atom, atoms_of
from ocr.maths.items import Compound
from ocr.maths.letters import letter_latex, style_of, text_latex, word_latex
from ocr.pdf.drawing.marks import UNKNOWN, Glyph

TALL = 1.12
"""In ems: a delimiter of more than this height has been enlarged."""

Kind = Literal["ordinary", "name", "text", "spaced", "opening", "closing"]
_COMMAND_END = re.compile(r"\\[A-Za-z]+$|(?<!\\)[_^]\w$")
_MODULUS = re.compile(r"(?:\\q?quad ?|\\[, ])?\(\\bmod ?([^()]+)\)")
_WORD_SPACE = 0.22
_THIN_SPACE = 0.14
_DEEPEST_SCRIPT = 8
_QUAD = 0.85
_ELLIPSES = {".": r"\ldots", "·": r"\cdots", "⋅": r"\cdots"}
_BIG = ((1.5, r"\big"), (2.1, r"\Big"), (2.7, r"\bigg"), (float("inf"), r"\Bigg"))


@dataclass(slots=True)
class _Token:
    latex: str
    kind: Kind
    first: Atom
    last: Atom


def write(glyphs: Sequence[Glyph], depth: int = 0) -> str:
    if not glyphs or depth > _DEEPEST_SCRIPT:
        return UNKNOWN if glyphs else ""
    atoms = atoms_of(glyphs)
    tokens = _with_phrases(list(_tokens(atoms)))
    _size_delimiters(tokens)
    parts = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        parts += [_space(before, token), _with_scripts(token, depth + 1)]
    if any(_collide(a.glyph, b.glyph) for a, b in pairwise(atoms) if a.glyph and b.glyph):
        parts.append(UNKNOWN)
    return _MODULUS.sub(r"\\pmod{\1}", join(parts))


def join(parts: Iterable[str]) -> str:
    kept = [part for part in parts if part]
    apart = [b[0].isalnum() and bool(_COMMAND_END.search(a)) for a, b in pairwise(kept)]
    return "".join(f" {part}" if space else part for part, space in zip(kept, [False, *apart], strict=False))


def row_start(latex: str) -> str:
    """A bracket that starts a row would be taken for an optional argument."""
    return f"{{}}{latex}" if latex.startswith("[") else latex


def is_tall(glyph: Glyph) -> bool:
    return glyph.centred and glyph.text in symbols.DELIMITERS and glyph.height > TALL * glyph.size


def _collide(a: Glyph, b: Glyph) -> bool:
    """Letters printed over each other are a stack that was not understood."""
    narrow = min(a.right - a.left, b.right - b.left)
    return a.text.isalnum() and b.text.isalnum() and a.right - b.left > 0.8 * narrow > 0


def _tokens(atoms: list[Atom]) -> Iterator[_Token]:
    start = 0
    while start < len(atoms):
        token, length = _ellipsis(atoms, start) or _word(atoms, start) or (_symbol(atoms, start), 1)
        yield token
        start += length


def _ellipsis(atoms: list[Atom], start: int) -> tuple[_Token, int] | None:
    dots = atoms[start : start + 3]
    if dots[0].text in _ELLIPSES and [dot.text for dot in dots] == [dots[0].text] * 3 and dots[0].bare and dots[1].bare:
        return _Token(_ELLIPSES[dots[0].text], "spaced", dots[0], dots[2]), 3
    return None


def _word(atoms: list[Atom], start: int) -> tuple[_Token, int] | None:
    """Letters of one style that stand close together."""
    style = style_of(atoms[start].glyph)
    if style is None:
        return None
    end = start + 1
    while end < len(atoms) and atoms[end - 1].bare and atoms[end].gap < 0.1 and style_of(atoms[end].glyph) == style:
        end += 1
    before, after = atoms[start - 1] if start else None, atoms[end] if end < len(atoms) else None
    latex, kind = _word_latex(atoms[start:end], style, before, after)
    return _Token(latex, kind, atoms[start], atoms[end - 1]), end - start


def _word_latex(letters: list[Atom], style: str, before: Atom | None, after: Atom | None) -> tuple[str, Kind]:
    word = "".join(atom.text for atom in letters)
    if len(letters) == 1 and letters[0].glyph and unicodedata.decomposition(word[0]):
        return letter_latex(letters[0].glyph), "ordinary"
    if style == "rm" and word in symbols.FUNCTIONS:
        return f"\\{word}", "name"
    if style == "rm" and word == "mod":
        return r"\bmod", "spaced"
    apart = _is_word_space(before, letters[0].gap) or (after is not None and _is_word_space(after, after.gap))
    apart = apart or (
        len(word) > 1 and word in symbols.COMMON_WORDS and (after.gap > _THIN_SPACE if after else len(word) > 2)
    )
    applied = after is not None and (after.text in symbols.OPENING or _THIN_SPACE < after.gap < _WORD_SPACE)
    if (
        style == "rm"
        and word.isascii()
        and applied
        and (word in symbols.OTHER_FUNCTIONS or (len(word) > 1 and not apart))
    ):
        return rf"\operatorname{{{word}}}", "name"
    if letters[-1].bare and _is_prose(word, style, apart=apart):
        return word, "text"
    return word_latex(word, style), "ordinary"


def _is_word_space(neighbour: Atom | None, gap: float) -> bool:
    if neighbour is None or _kind(neighbour) == "spaced":
        return False
    padded = neighbour.text in (",", ";") or bool(neighbour.glyph and neighbour.glyph.centred)
    return gap > _WORD_SPACE + 0.15 * padded


def _is_prose(word: str, style: str, *, apart: bool) -> bool:
    if style == "textit":
        return word == "otherwise" or (
            apart and (len(word) > 3 or word in symbols.COMMON_WORDS - {"a", "as", "at", "an", "by"})
        )
    return style == "rm" and (not word.isascii() or len(word) > 3 or (apart and (len(word) > 1 or word == "a")))


def _kind(atom: Atom) -> Kind:
    if isinstance(atom.glyph, Compound):
        return "ordinary" if atom.glyph.role == "ordinary" else "spaced"
    text = unicodedata.normalize("NFD", atom.text)[:1]
    if text in symbols.RELATIONS or text in symbols.OPERATORS or text in symbols.LARGE or text in symbols.DOTS:
        return "spaced"
    return "opening" if text in symbols.OPENING else "closing" if text in symbols.CLOSING else "ordinary"


def _symbol(atoms: list[Atom], index: int) -> _Token:
    atom = atoms[index]
    glyph, kind = atom.glyph, _kind(atom)
    if glyph is None:
        return _Token("{}", kind, atom, atom)
    if isinstance(glyph, Compound):
        return _Token(glyph.latex, kind, atom, atom)
    after = atoms[index + 1] if index + 1 < len(atoms) else None
    if after and min(atom.gap, after.gap) > 0.15 and atom.bare and not is_tall(glyph):
        between = {"|": r"\mid", r"\|": r"\parallel", r"\backslash": r"\setminus", ":": ":", "-": "-"}
        spaced = between.get(symbols.LATEX.get(glyph.text, glyph.text))
        if spaced and (glyph.text not in symbols.BARS or "spaced" not in (_kind(after), _kind(atoms[index - 1]))):
            return _Token(spaced, "spaced", atom, atom)
    return _Token(letter_latex(glyph), kind, atom, atom)


def _with_phrases(tokens: list[_Token]) -> list[_Token]:
    """Runs words together into one text, which takes in the spaces at its ends."""
    kept = tokens[:1]
    for token in tokens[1:]:
        before, gap = kept[-1], token.first.gap
        space = " " if _THIN_SPACE < gap <= _QUAD else ""
        hyphen = token.first.text == "-" and gap < _THIN_SPACE and token.last.bare
        if before.kind == "text" and (token.kind == "text" or hyphen) and gap <= _QUAD:
            before.latex, before.last = before.latex + space + token.latex, token.last
            continue
        if before.kind == "text" and token.kind != "spaced":
            before.latex += space
        elif token.kind == "text" and before.kind != "spaced":
            token.latex = space + token.latex
        kept.append(token)
    return kept


def _size_delimiters(tokens: list[_Token]) -> None:
    waiting: list[tuple[_Token, Glyph]] = []
    for token in tokens:
        glyph = token.first.glyph
        if glyph is None or not is_tall(glyph):
            continue
        partner = waiting[-1][1] if waiting else None
        matches = partner is not None and abs(partner.height - glyph.height) < 0.15 * glyph.size
        if partner and matches and (token.kind == "closing" or glyph.text == partner.text in symbols.BARS):
            opening = waiting.pop()[0]
            opening.latex, token.latex = rf"\left{opening.latex}", rf"\right{token.latex}"
            opening.kind, token.kind = "opening", "closing"
        elif token.kind == "closing" or (matches and glyph.text in symbols.BARS):
            token.latex = _sized(token.latex, glyph)
        else:
            waiting.append((token, glyph))
    for token, glyph in waiting:
        token.latex = _sized(token.latex, glyph)


def _sized(latex: str, glyph: Glyph) -> str:
    return next(command for height, command in _BIG if glyph.height < height * glyph.size) + latex


def _space(before: _Token | None, token: _Token) -> str:
    gap = token.first.gap
    if before is None:
        return ""
    if gap > _QUAD and not (gap < 1.2 and "spaced" in (before.kind, token.kind)):
        return r"\qquad" if gap > 1.7 else r"\quad"
    if (
        before.kind not in ("ordinary", "closing")
        or token.kind != "ordinary"
        or token.first.text in ("", ",", ".", ":", ";")
    ):
        return ""
    if before.last.text in (",", ";"):
        return r"\ " if gap > 0.4 else ""
    loose = any(atom.glyph and atom.glyph.centred for atom in (before.last, token.first))
    # Text italics are given extra side bearings when they serve as variables.
    padded = not before.last.bare or (style_of(token.first.glyph) == "textit" and token.first.text != "d")
    return r"\," if gap > _THIN_SPACE + 0.07 * padded + 0.2 * loose else ""


def _with_scripts(token: _Token, depth: int) -> str:
    atom = token.last
    latex = text_latex(token.latex) if token.kind == "text" else token.latex
    if atom.bare:
        return latex
    if latex.endswith(r"^{\circ}") or (isinstance(atom.glyph, Compound) and atom.glyph.role != "ordinary"):
        latex = f"{{{latex}}}"
    leading = list(takewhile(lambda glyph: glyph.text in symbols.PRIMES, atom.sup))
    primes, others = sum(symbols.PRIMES[glyph.text] for glyph in leading), atom.sup[len(leading) :]
    if not others:
        return latex + "'" * primes + script("_", write(atom.sub, depth))
    return (
        latex + script("_", write(atom.sub, depth)) + script("^", join([r"\prime"] * primes + [write(others, depth)]))
    )


def script(sign: str, latex: str) -> str:
    if not latex:
        return ""
    return f"{sign}{latex}" if len(latex) == 1 and latex.isascii() else f"{sign}{{{latex}}}"
