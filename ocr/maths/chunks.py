"""Judges each unspaced stretch of a line: a word, a number, an operator, or surely mathematics."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from ocr.maths import symbols
from ocr.maths.items import Compound
from ocr.maths.rows import Row
from ocr.pdf.drawing.marks import UNKNOWN, Glyph

Kind = Literal["maths", "letter", "name", "sign", "word", "foreign"]
"""A `letter` is a variable if the company that it keeps says so; `sign` covers numbers; `foreign` never is maths."""

_SPACE = 0.125
"""In ems: wider than kerning, narrower than a thin space."""
_NAMES = symbols.FUNCTIONS | symbols.OTHER_FUNCTIONS
_FOREIGN = re.compile('[\u0400-\u1cff\u2e80-\ud7ff\uf900-\uffef“”„«»‘—"?]')
_UNIT = re.compile(r"[\d.,(]*[μµ](?:m|s|g|l|L|M|A|V|W|F|H|J|T|Pa|mol|Sv)\b|[\d.]+[kM]?[Ω\u2126]")
_LOGO = "TEX"
"""The names of TeX and its kin are set with raised and lowered letters."""
_ONE_LETTER_WORDS = "aAIeyouàèé"


class Habits(NamedTuple):
    """How the page sets its mathematics."""

    maths_fonts: bool
    maths_letters: bool
    """Variables have a font of their own, so an italic letter in the text font is prose."""
    maths_commas: bool

    @classmethod
    def of(cls, glyphs: list[Glyph]) -> "Habits":
        maths = [glyph for glyph in glyphs if glyph.face.maths]
        letters = any(g.face.italic and g.text.isascii() and g.text.isalpha() for g in maths)
        return cls(bool(maths), letters, any(glyph.text == "," for glyph in maths))


@dataclass(slots=True)
class Chunk:
    glyphs: list[Glyph]
    text: str
    """Of the glyphs on the baseline."""
    gap: float
    """The room before it, in ems."""
    kind: Kind = "word"
    scripted: bool = False


def chunks_of(row: Row, habits: Habits) -> list[Chunk]:
    em, scripts = row.base.size, row.scripts
    groups: list[tuple[float, list[Glyph]]] = []
    right = -1e9
    for glyph in row.glyphs:
        slanted = groups and not (glyph.text.isalpha() and glyph not in scripts)
        gap = (glyph.left - (max(right, groups[-1][1][-1].ink_right) if slanted else right)) / em
        if gap > _SPACE and not (glyph in scripts and gap < 0.6 and (gap < 0.24 or groups[-1][1][-1] in scripts)):
            groups.append((gap, []))
        groups[-1][1].append(glyph)
        right = max(right, glyph.right)
    chunks = [chunk for gap, glyphs in groups for chunk in _judged(glyphs, gap, scripts, habits)]
    _find_lone_variables(chunks, habits)
    return chunks


def _judged(glyphs: list[Glyph], gap: float, scripts: set[Glyph], habits: Habits) -> list[Chunk]:
    text = "".join([glyph.text for glyph in glyphs])
    if _LOGO in text:
        return [Chunk(glyphs, text, gap, "foreign")]
    face = glyphs[0].face
    plain = len(text) > 3 and text.isascii() and text[:-1].isalpha() and text[-1] not in "(=+"
    if plain and not face.maths and face == glyphs[-1].face and glyphs[-1] not in scripts and text not in _NAMES:
        return [Chunk(glyphs, text, gap)]
    chunks: list[Chunk] = []
    for foreign, part in _parts(glyphs, scripts):
        level = "".join(glyph.text for glyph in part if glyph not in scripts)
        kind = "foreign" if foreign else _kind(part, level, scripts, habits)
        chunks.append(Chunk(part, level, 0 if chunks else gap, kind, any(glyph in scripts for glyph in part)))
    return chunks


def _parts(glyphs: list[Glyph], scripts: set[Glyph]) -> list[tuple[bool, list[Glyph]]]:
    """Parts prose from the formula that it touches, as in "n-dimensional" and "i-th"."""
    text = "".join(_code(glyph, scripts) for glyph in glyphs)
    foreign = [code == "!" for code in text]
    for match in re.finditer(r"(?:[Aa]a+-|-a{2,}|-A?a+\b|-$|’a|(?<=[vx])(?:aa?)[.,]?$)[-aA.,]*", text):
        letters = "".join(glyph.text for glyph in glyphs[match.start() : match.end()]).rstrip(".,")
        if "-" in match[0] or "’" in match[0] or letters in ("th", "s", "st", "nd", "rd"):
            start = match.start()
            while start and text[start] == "a" and text[start - 1] == "A":
                start -= 1
            foreign[start : match.end()] = [True] * (match.end() - start)
    return [
        (key, [glyph for _, glyph in part])
        for key, part in groupby(zip(foreign, glyphs, strict=True), lambda pair: pair[0])
    ]


def _code(glyph: Glyph, scripts: set[Glyph]) -> str:
    text, face = glyph.text, glyph.face
    if glyph in scripts or face.maths:
        return "x"
    if _FOREIGN.match(text) or (face.mono and text.isascii() and not text.isalpha()):
        return "!"
    if text.isalpha():
        return "v" if face.italic else "A" if text.isupper() else "a"
    return "-" if text in "-–" else text if text in "’.," else "0"


def is_strong(glyph: Glyph) -> bool:
    """Whether the glyph occurs only in formulas."""
    face, first = glyph.face, glyph.text[0]
    if isinstance(glyph, Compound) or (glyph.centred and (face.maths or first in symbols.LARGE)):
        return True
    if not face.maths:
        return first in "∂∇∀∃" or (len(glyph.text) == 2 and glyph.text[1] in symbols.ACCENTS and first.isascii())
    styled = face.italic or face.bold or face.alphabet
    marked = unicodedata.normalize("NFD", glyph.text)[-1] in symbols.ACCENTS
    return (
        first in symbols.GREEK
        or first in symbols.LETTERLIKE
        or marked
        or bool((styled and first.isalpha()) or face.alphabet)
    )


def has_placeholder(glyphs: list[Glyph]) -> bool:
    """A dot that stands for any argument, as in "f(·)" or a norm."""
    return any(b.text in "·⋅" and b.face.maths and a.text in "([⟨|‖∥" for a, b in pairwise(glyphs))


def _kind(glyphs: list[Glyph], text: str, scripts: set[Glyph], habits: Habits) -> Kind:
    level = [glyph for glyph in glyphs if glyph not in scripts]
    small = [glyph for glyph in glyphs if glyph in scripts]
    if not level:
        return "foreign" if not any(map(is_strong, small)) else "sign"
    if _UNIT.match(text) and not level[-1].face.italic:
        return "word"
    if any(map(is_strong, level)) or (("·" in text or "⋅" in text) and has_placeholder(level)):
        return "maths"
    runs = [
        list(run) for key, run in groupby(glyphs, lambda g: g not in scripts and g.text.isalpha() and g.face) if key
    ]
    words = [run for run in runs if not _may_be_variables(run, habits) and _text(run) not in _NAMES]
    variables = [run for run in runs if run not in words and _text(run) not in _NAMES and not _is_initial(run)]
    if small and _has_mathematical_scripts(text, level, small, bool(variables) and not words):
        return "maths"
    if small and habits.maths_fonts and _is_chemical(glyphs, scripts):
        return "maths"
    if variables and not words and any(_text(run) in _NAMES for run in runs):
        return "maths"
    if variables and (not words or "(" in text[1:] or "=" in text) and UNKNOWN not in text:
        applied = re.search(r"\w\(.*\w|\w[=<>≤≥∈+−×]\w", text) and len(runs) + any(map(str.isdigit, text)) > 1
        styled = all(len(run) == 1 or habits.maths_fonts for run in variables)
        return "maths" if applied and styled else "letter" if not words else "word"
    if words:
        return "word"
    return "name" if any(_text(run) in _NAMES for run in runs) else "sign"


def _text(glyphs: list[Glyph]) -> str:
    return "".join(glyph.text for glyph in glyphs)


def _is_initial(run: list[Glyph]) -> bool:
    """One upright letter, which says nothing either way."""
    return not (run[0].face.italic or run[0].face.bold or run[0].text in symbols.GREEK)


def _may_be_variables(run: list[Glyph], habits: Habits) -> bool:
    face, text = run[0].face, _text(run)
    if face.mono:
        return False
    if len(text) == 1:
        return text in symbols.GREEK or (text.isascii() and not (face.italic and habits.maths_letters))
    short = len(text) <= 3 and text.isascii() and (len(text) == 2 or text.lower() not in symbols.COMMON_WORDS)
    return short and (
        (face.italic and not habits.maths_letters) or (face.bold and habits.maths_fonts and len(text) == 2)
    )


def _has_mathematical_scripts(text: str, level: list[Glyph], small: list[Glyph], on_variable: bool) -> bool:
    """Footnote marks, ordinals, units and chemical formulas have scripts too."""
    marks, core = _text(small), text.strip("()[].,;:")
    lowered = any(glyph.y > level[0].y for glyph in small)
    if on_variable:
        return lowered or len(core) <= 2 or not core.isalpha()
    lettered = any(
        is_strong(glyph) or (glyph.text.isalpha() and glyph.face.italic and not level[0].face.italic) for glyph in small
    )
    if core.isdigit():
        return lettered or ((core[-2:] == "10" or core == "2") and marks.lstrip("−-–").isdigit())
    if core in _NAMES and len(core) > 2:
        return lowered or lettered
    if re.search(r"[×·]10$", core):
        return True
    return lettered and (
        lowered or (len(core) <= 2 and core.isalpha()) or (text[-1] in symbols.CLOSING and len(core) < 6)
    )


def _find_lone_variables(chunks: list[Chunk], habits: Habits) -> None:
    """On a page with maths fonts, one letter that stands out from the words beside it is a formula."""
    for index, chunk in enumerate(chunks):
        if chunk.kind == "sign" and chunk.text.isalpha() and not chunk.scripted:
            starts_clause = not index or chunks[index - 1].text[-1:] in ",.;"
            if starts_clause and [other.kind for other in chunks[index + 1 : index + 2]] == ["word"]:
                chunk.kind = "word"
        elif chunk.kind == "letter" and habits.maths_fonts:
            around = chunks[max(index - 2, 0) : index + 3]
            chunk.kind = "maths" if _stands_out(chunk, around, first=not index) else "letter"


def _stands_out(chunk: Chunk, around: list[Chunk], *, first: bool) -> bool:
    letter, *more = (glyph for glyph in chunk.glyphs if glyph.text.isalpha())
    face, words = letter.face, [other.glyphs[0] for other in around if other.kind == "word"]
    if more or (re.fullmatch(r"\(?\w[.)]", chunk.text) and (first or face.bold or "(" in chunk.text)):
        return False
    if letter.text in symbols.GREEK:
        return not any("\u0370" <= word.text < "\u0400" or "\u1f00" <= word.text < "\u2000" for word in words)
    if not words:
        return face.italic and len(around) > 1
    blends = any((word.face.italic, word.face.bold) == (face.italic, face.bold) for word in words)
    return not blends or (face.italic and letter.text not in _ONE_LETTER_WORDS)


def _is_chemical(glyphs: list[Glyph], scripts: set[Glyph]) -> bool:
    y = next(glyph.y for glyph in glyphs if glyph not in scripts)
    text = "".join("_" if glyph in scripts and glyph.y > y else glyph.text for glyph in glyphs)
    return bool(re.fullmatch(r"\(?\d*(?:[A-Z][a-z]?|[()_])*_(?:[A-Z][a-z]?|[()_+−])*[.,;:]?", text))
