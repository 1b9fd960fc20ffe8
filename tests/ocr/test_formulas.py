"""Formulas come back from the PDFs that several programs made of them."""

import random
import re
from pathlib import Path

import pymupdf
import pytest
from latex2mathml.converter import convert

from ocr.geometry import Box
from ocr.glyphs.sheets import read_sheet, sheet_of
from ocr.pdf.drawing.device import read_drawing
from ocr.pdf.drawing.marks import UNKNOWN, Drawing
from ocr.sheet import Line, Sheet

FIXTURES = Path(__file__).parent / "fixtures" / "glyphs"
COMMON = (FIXTURES / "formulas.txt").read_text("utf-8").splitlines()
ALL = COMMON + (FIXTURES / "tex-only.txt").read_text("utf-8").splitlines()
PRODUCERS = {"pdftex-modern": ALL, "pdftex-times": ALL, "xetex": ALL, "katex": COMMON, "libreoffice": COMMON}


def lines_of(name: str) -> list[Line]:
    return [line for page in pymupdf.open(FIXTURES / f"{name}.pdf") for line in read_sheet(page).lines]


def formulas_in(lines: list[Line] | tuple[Line, ...]) -> list[str]:
    return [word.text for line in lines for word in line.words if word.kind != "text"]


def plain(latex: str) -> str:
    """Without what differs from one program's spacing and sizing to another's."""
    return re.sub(r"\\(?:left|right|limits|,)| ", "", latex).replace("mathscr", "mathcal")


def first_page(name: str) -> tuple[Drawing, Box]:
    page = pymupdf.open(FIXTURES / f"{name}.pdf")[0]
    return read_drawing(page), Box(*page.rect)


def kinds_of_displays(sheet: Sheet) -> list[str]:
    return [line.words[0].kind for line in sheet.lines if line.display]


def test_tex_gives_back_its_source_to_the_letter():
    assert formulas_in(lines_of("pdftex-modern")) == ALL


@pytest.mark.parametrize("name", PRODUCERS)
def test_every_formula_is_found_and_nothing_else(name):
    found = formulas_in(lines_of(name))
    assert list(map(plain, found)) == list(map(plain, PRODUCERS[name]))
    assert all(convert(latex) for latex in found)


@pytest.mark.parametrize("name", PRODUCERS)
def test_displays_are_told_from_inline_formulas(name):
    displays = [line.display for line in lines_of(name) for word in line.words if word.kind != "text"]
    assert displays == [index % 2 == 0 for index in range(len(PRODUCERS[name]))]


@pytest.mark.parametrize("name", PRODUCERS)
def test_the_prose_between_them_is_whole(name):
    prose = " ".join(word.text for line in lines_of(name) for word in line.words if word.kind == "text")
    sentence = "nothing in it was worth the trouble of a second meeting, since holds."
    assert prose.replace("- ", "").count(sentence) == len(PRODUCERS[name]) // 2


def test_an_equation_number_leaves_the_formula_for_the_tag():
    lines = lines_of("xetex")
    assert [line.tag for line in lines if line.tag] == ["2.1"]
    assert not any("2.1" in word.text for line in lines for word in line.words)


@pytest.mark.parametrize("name", PRODUCERS)
def test_the_bars_of_formulas_are_not_rules(name):
    assert not any(read_sheet(page).rules for page in pymupdf.open(FIXTURES / f"{name}.pdf"))


@pytest.mark.parametrize("name", PRODUCERS)
def test_the_order_of_drawing_does_not_matter(name):
    expected = formulas_in(sheet_of(*first_page(name)).lines)
    drawing, bounds = first_page(name)
    random.Random(1).shuffle(drawing.glyphs)
    drawing.rules.reverse()
    drawing.covers.clear()
    assert formulas_in(sheet_of(drawing, bounds).lines) == expected


@pytest.mark.parametrize(
    ("latex", "tag"),
    [
        (r"H=\begin{bmatrix} A & B & 0 \end{bmatrix}", ""),
        (r"\begin{aligned} a_1 &=b+c \\ \vdots & \\ a_n &=d \end{aligned}", ""),
        (r"\begin{aligned} p &=q+r+s \\ t &=u \end{aligned}", ""),
        ("z=y+2", ""),
        (r"\begin{array}{ll} a=1 & b=20 \\ c=300 & d=4 \end{array}", ""),
        (r"e^{-\frac{x_i^2}{2}}\le\sigma_{\mathrm{tot}}", ""),
        (r"\boldsymbol{\mathcal{L}}={}^a T_b{}^b T_c", "MCT"),
        (r"\mathbf{y}=z\quad\text{if and only if}\quad y_k=0", ""),
        (r"\begin{aligned} F &=a+b+c \\ &+d+e \end{aligned}", "1"),
        (r"\begin{aligned} U &=\sum_i n_i \\ V &=\frac{\sum_i m_i}{2} \end{aligned}", ""),
        ("k=m^2", ""),
    ],
)
def test_displays_of_lecture_notes_in_bitmap_fonts(latex, tag):
    assert (latex, tag) in [(line.words[0].text, line.tag) for line in lines_of("notes") if line.display]


def test_a_dot_in_place_of_an_argument_makes_a_formula():
    assert formulas_in(lines_of("notes"))[-3:] == [r"\operatorname{Norm}(\cdot)", r"[\cdot;\cdot]", r"\|\cdot\|"]


def test_prose_in_bitmap_fonts_has_its_styles_and_quotes():
    words = {(word.text, word.bold, word.italic) for line in lines_of("notes") for word in line.words}
    assert {("not", True, False), ("new", False, True), ("“it’s", False, False), ("LATEX.”", False, False)} <= words


def test_the_names_of_tex_glyphs_overrule_a_wrong_unicode_map():
    document = pymupdf.open(FIXTURES / "pdftex-modern.pdf")
    for xref in {font[0] for page in document for font in page.get_fonts() if "CMMI" in font[3]}:
        table = int(document.xref_get_key(xref, "ToUnicode")[1].split()[0])
        document.update_stream(table, document.xref_stream(table).replace(b"<03C0>", b"<00C3>"))
    page = pymupdf.open(stream=document.tobytes())[0]
    assert "Ã" in page.get_text()
    assert formulas_in(read_sheet(page).lines)[0] == ALL[0]


def test_an_unknown_glyph_makes_its_formula_unread():
    drawing, bounds = first_page("pdftex-modern")
    next(glyph for glyph in drawing.glyphs if glyph.text == "π").text = UNKNOWN
    sheet = sheet_of(drawing, bounds)
    assert kinds_of_displays(sheet)[:2] == ["unread", "formula"]
    assert next(line for line in sheet.lines if line.display).tag == "2.1"


def test_a_bar_that_explains_nothing_makes_its_formula_unread():
    drawing, bounds = first_page("pdftex-modern")
    integral = next(glyph for glyph in drawing.glyphs if glyph.text == "∫").ink
    drawing.rules.append(Box(integral.right + 9, integral.bottom - 4, integral.right + 30, integral.bottom - 3.6))
    assert kinds_of_displays(sheet_of(drawing, bounds))[:2] == ["unread", "formula"]


@pytest.mark.parametrize("seed", range(10))
def test_jumbled_glyphs_still_make_a_sheet(seed):
    drawing, bounds = first_page(list(PRODUCERS)[seed % len(PRODUCERS)])
    chance = random.Random(seed)
    characters = sorted({glyph.text for glyph in drawing.glyphs})
    for glyph in chance.sample(drawing.glyphs, len(drawing.glyphs) // 3):
        glyph.text = chance.choice(characters)
        glyph.size *= chance.choice([0.5, 0.7, 1, 1.4])
        glyph.y += chance.uniform(-4, 4)
    words = [word for line in sheet_of(drawing, bounds).lines for word in line.words]
    assert words
    assert all(bool(word.text) != (word.kind == "unread") for word in words)
