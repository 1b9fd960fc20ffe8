"""Characters for the glyph names of TeX's fonts, which the Adobe Glyph List lacks or reads otherwise."""

import re
from string import ascii_lowercase, ascii_uppercase

from ocr.pdf.drawing.marks import Alphabet

_NAMES = """
parenlefttp ⎛ parenleftex ⎜ parenleftbt ⎝ parenrighttp ⎞ parenrightex ⎟ parenrightbt ⎠ bracketlefttp ⎡ bracketleftex ⎢
bracketleftbt ⎣ bracketrighttp ⎤ bracketrightex ⎥ bracketrightbt ⎦ bracelefttp ⎧ braceleftmid ⎨ braceleftbt ⎩ braceex ⎪
bracerighttp ⎫ bracerightmid ⎬ bracerightbt ⎭ vextendsingle | vextenddouble ‖ barex | bardblex ‖ bardbl ‖ radicalbt ⎷
radicalvertex ⏐ radicaltp ⏐ radicallow √ arrowvertex ⏐ bracehtipdownleft ╭ bracehtipdownright ╮ bracehtipupleft ╰
bracehtipupright ╯ angbracketleft ⟨ angbracketright ⟩ angleleft ⟨ angleright ⟩ floorleft ⌊ floorright ⌋ ceilingleft ⌈
ceilingright ⌉ llbracket ⟦ rrbracket ⟧ dblbracketleft ⟦ dblbracketright ⟧ hatwide ̂ hatwider ̂ hatwidest ̂ tildewide ̃
tildewider ̃ tildewidest ̃ vector ⃗ vec ⃗ negationslash ̸ mapsto ⇥ mapstochar ⇥ arrowhookleft ↩ arrowhookright ↪
contintegral ∮ coproduct ∐ unionsq ⊔ intersectionsq ⊓ unionmulti ⊎ circledot ⊙ circleminus ⊖ circledivide ⊘
circlecopyrt ◯ openbullet ∘ periodcentered · diamondmath ⋄ asteriskmath ∗ star ⋆ minusplus ∓ equivasymptotic ≍
precedesequal ⪯ followsequal ⪰ precedes ≺ follows ≻ lessmuch ≪ greatermuch ≫ similarequal ≃ owner ∋ triangle △
triangleinv ▽ triangleleft ◁ triangleright ▷ Rfractur ℜ Ifractur ℑ latticetop ⊤ turnstileleft ⊢ turnstileright ⊣
wreathproduct ≀ subsetsqequal ⊑ supersetsqequal ⊒ nabla ∇ prime ′ lscript ℓ weierstrass ℘ epsilon1 ϵ epsilon ε
theta1 ϑ pi1 ϖ omega1 ϖ rho1 ϱ sigma1 ς phi1 φ phi ϕ kappa1 ϰ mu μ Delta Δ Omega Ω dotlessj ȷ arrownortheast ↗
arrowsoutheast ↘ arrownorthwest ↖ arrowsouthwest ↙ arrowbothv ↕ arrowdblbothv ⇕ arrowlefttophalf ↼ arrowleftbothalf ↽
arrowrighttophalf ⇀ arrowrightbothalf ⇁ slurbelow ⌣ slurabove ⌢ flat ♭ natural ♮ sharp ♯ nequal ≠ nelement ∉ hbar ℏ
planckover2pi ℏ planckover2pi1 ℏ lessorequalslant ⩽ greaterorequalslant ⩾ lessorsimilar ≲ greaterorsimilar ≳
defines ≜ square □ squaresolid ■ subsetnoteql ⊊ supersetnoteql ⊋ notsubseteql ⊈ notsuperseteql ⊉ notexistential ∄
notbar ∤ notparallel ∦ dblarrowheadright ↠ dblarrowheadleft ↞ squiggleright ⇝ check ✓ forces ⊩ satisfies ⊨
harpoonleftright ⇌ harpoonrightleft ⇋ harpoonupright ↾ multicloseleft ⋉ multicloseright ⋊ squaremultiply ⊠
squareplus ⊞ complement ∁ therefore ∴ because ∵ triangleleftequal ⊴ trianglerightequal ⊵ colonequal ≔ equalcolon ≕
leftrightline − Leftrightline = horizontal − dcurlyleft ⏟ dcurlymid ⏟ dcurlyright ⏟ ucurlyleft ⏞ ucurlymid ⏞
ucurlyright ⏞ udcurlymod ⎴ bracehext ⎴ suppress ̵ simequal ≅ notsimequal ≇ notcongruent ≇ doteq ≐ nparallel ∦ nsimilar ≁
nequivalence ≢ napproxequal ≉ npropersubset ⊄ npropersuperset ⊅ nowner ∌ notowner ∌ medcircle ◯ medbullet • Diamond ◊
leqslant ⩽ geqslant ⩾ notexists ∄ hslash ℏ smallsetminus ∖ emptysetstress ∅ vDash ⊨ parallelslanted ∥ barshort ∣
parallelshort ∥ subsetornoteql ⊊ supersetornoteql ⊋ varsubsetneq ⊊ vartriangleleft ⊲ vartriangleright ⊳ digamma ϝ
iinteg ∬ iiinteg ∭ dblcontinteg ∯ integraldouble ∬ integraltriple ∭ cintegraldouble ∯ contdblintegral ∯ varint ∫
variint ∬ variiint ∭ bracketdoubleleft ⟦ bracketdoubleright ⟧ hatmorewidest ̂ hatultime ̂ tildemorewidest ̃ tildeultime ̃
ceilinglefttop ⎡ ceilingrighttop ⎤ floorleftbottom ⎣ floorrightbottom ⎦ ceilingfloorleftex ⎢ ceilingfloorrightex ⎥
dotacc ˙ ddotacc ¨ dddotacc ⃛ hatacc ˆ tildeacc ˜ baracc ¯ checkacc ˇ breveacc ˘ acuteacc ´ graveacc ` ringacc ˚
arrowvertexdbl ‖ arrowdblvertex ‖ onebbb 𝟙 g1 𝑔 y1 𝑦 v1 𝑣 w1 𝑤
"""
_CHARACTERS = dict(zip(_NAMES.split()[::2], _NAMES.split()[1::2], strict=True))
_SIZE = re.compile(
    r"(?:[bB]+ig+|BIG+|display|text|disp)(?:\d*$|(?=double|triple))|(?<=tp|bt|ex)A$|(?<=wide)\d+$|(?<=wider)\d+$|(?<=widest)\d+$"
)
_LARGE = dict(zip("∪∩⊎∧∨⊕⊗⊙⊔", "⋃⋂⨄⋀⋁⨁⨂⨀⨆", strict=True))
_STIX_CALLIGRAPHIC = range(0xE22D, 0xE247)
_WEB_FONTS = {0xE020: "\u0338", 0xE150: "╭", 0xE151: "╮", 0xE152: "╰", 0xE153: "╯", 0xE154: "⎴"}
_STYLED_LETTER = re.compile(r"(?:bb)?([A-Za-z])(?:bbb|(cal)|(?<=^bb.))$")

# Where TeX's text encodings keep what ASCII lacks; bitmap fonts say no more of a glyph than its place.
_TEX_CODES = {2: "fi", 3: "fl", 11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 16: "ı", 25: "ß"}
_TEX_CODES |= {27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl"}
_TEX_MARKS = {16: "“", 17: "”", 18: "`", 19: "´", 21: "–", 22: "—", 30: "`", 127: "¨"}
_TEX_MARKS |= {136: "•", 147: "“", 148: "”", 150: "–", 151: "—"}

_SYMBOL_CODES = dict(
    enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεϕγηιφκλμνοπθρστυϖωξψζ{|}∼", 0x20)
)
_SYMBOL_CODES |= enumerate("ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪", 0xA1)
_SYMBOL_CODES |= enumerate("⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xF1)

_ITALIC_LETTERS = "".join(map(chr, range(0x1D434, 0x1D468))).replace("\U0001d455", "ℎ")
_CAMBRIA_RUNS = {0xB34: "0123456789", 0xB3E: "+−=", 0xB45: ascii_uppercase + ascii_lowercase, 0xBB6: "∞"}
_CAMBRIA_RUNS |= {0xBBA: _ITALIC_LETTERS, 0xC08: "αβγδεζηθικλμνξοπρσςτυφχψω∂", 0xC2C: "0123456789+−="}
_CAMBRIA_RUNS |= {0xCB2: _ITALIC_LETTERS, 0xDB1: "∫", 0xDCD: "∑", 0xDD1: "∏", 0x11F1: "′", 0x123A: "(){}[]"}
CAMBRIA_VARIANTS = {first + index: text for first, run in _CAMBRIA_RUNS.items() for index, text in enumerate(run)}
"""By glyph number: Cambria Math's script-size and enlarged forms, which Word maps wrongly or not at all."""


def stem(name: str) -> str:
    """A glyph's name without what says its size or variant."""
    return _SIZE.sub("", name.partition(".")[0]) or name


def tex_character(name: str) -> str:
    return _CHARACTERS.get(name.partition(".")[0]) or _CHARACTERS.get(stem(name), "")


def enlarged(character: str, name: str) -> str:
    """The large operator for a glyph such as `uniondisplay`."""
    return _LARGE.get(character, character) if re.search("display|text", name) else character


def styled_letter(name: str) -> tuple[str, Alphabet] | None:
    """The letter and alphabet in a name such as `Rbbb`."""
    match = _STYLED_LETTER.match(name)
    return (match[1], "cal" if match[2] else "bb") if match else None


def tex_code(code: int, *, low: bool) -> str:
    """Layouts differ in whether some codes hold a letter or a `low` mark, such as an accent."""
    if low and not 32 < code < 127:
        return _TEX_MARKS.get(code, "")
    return chr(code) if 32 < code < 127 or 0xC0 <= code < 0xFF else _TEX_CODES.get(code, "")


def symbol_code(code: int) -> str:
    return _SYMBOL_CODES.get(code, "")


def private_character(font: str, unicode: int) -> str:
    """What some well-known maths fonts keep in Unicode's private block."""
    if font.startswith("STIX") and unicode in _STIX_CALLIGRAPHIC:
        return chr(ord("A") + unicode - _STIX_CALLIGRAPHIC.start)
    return _WEB_FONTS.get(unicode, "") if font.startswith(("KaTeX", "MathJax")) else ""
