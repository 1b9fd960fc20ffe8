"""Finds the formulas in a line of text."""

import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ocr.maths import symbols
from ocr.maths.chunks import Chunk, Habits, chunks_of, has_placeholder
from ocr.maths.items import Compound
from ocr.maths.rows import Row
from ocr.pdf.drawing.marks import UNKNOWN, Glyph

_INFIX = frozenset(symbols.RELATIONS) | frozenset(symbols.OPERATORS) | frozenset("/\\:|∣‖∥…⋯")
_HINT = re.compile("[=\u0391-\u03c9\u2126\u2200-\u22ff\u0300-\u030c]")
_NAMES = symbols.FUNCTION_NAME.pattern
_NAME_AT_START, _NAME_AT_END = re.compile(f"^(?:{_NAMES})(?![a-z])"), re.compile(f"(?<![a-z])(?:{_NAMES})$")
_ALSO_WORDS = frozenset("max min log sup inf deg dim sec rank curl grad softmax sin".split())
_HYPHENATED = re.compile(r"[A-Za-zÀ-ÿ]*-[-A-Za-zÀ-ÿ]*")
_USUAL_SPACE = 0.3
_LONGEST_BRACKET = 12
"""In chunks."""


class Reading(NamedTuple):
    formulas: list[list[Glyph]]
    words: int
    """How many words of prose lie outside the formulas."""


def find_formulas(row: Row, habits: Habits) -> Reading:
    faces = {glyph.face for glyph in row.glyphs}
    styled = any(face.maths or face.italic or (face.bold and habits.maths_fonts) for face in faces)
    if not (styled or row.scripts or _HINT.search(row.text)):
        return Reading([], _count_words(row))
    chunks = chunks_of(row, habits)
    formulas, words = [], 0
    for group in _groups(chunks, habits):
        if _is_formula(group) and (glyphs := _trimmed(group, row.scripts)):
            formulas.append(glyphs)
        else:
            words += sum(chunk.kind in ("word", "foreign") and any(map(str.isalpha, chunk.text)) for chunk in group)
    return Reading(formulas, words)


def _count_words(row: Row) -> int:
    """Roughly, for a line that has no formula."""
    return (sum(map(str.isalpha, row.text)) + 3) // 5


def _groups(chunks: list[Chunk], habits: Habits) -> list[list[Chunk]]:
    if all(chunk.kind in ("word", "foreign") for chunk in chunks):
        return [chunks]
    gaps = [b.gap for a, b in pairwise(chunks) if a.kind == b.kind == "word" and a.text[-1:].isalpha()]
    space = median(gaps) if gaps else _USUAL_SPACE
    bracketed = _bracketed(chunks)
    groups = [[chunks[0]]]
    for index in range(1, len(chunks)):
        if index in bracketed or _is_linked(chunks, index, space, habits):
            groups[-1].append(chunks[index])
        else:
            groups.append([chunks[index]])
    return groups


def _bracketed(chunks: list[Chunk]) -> set[int]:
    """The chunks that continue what a formula's bracket has opened."""
    inside: set[int] = set()
    opened: list[tuple[int, bool]] = []
    for index, chunk in enumerate(chunks):
        for place, glyph in enumerate(chunk.glyphs):
            if glyph.text in symbols.OPENING:
                before = chunks[index - 1] if index else None
                named = chunk.kind == "maths" or chunk.text[:place] in symbols.FUNCTIONS
                applied = (named and place > 0) or (before is not None and _ends_open(before))
                opened.append((index, applied or glyph.centred or (glyph.face.maths and glyph.text not in "([")))
            elif glyph.text in symbols.CLOSING and opened:
                start, mathematical = opened.pop()
                kinds = {
                    "word" if _HYPHENATED.fullmatch(other.text) else other.kind for other in chunks[start : index + 1]
                }
                if (
                    index - start < _LONGEST_BRACKET
                    and "foreign" not in kinds
                    and (mathematical or "word" not in kinds)
                ):
                    inside.update(range(start + 1, index + 1))
    return inside


def _is_infix(glyph: Glyph, gap: float) -> bool:
    """`gap` is the room on its far side: a colon that hugs a word is punctuation."""
    if isinstance(glyph, Compound):
        return glyph.role != "ordinary"
    if glyph.text == UNKNOWN:
        return glyph.face.maths
    if glyph.text in (":", "-", "–"):
        return gap > 0.12
    return (
        (glyph.text[0] in _INFIX and glyph.text != "•")
        or glyph.text in symbols.LARGE
        or (glyph.face.maths and glyph.text == "•")
    )


def _ends_open(chunk: Chunk) -> bool:
    last, alone = chunk.glyphs[-1], len(chunk.text) == 1
    if chunk.text[-1:] != last.text:
        return chunk.text[-1:] in symbols.LARGE or (alone and chunk.text in _INFIX and chunk.text not in symbols.BARS)
    if not alone and last.text in "|∣‖∥/":
        return False
    return _is_infix(last, chunk.gap if alone else 0)


def _starts_open(chunk: Chunk) -> bool:
    first = chunk.glyphs[0]
    if isinstance(first, Compound):
        return first.role == "relation"
    if len(chunk.text) > 1 and first.text not in symbols.RELATIONS and not chunk.text.startswith(":="):
        return False
    return _is_infix(first, chunk.gap) and first.text not in symbols.LARGE


def _is_linked(chunks: list[Chunk], index: int, space: float, habits: Habits) -> bool:
    a, b = chunks[index - 1], chunks[index]
    if "foreign" in (a.kind, b.kind):
        return False
    tight = b.gap < min(max(0.75 * space, 0.18), 0.24)
    if "word" in (a.kind, b.kind):
        return _takes_word(chunks, index, tight=b.gap < min(0.75 * space, 0.2)) or _is_between_quads(
            chunks, index, space
        )
    if index == 1 and a.text in ("•", "∙", "∗", "−", "–", "-", "◦", "∘", "▷") and b.gap > 0.3:
        return False
    if _ends_open(a) or _starts_open(b) or b.text.startswith("(mod") or a.text.endswith("mod"):
        return True
    end = a.glyphs[-1]
    if _is_applied(a, b) or (a.kind == b.kind == "maths" and b.gap > max(0.9, 3 * space)):
        return True
    if a.text in (".", "..") or b.text[:1] in (".", ","):
        return True
    if end.text in (",", ";"):
        listed = (
            "maths" in (a.kind, b.kind)
            and not habits.maths_commas
            and (b.gap > 1.2 * space or (b.kind == "maths" and _has_relation(chunks[index : index + 2])))
        )
        return end.face.maths or tight or listed
    if end.text in (".", ":"):
        return tight or (
            end.text == ":"
            and b.gap < 0.4
            and a.kind == b.kind == "maths"
            and "→" in "".join(c.text for c in chunks[index : index + 4])
        )
    return tight or a.kind == b.kind == "maths" or (a.kind == "name" and a.scripted)


def _has_relation(chunks: list[Chunk]) -> bool:
    return any(character in symbols.RELATIONS for chunk in chunks for character in chunk.text)


def _takes_word(chunks: list[Chunk], index: int, *, tight: bool) -> bool:
    """A word is an operand when an operator stands evenly between it and something else."""
    a, b = chunks[index - 1], chunks[index]
    word, other = (a, b) if a.kind == "word" else (b, a)
    common = word.text.lower().strip(".,") in symbols.COMMON_WORDS
    if other.kind == "word" or common or a.text[-1:] in (".", ":"):
        return False
    if other is b and _starts_open(b) and index + 1 < len(chunks) and a.text[-1:] != ",":
        padded = a.scripted or "(" in a.text[1:] or chunks[index + 1].glyphs[0].centred
        return len(b.text) <= 2 and abs(chunks[index + 1].gap - b.gap) < 0.04 + 0.1 * padded and b.text not in "-–"
    if other is a and _ends_open(a) and index > 1 and a.text not in symbols.DOTS and a.text not in symbols.BARS:
        return len(a.text) <= 2 and abs(a.gap - b.gap) < 0.13 and a.text not in "-–"
    return tight and other.kind == "maths" and not other.glyphs[0].face.mono


def _is_formula(group: list[Chunk]) -> bool:
    kinds = {chunk.kind for chunk in group}
    if "maths" in kinds:
        return True
    if kinds <= {"word", "foreign"}:
        return False
    if has_placeholder([glyph for chunk in group for glyph in chunk.glyphs]):
        return True
    text = "".join(chunk.text for chunk in group)
    related = any(character in symbols.RELATIONS for character in text[1:-1])
    operated = any(character in symbols.OPERATORS for character in text[1:-1])
    if "letter" in kinds:
        return related or operated or "name" in kinds
    if "word" in kinds:
        return False
    chained = "=" in text and sum(character in symbols.RELATIONS for character in text) > 1 and "," not in text
    scripted = any(chunk.scripted for chunk in group)
    interval = re.fullmatch(r"[(\[{].*[)\]}][.,]?", text) and any(
        glyph.face.maths and glyph.text in ",{" for chunk in group for glyph in chunk.glyphs
    )
    return bool(interval) or (
        related
        and any(map(str.isdigit, text))
        and ((operated and "±" not in text) or scripted or "name" in kinds or chained)
    )


def _trimmed(group: list[Chunk], scripts: set[Glyph]) -> list[Glyph]:
    """Without the sentence's own punctuation and brackets."""
    glyphs = [glyph for chunk in group for glyph in chunk.glyphs]
    depth = sum((glyph.text in symbols.OPENING) - (glyph.text in symbols.CLOSING) for glyph in glyphs)
    while glyphs and glyphs[-1] not in scripts:
        last = glyphs[-1]
        ellipsis = [glyph.text for glyph in glyphs[-4:]].count(".") == 3 and last.text == "."
        if depth < 0 and last.text in ")]" and not last.centred:
            depth += 1
        elif last.text not in ".,;:" or ellipsis:
            break
        glyphs.pop()
    while glyphs and depth > 0 and glyphs[0].text in "([" and not glyphs[0].centred:
        depth -= 1
        del glyphs[0]
    return glyphs


def _is_applied(a: Chunk, b: Chunk) -> bool:
    """Whether one is a function's name, and stands near enough to the other."""
    names = _NAME_AT_END.findall(a.text) + (_NAME_AT_START.findall(b.text) if a.text[-1:] not in ".,;:" else [])
    return any(b.gap < (0.235 if name in _ALSO_WORDS and b.text[:1] != "(" else 0.4) for name in names)


def _is_between_quads(chunks: list[Chunk], index: int, space: float) -> bool:
    """One word, such as "and", set well apart between two formulas."""
    middle = index if chunks[index].kind == "word" else index - 1
    if not 0 < middle < len(chunks) - 1:
        return False
    before, word, after = chunks[middle - 1 : middle + 2]
    return before.kind != "word" and after.kind == "maths" and min(word.gap, after.gap) > max(0.8, 1.6 * space)
