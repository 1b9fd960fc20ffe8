"""Finds footnotes: the small print that ends a column, from its first mark or from a rule over it."""

import re
from collections.abc import Sequence

from ocr.geometry import Box
from ocr.layout.markers import FOOTNOTE_SIGN
from ocr.layout.paragraphs import Paragraph

_NOTE_NUMBER = re.compile(r"\(?\d{1,3}[.)]?(?:\s|[A-Z])")
_MOST_NOTES = 40


def mark_footnotes(paragraphs: Sequence[Paragraph], body: float, rules: Sequence[Box]) -> None:
    text_end = None
    for index, paragraph in enumerate(paragraphs):
        if paragraph.size >= 0.96 * body and not _is_starred_scan(paragraph):
            text_end = index
        last = paragraph.rows[-1]
        if index + 1 < len(paragraphs) and paragraphs[index + 1].rows[0].middle > last.middle:
            continue
        if text_end is not None and index - text_end <= _MOST_NOTES:
            _mark(paragraphs[text_end], paragraphs[text_end + 1 : index + 1], rules)
        text_end = None


def _is_starred_scan(paragraph: Paragraph) -> bool:
    """The size of a short scanned line is too rough to tell small print by."""
    first = paragraph.rows[0]
    return first.scanned and len(paragraph.rows) == 1 and bool(FOOTNOTE_SIGN.match(first.text))


def _mark(text: Paragraph, tail: Sequence[Paragraph], rules: Sequence[Box]) -> None:
    start = next((index for index, note in enumerate(tail) if _opens_notes(note, rules)), None)
    # A rule under a heading opens its section, and so do the raised numbers of a list of references.
    if start is not None and text.kind != "heading":
        for note in tail[start:]:
            if note.kind not in ("formula", "caption"):
                note.kind = "footnote"


def _opens_notes(paragraph: Paragraph, rules: Sequence[Box]) -> bool:
    first = paragraph.rows[0]
    if first.words[0].raised or FOOTNOTE_SIGN.match(first.text):
        return True
    return paragraph.kind != "code" and any(
        0 < first.middle - rule.top < 2 * first.size
        and abs(rule.left - first.box.left) < 3 * first.size
        and rule.width > 3 * first.size
        and (rule.width < 0.6 * paragraph.column.width or _NOTE_NUMBER.match(first.text))
        for rule in rules
    )
