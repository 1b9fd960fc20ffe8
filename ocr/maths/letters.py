"""LaTeX for single characters and for words, in their alphabets and with their accents."""

import unicodedata
from itertools import pairwise

from ocr.maths import symbols
from ocr.maths.items import SCRIPT_SIZE, Compound
from ocr.pdf.drawing.marks import UNKNOWN, Glyph

_STRUCK_OUT = "\u0338"
_BOLD = "bold "
_STYLES = {"rm": "mathrm", "bf": "mathbf", "tt": "mathtt"}


def style_of(glyph: Glyph | None) -> str | None:
    """The style of a letter that may be part of a word; None for any other glyph."""
    if glyph is None or not glyph.text.isalpha() or glyph.text in symbols.LATEX or isinstance(glyph, Compound):
        return None
    style = _style(glyph)
    is_variable = style == "" or (not glyph.text.isascii() and (glyph.face.maths or style != "rm"))
    return None if is_variable or glyph.text in symbols.COMBINING else style


def _style(glyph: Glyph) -> str:
    face = glyph.face
    if face.alphabet and not (face.alphabet == "sf" and (face.italic or face.bold)):
        return _BOLD + face.alphabet if face.bold else face.alphabet
    if face.bold:
        return _BOLD if face.italic else "bf"
    return "tt" if face.mono else "rm" if not face.italic else "" if face.maths else "textit"


def word_latex(word: str, style: str) -> str:
    if style in ("", "textit"):
        return word
    if style.startswith(_BOLD):
        return rf"\boldsymbol{{{word_latex(word, style.removeprefix(_BOLD))}}}"
    return rf"\{_STYLES.get(style) or f'math{style}'}{{{word}}}" if word.isascii() else text_latex(word)


def text_latex(text: str) -> str:
    return rf"\text{{{text}}}"


def letter_latex(glyph: Glyph) -> str:
    if glyph.text in symbols.LATEX:
        return _character(glyph.text, glyph)
    latex: list[str] = []
    for character in unicodedata.normalize("NFD", glyph.text):
        if latex and character in symbols.ACCENTS:
            dotted = {r"\imath": "i", r"\jmath": "j"}.get(latex[-1], latex[-1])
            latex[-1] = f"{symbols.ACCENTS[character]}{{{dotted}}}"
        elif latex and character == _STRUCK_OUT:
            latex[-1] = rf"\not{latex[-1]}" if latex[-1][0] == "\\" else rf"\not {latex[-1]}"
        else:
            latex.append(_character(character, glyph))
    return " ".join(latex)


def _character(character: str, glyph: Glyph) -> str:
    face = glyph.face
    if character in symbols.COMBINING and character not in symbols.LATEX:
        return f"{symbols.ACCENTS.get(symbols.COMBINING[character], UNKNOWN)}{{}}"
    if latex := symbols.LATEX.get(character):
        bold = face.bold and (character in symbols.GREEK or character in symbols.LETTERLIKE)
        return rf"\boldsymbol{{{latex}}}" if bold else latex
    if character in symbols.PRIMES:
        return r"\prime" * symbols.PRIMES[character]
    if character.isdigit() and character.isascii():
        return word_latex(character, "bb" if face.alphabet == "bb" else "bf" if face.bold else "")
    if character.isascii():
        return word_latex(character, _style(glyph)) if character.isalpha() else character
    is_fragment = "\u239b" <= character <= "\u23b7" or character in "⏐╭╮╰╯⇥⏞⏟" or unicodedata.combining(character)
    return UNKNOWN if is_fragment or character == UNKNOWN else text_latex(character)


def ignore_sans_text(glyphs: list[Glyph]) -> None:
    """Where the text itself is sans-serif, such a letter in a formula is nothing special."""
    sans = [glyph for glyph in glyphs if glyph.face.alphabet == "sf" and not glyph.face.maths]
    if 2 * len(sans) > sum(not glyph.face.maths for glyph in glyphs):
        plain = {face: face._replace(alphabet="") for face in {glyph.face for glyph in sans}}
        for glyph in sans:
            glyph.face = plain[glyph.face]


def shrink_boxed_scripts(glyphs: list[Glyph]) -> None:
    """A subscript typed in an `\\mbox` keeps the size of the text; here it gets that of any other."""
    y = None
    for before, glyph in pairwise(glyphs):
        if glyph.y != before.y:
            lowered = before.face.italic and 0.13 < (glyph.y - before.y) / glyph.size < 0.3
            worded = (
                lowered
                and before.text.isalpha()
                and glyph.text.isalpha()
                and not (glyph.face.maths or glyph.face.italic)
            )
            touches = worded and before.size == glyph.size and abs(glyph.left - before.right) < 0.05 * glyph.size
            y = glyph.y if touches else None
        if y is not None:
            glyph.size *= SCRIPT_SIZE
