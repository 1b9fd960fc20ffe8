"""Tells a glyph's weight, slant and mathematical alphabet from its font's name and its character."""

import re
import unicodedata

from ocr.pdf.drawing.marks import Alphabet, Face

_SUBSET = re.compile(r"^(?:[A-Z]{6}[+_])+")
_MATHS_ITALIC = re.compile(
    r"^(?:CMMI|(?:CM|HF)BRM[IB]|CCMI|EUR[MB]|zeur|MTMI|RMTMI|MT2[BH]?MI|BLMI|[rn]?[tp]xb?mi(?!a)|ztmcmrm|LMMathItalic)"
    r"|MI(?:B|\d+)?$|Math.*(?:-It|Ital|Letters-)|-M-.*Ita|Math-?I\b",
)
_MATHS = re.compile(
    r"(?i:math)|^(?:CMB?SY|CMEX|(?:CM|HF)BR(?:SY|[AB]S)|MS[AB]M|EU[FSE][MBX]|[rn]?[tp]xb?(?:sy|ex|mia)|MT2?B?(?:SY|EX)|BLEX|BLSY)"
    r"|^(?:rsfs|dsrom|dsss|bbm|bbold|BBOLD|stmary|wasy|LASY|esint|MnSymbol|FdSymbol|OpenSymbol|MT-?Extra|Euclid)"
    r"|^(?:KaTeX|MJX)|-M-|^TeX-math"
)
_SYMBOL = re.compile(r"^(?:Symbol|StandardSym)")
_TEX_TEXT = re.compile(r"^(?:LM[A-Z]|(?:CM|SF)[A-Z]+\d+$)")
_ALPHABETS: list[tuple[Alphabet, re.Pattern[str]]] = [
    (
        "bb",
        re.compile(
            r"(?i)^(?:MSBM|..BRBS|dsrom|dsss|bbm|bbold|[tp]xb?sy[bm])|Blackboard|_AMS|-Syb|MathBB|TEX-A|Regular-Ma"
        ),
    ),
    ("frak", re.compile(r"^(?:EUF[MB]|[tp]xb?mia)|-M-Regular|Frak|TEX-FR")),
    ("scr", re.compile(r"^rsfs|(?:Math|KaTeX|MathJax_?)_?Script|TEX-SC")),
    (
        "cal",
        re.compile(
            r"^(?:CMB?SY|CMBRSY|HFBRSY|EUS[MB]|[tp]xb?sy|MT2?B?SY|MnSymbol|FdSymbol)|Math.*Sy|-M-Sy|Call?ig|-Cal"
        ),
    ),
    ("sf", re.compile(r"^(?:CMSS|SFS[SX]|NimbusSan|Helvetica|Arial|t1?xss|Sf-)|Sans|Heros|Biolinum")),
]
_BOLD = re.compile(
    r"(?i:(?<!board)bold|-Bol$|black(?!-?board)|heavy|demi|-medi(?!um))|Kp-.*Medium|[-,]B[dI]?(?:It)?$|Libertin\w*T[BZ]I?$"
    r"|^(?:CM(?:SS)?BX|CMB\d|CMMIB|CMBSY|CMBRBX|(?:SF|EC)(?:BX|BI|SX|BL|XC|RB)|EU[RFS]B|[rn]?[tp]xb)"
)
_ITALIC = re.compile(
    r"(?i:ital|obli|slant|kursiv)|[-,](?:\w*It|B?I)$|Libertin\w*T[BZ]?I$"
    r"|^(?:CM(?:BX)?(?:TI|SL)|CMSSI|CMITT|(?:SF|EC)(?:TI|BI|SL|SI|BL|IT)|r?[tp]xb?i$)"
)
_MONO = re.compile(
    r"(?i:mono(?!type)|courier|consol|menlo|monaco|typewriter|code(?:pro|-|$))|NimbusMon|^Tt-|"
    r"^(?:CM(?:SL|I)?TT|(?:SF|EC)(?:TT|IT|ST)|t1?xb?tt)"
)
_PICTURE_PARTS = re.compile(r"^(?:XY[A-Z]{4}|LINEW?10|LCIRCLEW?10)")
_UNICODE_ALPHABETS: dict[str, Alphabet] = {
    "DOUBLE-STRUCK": "bb",
    "SCRIPT": "cal",
    "FRAKTUR": "frak",
    "BLACK-LETTER": "frak",
    "SANS-SERIF": "sf",
}
_LETTERLIKE = "ℂℊℋℌℍℎℐℒℕℙℚℛℝℤℨℬℭℯℰℱℳℴⅅⅆⅇⅈⅉ"


def font_face(name: str, *, bold: bool, italic: bool, mono: bool) -> Face:
    """The flags are the font's own claims, which maths fonts make at random."""
    name = _SUBSET.sub("", name)
    maths_italic = bool(_MATHS_ITALIC.search(name))
    maths = maths_italic or bool(_MATHS.search(name))
    return Face(
        name,
        bold=bool(_BOLD.search(name)) or (bold and not maths),
        italic=maths_italic or bool(_ITALIC.search(name)) or (italic and not maths),
        mono=bool(_MONO.search(name)) or (mono and not maths),
        maths=maths,
        alphabet=next((alphabet for alphabet, pattern in _ALPHABETS if pattern.search(name)), ""),
    )


def is_symbol_font(face: Face) -> bool:
    return bool(_SYMBOL.match(face.font))


def is_tex_text_font(face: Face) -> bool:
    return bool(_TEX_TEXT.match(face.font))


def draws_pictures(face: Face) -> bool:
    """Whether the font holds the line segments and arrow tips of TeX's diagrams."""
    return bool(_PICTURE_PARTS.match(face.font))


def styled(text: str, face: Face) -> tuple[str, Face]:
    """Moves the style of a mathematical letter from its character to its face."""
    first = text[:1]
    if "\U0001d400" <= first <= "\U0001d7ff" or (first and first in _LETTERLIKE):
        name = unicodedata.name(first, "")
        alphabet: Alphabet = next((kind for word, kind in _UNICODE_ALPHABETS.items() if word in name), "")
        # One step only: a full decomposition would also turn each variant Greek letter into the common one.
        plain = chr(int(unicodedata.decomposition(first).split()[-1], 16)) if name else first
        italic = "ITALIC" in name or first == "ℎ"
        if (plain, alphabet) == ("l", "cal"):
            return "ℓ", face._replace(maths=True, alphabet="")
        return plain, Face(face.font, "BOLD" in name, italic, "MONOSPACE" in name, True, alphabet)
    if face.alphabet not in ("", "sf") and not (first.isascii() and first.isalpha()):
        keeps_alphabet = face.alphabet == "bb" and first.isdigit()
        return text, face if keeps_alphabet else face._replace(alphabet="")
    return text, face
