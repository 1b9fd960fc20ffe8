"""Gives a large initial back to the word that it begins."""

from collections.abc import Sequence
from dataclasses import replace

from ocr.geometry import Box
from ocr.layout.rows import Row, row_of

_MOST_INITIALS = 30


def with_initials_joined(rows: Sequence[Row], body: float) -> list[Row]:
    initials = [row for row in rows if row.size > 1.8 * body and _is_initial(row.text)]
    result = list(rows)
    for initial in initials[:_MOST_INITIALS]:
        beside = sorted((row for row in result if _is_beside(row, initial)), key=lambda row: row.middle)
        if len(beside) < 2 or not beside[0].text[0].isalpha():
            continue
        result = [row for row in result if row is not initial and row is not beside[0]]
        result.append(_with_initial(beside[0], initial))
        for row in beside[1:]:
            row.box = row.box._replace(left=initial.box.left)
    return result


def _is_initial(text: str) -> bool:
    return len(text.lstrip("“‘\"'«")) == 1 and text[-1].isupper()


def _is_beside(row: Row, initial: Row) -> bool:
    near = -row.size < row.box.left - initial.box.right < 1.5 * row.size
    return near and row.size * 1.6 < initial.size and initial.box.top < row.middle < initial.box.bottom


def _with_initial(row: Row, initial: Row) -> Row:
    first, *rest = row.words
    box = Box(initial.box.left, row.box.top, row.box.right, row.box.bottom)
    # "A" and "I" are also words, and then a space follows them.
    is_word = initial.text in ("A", "I") and first.box.left - initial.box.right > 0.8 * row.size
    letter = replace(first, text=initial.text, box=box._replace(right=first.box.left))
    return row_of(replace(row.lines[0], words=(letter, replace(first, joined=not is_word), *rest), box=box))
