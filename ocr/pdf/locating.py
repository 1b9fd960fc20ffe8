"""Finds where text that a PDF viewer copied stands in the PDF."""

import unicodedata
from itertools import accumulate

import pymupdf
from rapidfuzz.fuzz import partial_ratio_alignment

from ocr.geometry import Box
from ocr.pdf.file import Pdf

# Viewers differ on the order of scripts, and on glyphs that have no Unicode.
_LEAST_LIKENESS = 70


def locate(pdf: Pdf, text: str) -> tuple[int, list[Box]] | None:
    """The page that fits best, and the boxes of the words there, on the page as a viewer shows it."""
    wanted = _comparable(text)
    best, likeness = None, float(_LEAST_LIKENESS)
    for number in range(1, pdf.page_count + 1):
        page = pdf.page(number)
        words = [(letters, word[:4]) for word in page.get_text("words") if (letters := _comparable(word[4]))]
        whole = "".join(letters for letters, _ in words)
        match = len(whole) >= len(wanted) > 0 and partial_ratio_alignment(wanted, whole, score_cutoff=likeness)
        if not match or (best and match.score <= likeness):
            continue
        ends = accumulate(len(letters) for letters, _ in words)
        boxes = [
            Box(*pymupdf.Rect(box) * page.rotation_matrix)
            for (letters, box), end in zip(words, ends, strict=True)
            if match.dest_start < end - len(letters) / 2 < match.dest_end
        ]
        best, likeness = (number, boxes), match.score
        if likeness == 100:
            break
    return best


def _comparable(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKC", text) if each.isalnum() or each in "=+<>()")
