"""Decides what each paragraph is: a heading, a list item, code, a caption, a footnote or prose."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile

from ocr.blocks import BlockKind
from ocr.geometry import Box
from ocr.layout import markers
from ocr.layout.footnotes import mark_footnotes
from ocr.layout.paragraphs import Paragraph, is_contents_entry
from ocr.layout.ranks import first_rank
from ocr.layout.rows import USUAL_SIZE

_LONGEST_HEADING = 200
_WORD = re.compile(r"[^\W\d_]{2}")
_FORMULA = re.compile(r"\$[^$]*\$")
_ADDRESS = re.compile(r"\S*(?:@|://|www\.)\S*")
_WORD_OR_INITIAL = re.compile(r"[^\W\d_]+")
_WORKPLACE = re.compile(r"Universi|Institut|Depart[ae]?ment|Dept\b|Laborato|College|School of|Facult|Cent(?:er|re)\b|@")
_DATE = re.compile(r"(?:\d\d?\.? \w+|\w+\.? \d\d?,) \d{4}")
_CODE_SIGNS = frozenset("{}[]()<>=_;\\/#$*|")


def assign_roles(paragraphs: Sequence[Paragraph], body: float, rules: Sequence[Box]) -> None:
    """For the paragraphs of one page, in reading order."""
    typewritten = _is_typewritten(paragraphs)
    contents = sum(is_contents_entry(paragraph.rows[-1]) for paragraph in paragraphs) > 1
    for paragraph in paragraphs:
        paragraph.kind = _kind(paragraph, body, typewritten, contents)
        if paragraph.kind == "heading":
            paragraph.level = first_rank(paragraph.text, paragraph.size / body)
    _mark_slide_title(paragraphs, body)
    _unmark_title_block(paragraphs)
    _mark_outlines(paragraphs)
    _mark_plain_headings(paragraphs)
    mark_footnotes(paragraphs, body, rules)
    _nest_lists(paragraphs)


def _kind(paragraph: Paragraph, body: float, typewritten: bool, contents: bool) -> BlockKind:
    rows, text = paragraph.rows, paragraph.text
    if rows[0].display or all(word.kind == "unread" for row in rows for word in row.words):
        return "formula" if len(rows) == len(rows[0].words) == 1 else "paragraph"
    if all(row.mono for row in rows) and not typewritten and paragraph.size < 1.15 * body:
        return "paragraph" if _ADDRESS.fullmatch(text) else "code"
    if is_contents_entry(rows[-1]) and (contents or markers.LEADERS.search(text)):
        return "list"
    if markers.CAPTION.match(text):
        return "caption"
    if (bullet := markers.BULLET.match(text)) and bullet.end() < len(text):
        return "list"
    if _is_heading(paragraph, body):
        return "heading"
    return "list" if (counter := markers.COUNTER.match(text)) and counter.end() < len(text) else "paragraph"


def _is_typewritten(paragraphs: Sequence[Paragraph]) -> bool:
    """Whether a typewriter face is the page's face for prose."""
    rows = [row for paragraph in paragraphs for row in paragraph.rows]
    typed = "".join(row.text for row in rows if row.mono)
    mostly = len(typed) > 0.85 * sum(len(row.text) for row in rows)
    return mostly and sum(map(_CODE_SIGNS.__contains__, typed)) < 0.015 * len(typed)


def _is_heading(paragraph: Paragraph, body: float) -> bool:
    rows, text = paragraph.rows, _FORMULA.sub("", paragraph.text).strip()
    scale = paragraph.size / body / (1.18 if rows[0].scanned else 1)
    if len(text) > _LONGEST_HEADING or len(rows) > (5 if scale > 1.4 else 3) or not _WORD.search(text):
        return False
    if text.endswith((",", ";", "，", "。", "；")) or "@" in text or (text[0].islower() and scale < 1.3):
        return False
    numbered = markers.SECTION_NUMBER.match(text)
    stopped = text.endswith(".") and not text.isupper()
    if scale > 1.12 and paragraph.size > 1.05 * USUAL_SIZE:
        return (not stopped or scale > 1.5 or bool(numbered)) and not _is_byline(paragraph, scale)
    if all(row.bold for row in rows) and scale > 0.85:
        return not stopped or (bool(numbered) and len(text) < 60)
    if len(rows) > 2 or len(text) > 80 or stopped or text.endswith(":") or paragraph.size < 0.75 * body:
        return False
    if text.isupper() and sum(map(str.isalpha, text)) > max(5, 0.6 * len(text)):
        return bool(numbered) or not (paragraph.ends_full or text.startswith(("[", "(")))
    title = [word for word in rows[0].words[1:] if word.kind == "text"]
    slanted = bool(title) and all(word.italic for word in title)
    return bool(numbered and text[numbered.end() :][:1].isupper() and (slanted or "." in numbered["number"]))


def _is_byline(paragraph: Paragraph, scale: float) -> bool:
    """Authors and their places are often set larger than the text, but not in bold."""
    rows = paragraph.rows
    marks = sum(word.raised for row in rows for word in row.words)
    commas = paragraph.text.count(",")
    if scale < 1.8 and marks and marks + commas > 2:
        return True
    if scale > 1.35 or markers.SECTION_NUMBER.match(rows[0].text):
        return False
    centred = abs(rows[0].box.centre_x - paragraph.column.centre_x) < 3 * rows[0].size
    centred &= rows[0].box.left > paragraph.column.left + 2 * rows[0].size
    plain = not rows[0].bold and not rows[0].scanned and not paragraph.text.isupper()
    return marks > 1 or (commas > 2 and plain) or (plain and centred and len(paragraph.text.split()) > 1)


def _mark_slide_title(paragraphs: Sequence[Paragraph], body: float) -> None:
    """A page's first line needs little to be its title, if nothing else is larger."""
    if len(paragraphs) < 2 or (first := paragraphs[0]).kind != "paragraph" or first.rows[0].scanned:
        return
    largest = first.size >= max(1.07 * body, 1.05 * USUAL_SIZE, *(paragraph.size for paragraph in paragraphs))
    if largest and len(first.rows) == 1 and first.text[0].isupper() and first.text[-1].isalnum():
        first.kind, first.level = "heading", first_rank(first.text, first.size / body)


def _unmark_title_block(paragraphs: Sequence[Paragraph]) -> None:
    """Between a title and the first prose, large lines that head nothing are subtitles, authors and dates."""
    block = list(takewhile(lambda paragraph: len(paragraph.text) < _LONGEST_HEADING, paragraphs))
    title = max(block, key=lambda paragraph: paragraph.size, default=None)
    if not title or title.kind != "heading":
        return
    centre = title.rows[0].box.centre_x
    for paragraph, after in pairwise([*block[block.index(title) + 1 :], *paragraphs[len(block) : len(block) + 1]]):
        centred = all(abs(each.rows[0].box.centre_x - centre) < each.size for each in (paragraph, after))
        centred &= paragraph.rows[0].box.left > paragraph.column.left + paragraph.size
        lesser = paragraph.size < 0.9 * title.size and not markers.SECTION_NUMBER.match(paragraph.text)
        heads_nothing = centred and lesser and len(after.text) < 80 and after.kind != "formula"
        if paragraph.kind == "heading" and paragraph.size < title.size and (heads_nothing or _signs(paragraph, after)):
            paragraph.kind, paragraph.level = "paragraph", 0


def _signs(paragraph: Paragraph, after: Paragraph) -> bool:
    """Whether it is a date, or names with a note's mark, a place of work or a date after them."""
    words = _WORD_OR_INITIAL.findall(_FORMULA.sub("", paragraph.text))
    names = sum(word[0].isupper() for word in words) >= max(2, 0.7 * len(words)) and paragraph.text[0].isalpha()
    marked = any(word.raised or word.text in "*∗†‡" for row in paragraph.rows for word in row.words)
    placed = len(after.text) < 2 * _LONGEST_HEADING and _WORKPLACE.search(after.text) and not after.text.endswith(".")
    return bool(_DATE.fullmatch(paragraph.text) or (names and (marked or placed or _DATE.fullmatch(after.text))))


def _mark_plain_headings(paragraphs: Sequence[Paragraph]) -> None:
    """Where weight and colour are unknown: a few capitalised words, with space over them and prose close under."""
    for before, paragraph, after in zip(paragraphs, paragraphs[1:], paragraphs[2:], strict=False):
        row, text = paragraph.rows[0], paragraph.text
        if paragraph.kind != "paragraph" or len(paragraph.rows) > 1 or paragraph.ends_full or not _is_title(text):
            continue
        over, under = row.middle - before.rows[-1].middle, after.rows[0].middle - row.middle
        opens = after.kind in ("paragraph", "list") and len(after.text) > 60 and not after.text[0].islower()
        spaced = 0 < under < over - 0.3 * row.size and row.size > 0.95 * after.size
        if opens and spaced and before.kind != "heading":
            paragraph.kind, paragraph.level = "heading", first_rank(text, 1)


def _is_title(text: str) -> bool:
    words = text.split()
    capitalised = len(words) < 4 or all(word[0].isupper() for word in words if len(word) > 4)
    return len(words) < 9 and capitalised and text[0].isupper() and text[-1].isalpha() and not set(text) & set(",:$")


def _mark_outlines(paragraphs: Sequence[Paragraph]) -> None:
    """Numbered lines with no text between them are a list, though each alone looks like a heading."""
    for is_numbered, run in groupby(paragraphs, _is_numbered_line):
        if is_numbered and len(lines := list(run)) > 3 and lines[0].rows[0].sized_like(lines[-1].rows[0]):
            for line in lines:
                line.kind, line.level = "list", 0


def _is_numbered_line(paragraph: Paragraph) -> bool:
    number = markers.SECTION_NUMBER.match(text := paragraph.rows[0].text)
    short = len(paragraph.rows) < 3 and text[0].isdigit()
    return bool(number and short and paragraph.kind in ("heading", "paragraph") and text[number.end() :][:1].isupper())


def _nest_lists(paragraphs: Sequence[Paragraph]) -> None:
    indents: list[float] = []
    column = None
    for paragraph in paragraphs:
        if paragraph.kind != "list" or paragraph.column != column:
            indents, column = [], paragraph.column
        if paragraph.kind == "list":
            first = paragraph.rows[0]
            # Counters are often set flush right, so that "9." and "10." start at different places.
            slack = first.size * (0.9 if markers.COUNTER.match(first.text) else 0.5)
            while indents and first.box.left < indents[-1] + slack:
                indents.pop()
            paragraph.level = len(indents)
            indents.append(first.box.left)
