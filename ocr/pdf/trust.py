"""Cheap signs that a page's text layer does not say what the page shows."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import pymupdf

from ocr.geometry import Box
from ocr.pdf.garbling import LOST, is_garbled, share_of
from ocr.pdf.pixels import is_ink_drawing
from ocr.sheet import Line, Sheet

_STAMP_CHARACTERS = 300
"""A watermark, a library's stamp or a download notice is shorter than this."""
_MINOR_FONT = 0.05
"""Of the text: a few symbols, or the labels of a chart."""
_MOST_FORMULA_PICTURES = 60
_OUTLINES_OF_A_PASSAGE = 200
_INVISIBLE = 3


@dataclass(frozen=True, slots=True)
class Doubts:
    garbled: bool = False
    unmapped: bool = False
    lost_letters: bool = False
    ocr_layer: bool = False
    mathematical: bool = False
    """The OCR layer has formulas, which it can only have garbled."""
    sparse: bool = False
    covered: bool = False
    """Pictures fill the page."""
    large_areas: tuple[Box, ...] = ()
    """Pictures and outlines with room for writing."""
    small_pictures: tuple[Box, ...] = ()
    """With the shape and the ink of a formula."""


def find_doubts(page: pymupdf.Page, sheet: Sheet) -> Doubts | None:
    """What is worth a closer look; None for a page whose text is plainly all there."""
    text = " ".join(word.text for line in sheet.lines for word in line.words if word.kind == "text")
    sparse = sheet.characters < _STAMP_CHARACTERS
    covered = sum(map(sheet.bounds.shared_area, sheet.pictures)) > 0.6 * sheet.bounds.area
    ocr_layer = covered and bool(sheet.lines) and _has_hidden_text(page)
    doubts = Doubts(
        garbled=is_garbled(text) or _is_bare_codes(page, text),
        unmapped=bool(text) and _has_unmapped_font(page),
        lost_letters=bool(LOST.search(text)) and any(map(has_lost_letters, sheet.lines)),
        ocr_layer=ocr_layer,
        mathematical=ocr_layer and (text.count("=") > 1 or any(line.display for line in sheet.lines)),
        covered=covered,
        large_areas=(sheet.bounds,) if covered else _large_areas(sheet, sparse),
        small_pictures=_formula_pictures(page, sheet),
    )
    return replace(doubts, sparse=sparse) if doubts != Doubts() else None


def has_lost_letters(line: Line) -> bool:
    """A lone unknown glyph is a bullet or an icon."""
    return line.direction == "ltr" and any(
        word.kind == "text" and len(word.text) > 2 and LOST.search(word.text, 1) for word in line.words
    )


def looks_unreliable(page: pymupdf.Page, text: str) -> bool:
    """Whether the page shows words that `text`, its text layer, lacks or garbles."""
    if is_garbled(text) or _is_bare_codes(page, text):
        return True
    if len("".join(text.split())) >= _STAMP_CHARACTERS:
        return False
    drawn = page.get_bboxlog()
    pictured = sum(pymupdf.Rect(box).get_area() for kind, box in drawn if kind.startswith("fill-im"))
    return bool(pictured > page.rect.get_area() / 2 or (not text.strip() and (pictured or len(drawn) > 1)))


def _is_bare_codes(page: pymupdf.Page, text: str) -> bool:
    """Too short to judge alone, but hardly a letter or digit, and from a font without a map."""
    shown = "".join(text.split())
    return (
        len(set(shown)) > 3
        and shown.isascii()
        and sum(map(str.isalnum, shown)) < 0.3 * len(shown) < 30
        and _has_unmapped_font(page)
    )


def _has_unmapped_font(page: pymupdf.Page) -> bool:
    """Whether fonts that leave the meaning of their codes to guesswork write enough for a comparison to show it."""
    mapped, unmapped = set[str](), set[str]()
    for xref, _, kind, name, _, encoding, *_ in page.get_fonts():
        if kind == "Type3":
            guessed = not (name and _names_its_glyphs(page, xref))
        else:
            guessed = (kind == "TrueType" and not encoding) or encoding.startswith("Identity")
        lacks_map = guessed and xref and page.parent.xref_get_key(xref, "ToUnicode")[0] == "null"
        (unmapped if lacks_map else mapped).add(name.rpartition("+")[2])
    if not unmapped:
        return False
    written: Counter[str] = Counter()
    for span in page.get_texttrace():
        written[span["font"]] += len(span["chars"])
    return share_of(written, mapped - unmapped) < 1 - _MINOR_FONT


def _names_its_glyphs(page: pymupdf.Page, xref: int) -> bool:
    """As the fonts that plotting programs make do. A bitmap font only numbers them."""
    names = re.findall(r"/([^\s/\]]+)", page.parent.xref_get_key(xref, "Encoding/Differences")[1])
    return bool(names) and all(map(pymupdf.mupdf.fz_unicode_from_glyph_name_strict, names))


def _has_hidden_text(page: pymupdf.Page) -> bool:
    """Whether most of the text is invisible or lies under a picture of the page, as an OCR program leaves it."""
    half = page.rect.get_area() / 2
    pictures = (
        order for order, (kind, box) in enumerate(page.get_bboxlog()) if kind == "fill-image" and Box(*box).area > half
    )
    last_picture = max(pictures, default=-1)
    hidden: Counter[bool] = Counter()
    for span in page.get_texttrace():
        hidden[span["type"] == _INVISIBLE or span["opacity"] == 0 or span["seqno"] < last_picture] += len(span["chars"])
    return hidden[True] > hidden[False]


def _large_areas(sheet: Sheet, sparse: bool) -> tuple[Box, ...]:
    if not sheet.lines:
        return (sheet.bounds,) if sheet.pictures or sheet.curves else ()
    areas = [box for box in sheet.pictures if box.shared_area(sheet.bounds) > 0.05 * sheet.bounds.area]
    # Outlined text is a path for each letter, or one flat path for each line.
    outlines = [box for box in sheet.curves if 2 < box.height < 60 and box.width > 0.5]
    if sum(max(box.width / box.height, 1) for box in outlines) > (10 if sparse else _OUTLINES_OF_A_PASSAGE):
        areas.append(Box.around(outlines).grown(6))
    largest = sorted(areas, key=lambda box: -box.area)[:8]
    return tuple(_within(box, sheet.bounds) for box in largest if box.shared_area(sheet.bounds))


def _within(box: Box, bounds: Box) -> Box:
    return Box(*map(max, box[:2], bounds[:2]), *map(min, box[2:], bounds[2:]))


def _formula_pictures(page: pymupdf.Page, sheet: Sheet) -> tuple[Box, ...]:
    """Not the pieces of a diagram, which lie on its curves."""
    shaped = [box for box in sheet.pictures if _could_be_formula(box, sheet.bounds)][:_MOST_FORMULA_PICTURES]
    curves = sheet.curves[:_OUTLINES_OF_A_PASSAGE]
    free = [box for box in shaped if not box.is_centred_in_any(curves)]
    return tuple(box for box in free if is_ink_drawing(page, sheet.turn, box))


def _could_be_formula(box: Box, bounds: Box) -> bool:
    in_body = 0.07 * bounds.height < box.centre_y < 0.93 * bounds.height and 0 <= box.left < box.right <= bounds.right
    return in_body and 6 < box.height < 110 and box.width > (1.3 if box.height < 60 else 2) * box.height
