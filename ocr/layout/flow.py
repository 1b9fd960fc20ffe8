"""Joins what the page parted: a paragraph that goes on in the next column, a title, and code with blank lines."""

from collections.abc import Sequence

from ocr.blocks import Block
from ocr.layout.markers import SECTION_NUMBER, ends_sentence
from ocr.layout.paragraphs import Paragraph
from ocr.layout.rows import USUAL_SIZE

Item = Paragraph | Block

_MOST_INTERRUPTIONS = 8


def flowing(items: Sequence[Item]) -> list[Item]:
    """Footnotes come last, so that they interrupt nothing."""
    flow: list[Item] = []
    notes: list[Item] = []
    for item in items:
        if item.kind == "footnote":
            notes.append(item)
        elif isinstance(item, Paragraph) and (start := _start_of(item, flow)):
            start.rows += item.rows
            start.column, start.ends_full = item.column, item.ends_full
        else:
            flow.append(item)
    return flow + notes


def _start_of(paragraph: Paragraph, flow: Sequence[Item]) -> Paragraph | None:
    if paragraph.kind in ("code", "heading"):
        before = flow[-1] if flow else None
        same = _is_same_listing if paragraph.kind == "code" else _is_same_title
        return before if isinstance(before, Paragraph) and same(before, paragraph) else None
    if paragraph.kind != "paragraph":
        return None
    for skipped, before in enumerate(flow[: -_MOST_INTERRUPTIONS - 1 : -1]):
        if isinstance(before, Paragraph) and not _is_aside(before, paragraph):
            return before if _goes_on(before, paragraph, interrupted=skipped > 0) else None
    return None


def _is_aside(before: Paragraph, paragraph: Paragraph) -> bool:
    smaller = before.size < paragraph.size and not before.rows[-1].sized_like(paragraph.rows[0])
    return before.kind == "caption" or (smaller and before.kind in ("paragraph", "list"))


def _is_same_listing(before: Paragraph, paragraph: Paragraph) -> bool:
    over, row = before.rows[-1], paragraph.rows[0]
    return before.kind == "code" and 0 < row.middle - over.middle < 4 * row.size and row.sized_like(over)


def _is_same_title(before: Paragraph, paragraph: Paragraph) -> bool:
    """The centred lines of a title may be set far apart."""
    over, row = before.rows[-1], paragraph.rows[0]
    alike = before.kind == "heading" and abs(over.size - row.size) < 0.1 and row.size > 1.3 * USUAL_SIZE
    centred = abs(over.box.centre_x - row.box.centre_x) < row.size / 2
    near = 0 < row.middle - over.middle < 2.4 * row.size
    return alike and centred and near and over.box.width > 10 * row.size and not SECTION_NUMBER.match(row.text)


def _goes_on(before: Paragraph, paragraph: Paragraph, *, interrupted: bool) -> bool:
    over, row = before.rows[-1], paragraph.rows[0]
    if before.kind not in ("paragraph", "list") or not before.ends_full or not row.sized_like(over):
        return False
    if ends_sentence(over.text) or over.bold != row.bold or over.box.width < 8 * over.size:
        return False
    if row.text[0].islower():
        return interrupted or before.column != paragraph.column
    indented = len(paragraph.rows) > 1 and row.box.left > paragraph.rows[1].box.left + row.size / 2
    alike = abs(before.column.width - paragraph.column.width) < 0.2 * before.column.width
    return row.middle < over.middle and len(before.rows) > 1 and alike and not indented
