"""What each glyph of a font stands for, and where its ink lies."""

import re
import unicodedata
from contextlib import suppress
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

from pymupdf import mupdf

from ocr.geometry import Box
from ocr.pdf.drawing import names
from ocr.pdf.drawing.bitmaps import Size, identify
from ocr.pdf.drawing.faces import draws_pictures, font_face, is_symbol_font, is_tex_text_font, styled
from ocr.pdf.drawing.marks import UNKNOWN, Face, Outline, bounds
from ocr.pdf.drawing.outlines import glyph_contours, glyph_ink
from ocr.pdf.drawing.shapes import symbol_of

_TYPE3_OBJECT = re.compile(r"\((\d+) 0 R\)")
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe10-\ufe19\ufe30-\ufe48\ufe70-\ufefc\u2f00-\u2fd5]+")
_MATHS_VARIANTS = str.maketrans("µ\u2206\u2126\u2329\u232aħ∶", "μΔΩ⟨⟩ℏ:")
_SYMBOL_CODES = range(0xF020, 0xF100)
_DINGBATS = dict(zip("\uf06c\uf06e\uf071\uf075\uf076\uf0a7\uf0a8\uf0d8\uf0e0\uf0fc", "●■❑◆❖▪◻➢→✓", strict=True))
_TEX_EPSILONS = {15: "ϵ", 34: "ε"}
"""By code, since font families disagree on their names."""
_PARTS = {"ℏ": "\u0335", "↦": "⇥"}
"""Some fonts give the name of a whole symbol to the stroke that completes it."""
_THINNEST_SYMBOL = 0.2
_NO_INK = Box(0, 0, 0, 0)
_LOWEST_LETTER = 0.4
_TRACED_EM = 10
_LETTER_WIDTH = 0.52
"""In ems, of a typical letter."""
_ASCENDER = 0.58
"""In ems: a phi that rises above this is the one with the straight stroke."""


class Shape(NamedTuple):
    """Ink is in ems from the glyph's origin, with y upwards."""

    text: str
    face: Face
    left: float
    low: float
    right: float
    high: float


class Font:
    def __init__(self, font: Any, name: str, document: Any, points: float) -> None:
        """`points` is the size at which it is first used."""
        self._font = font
        self.shapes: dict[tuple[int, int], Shape] = {}
        type3 = _TYPE3_OBJECT.search(name)
        self._bitmap = False
        self._tex_names: dict[int, str] = {}
        self.em = 1.0
        if type3 or mupdf.fz_font_t3_procs(font):
            name = self._learn_type3(_described_name(document, int(type3[1])) if type3 else "", name, points)
        self.face = font_face(
            name,
            bold=bool(mupdf.fz_font_is_bold(font)),
            italic=bool(mupdf.fz_font_is_italic(font)),
            mono=bool(mupdf.fz_font_is_monospaced(font)),
        )
        self.draws_pictures = draws_pictures(self.face)

    def learn(self, glyph: int, unicode: int, code: int) -> Shape:
        ink = self._ink(glyph)
        name = self._tex_names.get(glyph) or mupdf.fz_get_glyph_name2(self._font, glyph)
        text, face = styled(self._character(glyph, unicode, code, name, inked=ink != _NO_INK), self.face)
        if face.maths and (letter := names.styled_letter(name)):
            text, face = letter[0], face._replace(alphabet=letter[1])
        if text in _PARTS and min(ink.width, ink.height) < _THINNEST_SYMBOL:
            text = _PARTS[text]
        if is_symbol_font(face) and face.italic:
            face = face._replace(maths=True)
        if face.maths or is_symbol_font(face):
            text = text.translate(_MATHS_VARIANTS)
            if text in ("φ", "ϕ"):
                text = "ϕ" if max(ink.bottom, -ink.top) > _ASCENDER * self.em else "φ"
        if ink == _NO_INK and text.strip():
            ink = Box(0, 0, mupdf.fz_advance_glyph(self._font, glyph, 0), 0.7 * self.em)
        shape = self.shapes[glyph, unicode] = Shape(text, face, *ink)
        return shape

    def _character(self, glyph: int, unicode: int, code: int, name: str, *, inked: bool) -> str:
        mapped = chr(unicode) if 0 < unicode <= 0x10FFFF else UNKNOWN
        if self.face.font.startswith("CambriaMath") and (glyph in names.CAMBRIA_VARIANTS or unicode == glyph > 0x500):
            mapped = names.CAMBRIA_VARIANTS.get(glyph, UNKNOWN)
        if glyph in self._tex_names:
            mapped = UNKNOWN
        elif self._bitmap and self.face.maths:
            return UNKNOWN
        elif self._bitmap and inked and not (is_readable(mapped) and mapped.isalpha()):
            low = self._ink(glyph).height < _LOWEST_LETTER * self.em
            return names.tex_code(glyph, low=low) or (mapped if is_readable(mapped) else UNKNOWN)
        if self.face.maths and name.startswith("epsilon") and code in _TEX_EPSILONS:
            return _TEX_EPSILONS[code]
        if (self.face.maths or is_symbol_font(self.face)) and (known := names.tex_character(name)):
            return names.enlarged(known, name)
        if (self.face.maths or is_tex_text_font(self.face)) and _contradicts(name, mapped):
            mapped = _named(name)
        if mapped == "\xad":
            return "-" if inked else ""
        if not inked and (mapped.isspace() or not is_readable(mapped)):
            return " "
        if unicodedata.category(mapped) == "Cf" and not inked:
            return ""
        if private := names.private_character(self.face.font, unicode):
            return private
        if not is_readable(mapped) or (mapped.isspace() and _named(name)):
            mapped = _named(name) or names.tex_character(name) or self._symbol(unicode) or UNKNOWN
            # A font that names its glyphs has a character map made up from their codes.
            if mapped == UNKNOWN and name.isdigit():
                mapped = self._by_glyph.get(glyph, UNKNOWN)
        if mapped == UNKNOWN and self.face.maths:
            return self._by_shape(glyph) or UNKNOWN
        return plain_forms(names.enlarged(mapped, name))

    def _by_shape(self, glyph: int) -> str:
        contours = [contour.points for contour in glyph_contours(self._font, glyph, _TRACED_EM)]
        box = bounds(point for contour in contours for point in contour) if contours else _NO_INK
        return symbol_of(Outline(box, contours), _TRACED_EM) if box.area else ""

    def _symbol(self, unicode: int) -> str:
        """Word processors put the characters of Symbol and Wingdings in a private block, by their codes."""
        if unicode not in _SYMBOL_CODES:
            return ""
        if is_symbol_font(self.face):
            return names.symbol_code(unicode & 0xFF)
        return _DINGBATS.get(chr(unicode), "") if "ingdings" in self.face.font else ""

    @cached_property
    def _by_glyph(self) -> dict[int, str]:
        """The embedded font's own character map, backwards."""
        found: dict[int, str] = {}
        with suppress(mupdf.FzErrorBase):
            for entry in mupdf.fz_enumerate_font_cmap2(self._font):
                if entry.gid and is_readable(chr(entry.ucs)):
                    found.setdefault(entry.gid, chr(entry.ucs))
        # A subset whose glyphs are simply numbered from the first code has a map that says nothing.
        return {} if len({ord(character) - gid for gid, character in found.items()}) == 1 else found

    def _ink(self, glyph: int) -> Box:
        return glyph_ink(self._font, glyph) or _NO_INK

    def _learn_type3(self, described: str, name: str, points: float) -> str:
        """Gives the font's true name. It may count in any unit, such as a printer's dots."""
        advances = {code: width for code in range(256) if (width := mupdf.fz_advance_glyph(self._font, code, 0)) > 0}
        typical = median(advances.values()) if advances else _LETTER_WIDTH
        self.em = 1.0 if 0.15 < typical < 3 else float(typical / _LETTER_WIDTH)
        self._bitmap = not described
        if described:
            return described
        inks = ((code, self._ink(code)) for code in range(256))
        sizes = {code: Size(advances.get(code, 0), ink.top, ink.right, ink.bottom) for code, ink in inks if ink.area}
        if not (match := identify(sizes, points)):
            return name
        self._tex_names, self.em = match.names, match.em
        return match.font


def _described_name(document: Any, number: int) -> str:
    """Chrome embeds outline fonts as Type 3 and names them in a descriptor."""
    if not 0 < number < document.xref_length():
        return ""
    kind, name = document.xref_get_key(number, "FontDescriptor/FontName")
    return str(name).lstrip("/") if kind == "name" else ""


def is_readable(character: str) -> bool:
    return character != UNKNOWN and unicodedata.category(character) not in ("Cc", "Co", "Cs", "Cn")


def plain_forms(text: str) -> str:
    """Letters in the place of ligatures, Arabic contextual forms and vertical punctuation."""
    return _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]).strip(), text)


def _named(name: str) -> str:
    parts = [chr(mupdf.fz_unicode_from_glyph_name_strict(part)) for part in names.stem(name).split("_")]
    return "".join(parts) if all(map(is_readable, parts)) and not name.isdigit() else ""


def _contradicts(name: str, mapped: str) -> bool:
    """Some versions of Ghostscript write a Unicode map that is wrong for all but the letters and digits."""
    named, mapped = (unicodedata.normalize("NFKC", text) for text in (_named(name), mapped))
    is_word = len(name) > 1 and name.isalpha() and not name.startswith("uni")
    return is_word and bool(named) and not named.startswith(mapped)
