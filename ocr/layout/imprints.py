"""Finds what a publisher prints round an article, further into the page than a running head or foot."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ocr.geometry import Box
from ocr.layout.flow import Item
from ocr.layout.markers import SECTION_NUMBER
from ocr.layout.paragraphs import Paragraph
from ocr.layout.rows import page_box

_EMAIL = re.compile(r"\w@[\w-]+\.\w")
IMPRINT = re.compile(
    r"©|\(c\) ?\d{4}|copyright|rights reserved|www\.|https?:|\bdoi\b|\bis[sb]n\b|\bvol(?:\.|ume) ?\d|download"
    r"|\bpage \d|\bpp\. ?\d|preprint|confidential|\bet al\.?$|\(\d{4}\),? \d+|\d{4}; ?\d+|\bjournal\b|proceedings"
    rf"|\b(?:tel|fax|phone)\b\W*\d|{_EMAIL.pattern}|\bprinted in\b",
    re.IGNORECASE,
)
# Unlike those words, these are seldom found in a note or a reference.
_NOTICE = re.compile(
    r"\W{0,3}(?:©|copyright (?:©|\(c\)|\d{4})|(?:this content )?downloaded (?:from|by|on)|all use subject to"
    r"|(?:please )?cite this article|permission to make digital|(?:[ep]-?|ACM )?is[sb]n\b|authorized licensed use"
    r"|journal homepage|contents lists available|available online at)"
    r"|.{0,160}(?:© ?\d{4}|all rights reserved|see front matter)",
    re.IGNORECASE,
)
_CONTACT = re.compile(
    r"\W{0,3}(?:correspond(?:ing author|ence)|(?:author|address) for correspondence|to whom corr|e-?mail)",
    re.IGNORECASE,
)
_BARE_ADDRESS = re.compile(r"(?:doi:? ?|https?://|www\.)\S+", re.IGNORECASE)
# Shares of the page's height.
_HEAD, _FOOT = 0.25, 0.65
_LONGEST_LINE = 150


def imprints_among(items: Sequence[Item], bounds: Box, body: float) -> tuple[list[Paragraph], list[Paragraph]]:
    """A journal's lines over a title, and the notices and contact addresses that end a column."""
    paragraphs = [item for item in items if isinstance(item, Paragraph)]
    high = [each for each in paragraphs if each.rows[-1].middle < bounds.top + _HEAD * bounds.height]
    title = max(paragraphs, key=lambda paragraph: paragraph.size, default=None)
    over = _over_title(high, title, body) if title else []
    head = [each for each in high if each in over or (len(paragraphs) > len(high) and _is_notice(each))]
    return head, _under_text(paragraphs, bounds, body)


def _over_title(high: Sequence[Paragraph], title: Paragraph, body: float) -> list[Paragraph]:
    if title.kind != "heading" or title.size < 1.3 * body or SECTION_NUMBER.match(title.text):
        return []
    over = [paragraph for paragraph in high if paragraph.rows[-1].middle < title.rows[0].middle]
    if any(len(paragraph.text) > 2 * _LONGEST_LINE or paragraph.kind in ("list", "code") for paragraph in over):
        return []  # the end of the article before
    brief = (each for each in over if each.size < 1.2 * body and len(each.text) < _LONGEST_LINE)
    return [each for each in brief if IMPRINT.search(each.text) and not _is_prose(each.text)]


def _under_text(paragraphs: Sequence[Paragraph], bounds: Box, body: float) -> list[Paragraph]:
    placed = sorted(((page_box(each.rows), each) for each in paragraphs), key=lambda pair: -pair[0].top)
    low = list(takewhile(lambda pair: pair[0].top > bounds.top + _FOOT * bounds.height, placed))
    if len(low) == len(placed):
        return []
    found: list[Paragraph] = []
    text: list[Box] = []
    for box, paragraph in low:
        small = paragraph.kind == "footnote" or paragraph.size < 0.95 * body
        apart = paragraph is low[0][1] and box.top - placed[1][0].bottom > 3 * body
        notice = _is_notice(paragraph, small=small, noted=apart or paragraph.kind == "footnote")
        notice |= paragraph is low[0][1] and _is_journal_line(paragraph, placed[1][1], body)
        if notice and not any(box.overlap_x(under) > 0 for under in text):
            found.append(paragraph)
        elif not small:
            text.append(box)
    return found[::-1]


def _is_notice(paragraph: Paragraph, *, small: bool = False, noted: bool = False) -> bool:
    text = paragraph.text
    if paragraph.kind not in ("paragraph", "footnote"):
        return False
    if _NOTICE.match(text):
        return small or len(text) < _LONGEST_LINE
    if (small or noted) and _CONTACT.match(text):
        return len(text) < 2 * _LONGEST_LINE
    return noted and (_is_email(text) or bool(_BARE_ADDRESS.fullmatch(text)))


def _is_journal_line(last: Paragraph, over: Paragraph, body: float) -> bool:
    """A foot lies far from the edge where a small page is printed on large paper."""
    (row, *rest), before = last.rows, over.rows[-1]
    lone = not rest and row.size < 0.93 * min(body, before.size) and row.middle - before.middle > 1.8 * body
    return lone and last.kind == "paragraph" and bool(IMPRINT.search(row.text)) and not row.text.startswith("Source")


def _is_email(text: str) -> bool:
    return bool(_EMAIL.search(text)) and len(text.split()) < 6


def _is_prose(text: str) -> bool:
    return sum(word.isalpha() and word.islower() for word in text.split()) > 4
