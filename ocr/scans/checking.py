"""Compares a doubtful text layer with what the page shows, and mends lines whose glyphs have no characters."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import pymupdf

from ocr.geometry import Box
from ocr.pdf.garbling import LOST
from ocr.pdf.pixels import grey_pixels, page_box, scale_range
from ocr.pdf.trust import has_lost_letters
from ocr.scans.cuts import LEGIBLE, Cut, legibility, spans_of
from ocr.scans.lines import steady_sizes
from ocr.scans.networks import Networks, Pixels
from ocr.scans.strips import Strip
from ocr.scans.words import measure
from ocr.sheet import Line, Sheet, Word, spaced_text

_SAMPLES = 8
_SURE = 0.8
_FAIR_SAMPLE = 0.25
"""Of the text. The few Latin lines of a Greek page do not speak for it."""
_KNOWN_LETTERS = re.compile("[A-Za-z\xc0-\u024f\u3040-\u30ff\u3400-\u9fff]")
_VIETNAMESE = re.compile("[\u1ea0-\u1ef9]")
_FOLDED = str.maketrans("‘’“”–—−", "''\"\"---")


def disagreement(page: pymupdf.Page, sheet: Sheet, networks: Networks, unchecked: float = 0) -> float:
    """The share of characters, in lines all over the page, that OCR reads otherwise; `unchecked` if few can be."""
    lines = [line for line in sheet.lines if line.direction == "ltr" and _can_be_checked(line)]
    checkable = sum(len(_text(line)) for line in lines) / max(sum(len(_text(line)) for line in sheet.lines), 1)
    longest = max((len(_text(line)) for line in lines), default=0)
    lines = [line for line in lines if len(_text(line)) >= min(max(longest / 2, 3), 20)]
    if not lines or checkable < _FAIR_SAMPLE:
        return unchecked
    grey, scale = _picture(page, sheet)
    wrong = total = 0
    for line in lines[:: max(len(lines) // _SAMPLES, 1)][:_SAMPLES]:
        claimed, shown = _plain(_text(line)), _plain(networks.read(_cut(line, grey, scale).pixels, 0.9).text)
        same = sum(block.size for block in SequenceMatcher(None, claimed, shown, autojunk=False).get_matching_blocks())
        wrong, total = wrong + max(len(claimed), len(shown)) - same, total + max(len(claimed), len(shown))
    return wrong / max(total, 1)


def mended(page: pymupdf.Page, sheet: Sheet, networks: Networks) -> Sheet:
    grey, scale = _picture(page, sheet)
    return replace(
        sheet,
        lines=tuple(_reread(line, grey, scale, networks) if has_lost_letters(line) else line for line in sheet.lines),
    )


def as_scanned(sheet: Sheet) -> Sheet:
    """Another program's OCR layer, whose type sizes are as noisy as any measured from a picture."""
    sizes = steady_sizes([line.size for line in sheet.lines], [len(_text(line)) for line in sheet.lines])
    lines = (
        replace(line, words=tuple(replace(word, size=size, mono=False) for word in line.words), size=size, scanned=True)
        for line, size in zip(sheet.lines, sizes, strict=True)
    )
    whole = sheet.bounds.area / 2
    return replace(sheet, lines=tuple(lines), pictures=tuple(box for box in sheet.pictures if box.area < whole))


def _reread(line: Line, grey: Pixels, scale: float, networks: Networks) -> Line:
    cut = _cut(line, grey, scale)
    reading = networks.read(cut.pixels)
    run = measure(cut, spans_of(cut, reading), "ltr")
    if not run or legibility(cut, reading) < LEGIBLE or not _can_be_checked(line, formulas=True):
        return line
    shown = [seen.word for seen in run.seen if seen.score > _SURE]
    return replace(line, words=tuple(_mended_word(word, shown, scale) for word in line.words))


def _mended_word(word: Word, shown: Sequence[Word], scale: float) -> Word:
    if word.kind != "text" or not LOST.search(word.text):
        return word
    texts = [other.text for other in shown if word.box.left <= other.box.centre_x / scale <= word.box.right]
    known = LOST.sub("", word.text)
    # A word's unsure part is left out, and must not take the known letters with it.
    return replace(word, text=" ".join(texts)) if texts and len("".join(texts)) >= len(known) else word


def _picture(page: pymupdf.Page, sheet: Sheet) -> tuple[Pixels, float]:
    scale, _ = scale_range(page, page_box(page))
    return grey_pixels(page, sheet.turn, scale), scale


def _cut(line: Line, grey: Pixels, scale: float) -> Cut:
    box = line.box.grown(max(1.3 * line.size - line.box.height, 0.1 * line.size) / 2)
    return Cut.of(Strip.along(Box(*(edge * scale for edge in box))), grey)


def _can_be_checked(line: Line, *, formulas: bool = False) -> bool:
    """Not where the layer claims a script that the recogniser lacks."""
    text = _text(line)
    foreign = [letter for letter in _KNOWN_LETTERS.sub("", unicodedata.normalize("NFKC", text)) if letter.isalpha()]
    plain = formulas or all(word.kind == "text" for word in line.words)
    return plain and line.box.area > 0 and len(foreign) <= len(text) / 10 and not _VIETNAMESE.search(text)


def _text(line: Line) -> str:
    return spaced_text(word for word in line.words if word.kind == "text")


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", LOST.sub("\ufffd", text)).translate(_FOLDED).split())
