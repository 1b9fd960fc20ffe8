import random

import pymupdf
import pytest

from ocr.blocks import UNREAD_FORMULA
from ocr.glyphs.sheets import read_sheet
from ocr.pdf.garbling import is_garbled
from ocr.pdf.trust import find_doubts, looks_unreliable
from ocr.scans.checking import disagreement
from ocr.scans.networks import Networks
from tests.ocr.scanning import FOG, NOON, assert_reads, picture_of, printed, read, saved, scan_of, text_of
from tests.ocr.test_scan_languages import OTHERS, RUSSIAN

PROSE = f"{FOG} {NOON}"
HONEST = [
    PROSE,
    PROSE.upper(),
    RUSSIAN,
    *OTHERS.values(),
    "Strč prst skrz krk, řekl vlk. Čtvrthrst zrn zmrzl, krtci prchli přes vrch a zvlhlý smrk zmlkl. " * 2,
    "Mae'r cychod yn aros yn yr harbwr drwy'r bore, ac mae'r niwl yn drwchus dros yr afon wrth ymyl y bwthyn.",
    "for (int idx = 0; idx < buf->len; ++idx) { dst[idx] = strcmp(src, tmp) ? ptr[idx] : NULL; printf(fmt, idx); } "
    * 2,
    "12.5 (3.1) 14% -0.03* $1,200 #4 " * 10,
    "∀ε>0 ∃δ>0: |x−a|<δ ⇒ |f(x)−f(a)|<ε, ∑ αᵢ𝑥ᵢ ≤ ∫ sin θ dθ " * 4,
]


def shifted(text, by):
    return "".join(chr(ord(letter) + by) if letter != " " else letter for letter in text)


@pytest.mark.parametrize("text", HONEST, ids=range(len(HONEST)))
def test_real_text_is_not_garbled(text):
    assert not is_garbled(text)


@pytest.mark.parametrize(
    "text",
    [
        *(shifted(PROSE, by) for by in (-1, 1, 3, -29)),
        "\ufffd" * 40,
        shifted(PROSE, 0xF000),
        RUSSIAN.encode("cp1251").decode("latin-1"),
        "".join(map(chr, random.Random(0).sample(range(0x3400, 0x9FFF), 100))),
    ],
    ids=range(8),
)
def test_what_broken_maps_give_is_garbled(text):
    assert is_garbled(text)


def plain_page(text=PROSE):
    document = pymupdf.open()
    document.new_page(width=360, height=420).insert_textbox((30, 30, 330, 200), text)
    return document


def with_map(document, meaning):
    """Gives the page's font a Unicode map."""
    pairs = "".join(f"<{code:02x}> <{ord(meaning(chr(code))):04x}>\n" for code in range(33, 127))
    xref = document.get_new_xref()
    document.update_object(xref, "<<>>")
    document.update_stream(
        xref,
        f"1 begincodespacerange <00> <ff> endcodespacerange 94 beginbfchar {pairs} endbfchar".encode(),
    )
    document.xref_set_key(document[0].get_fonts()[0][0], "ToUnicode", f"{xref} 0 R")
    return pymupdf.open(stream=document.tobytes())


def as_curves(document):
    drawing = pymupdf.open(stream=document[0].get_svg_image(text_as_path=True).encode(), filetype="svg")
    return pymupdf.open(stream=drawing.convert_to_pdf())


def watermarked():
    document = scan_of(plain_page())
    document[0].insert_text(
        (60, 130), "DRAFT", fontsize=50, color=0.5, morph=(pymupdf.Point(60, 130), pymupdf.Matrix(30))
    )
    return document


def with_ocr_layer(text):
    document = scan_of(plain_page())
    document[0].insert_textbox((30, 30, 330, 200), text, render_mode=3)
    return document


LIARS = {
    "broken map": lambda: with_map(plain_page(), lambda letter: shifted(letter, -1)),
    "curves": lambda: as_curves(plain_page()),
    "scan": lambda: scan_of(plain_page()),
    "watermarked scan": watermarked,
}


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.delattr(Networks, "text_map")
    monkeypatch.delattr(Networks, "read")


@pytest.mark.parametrize("make", LIARS.values(), ids=LIARS)
def test_a_page_that_lies_is_read_by_ocr(make):
    document = make()
    assert looks_unreliable(document[0], document[0].get_text())
    page = read(document)
    assert page.method == "scan"
    assert text_of(page).replace("DRAFT", "").split() == PROSE.split()


@pytest.mark.parametrize("make", LIARS.values(), ids=LIARS)
def test_the_text_engine_says_that_such_a_page_needs_ocr(make, no_ocr):
    page = read(make(), "text")
    assert (page.method, page.blocks) == ("unread", ())
    assert "engine auto or scan" in page.notice


def test_an_honest_page_with_a_photograph_needs_no_ocr(no_ocr):
    document = plain_page()
    document[0].insert_image(
        (30, 200, 330, 400), pixmap=pymupdf.Pixmap(pymupdf.csRGB, 30, 20, random.Random(0).randbytes(1800), 0)
    )
    assert not looks_unreliable(document[0], document[0].get_text())
    page = read(document)
    assert (page.method, text_of(page)) == ("text", PROSE)


def test_text_that_only_looks_like_a_cipher_is_kept():
    cipher = shifted(PROSE.lower().replace("z", "").replace(".", ""), 1)
    page = read(plain_page(cipher))
    assert (page.method, text_of(page)) == ("text", cipher)


def test_a_few_latin_lines_do_not_speak_for_a_page_in_another_script(no_ocr):
    page = printed(f"<p>Harbour news</p><p>{RUSSIAN} {RUSSIAN}</p>")[0]
    assert disagreement(page, read_sheet(page), Networks(1)) == 0


def test_a_bad_ocr_layer_is_replaced():
    assert text_of(read(with_ocr_layer(PROSE.replace("h", "b")))) == PROSE


def test_a_good_ocr_layer_is_kept(monkeypatch):
    monkeypatch.delattr(Networks, "text_map")
    assert text_of(read(with_ocr_layer(PROSE))) == PROSE


def test_words_with_lost_letters_are_mended():
    page = read(with_map(plain_page(), lambda letter: "\ue000" if letter == "k" else letter))
    assert (page.method, text_of(page)) == ("text", PROSE)


def test_a_passage_in_a_picture_is_read_beside_the_real_text():
    document = plain_page(f"{FOG} {FOG} {FOG}")
    document[0].insert_image((0, 200, 360, 420), stream=saved(picture_of(printed(f"{NOON} {NOON} {NOON}"))))
    assert_reads(read(document), " ".join([FOG] * 3 + [NOON] * 3))


def test_the_picture_of_a_formula_is_an_unread_formula():
    formula = pymupdf.open()
    formula.new_page(width=110, height=24).insert_text((6, 16), "f(x) = 2x + y - 1", fontname="tiit", fontsize=13)
    document = plain_page()
    document[0].insert_image((120, 150, 230, 174), stream=saved(picture_of(formula)))
    document[0].insert_text((310, 166), "(7)")
    block = read(document).blocks[-1]
    assert (block.kind, UNREAD_FORMULA in block.text) == ("formula", True)
    assert [(region.tag, region.box) for region in block.regions] == [("7", pytest.approx((120, 150, 230, 174), abs=3))]


def with_type3_text(glyph_name, letters):
    document = plain_page()
    page, drawing, font = document[0], document.get_new_xref(), document.get_new_xref()
    document.update_object(drawing, "<<>>")
    document.update_stream(drawing, b"500 0 0 0 400 500 d1 0 0 400 500 re f")
    document.update_object(
        font,
        "<</Type/Font/Subtype/Type3/BaseFont/Plot/FontBBox[0 0 500 500]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 97"
        f"/LastChar 97/Widths[500]/Encoding<</Differences[97/{glyph_name}]>>"
        f"/CharProcs<</{glyph_name} {drawing} 0 R>>>>",
    )
    resources = int(document.xref_get_key(page.xref, "Resources")[1].split()[0])
    document.xref_set_key(resources, "Font/Plot", f"{font} 0 R")
    document.update_stream(
        page.get_contents()[0], page.read_contents() + b" BT /Plot 10 Tf 30 60 Td (%s) Tj ET" % (b"a" * letters)
    )
    return pymupdf.open(stream=document.tobytes())


@pytest.mark.parametrize(("glyph_name", "letters", "doubted"), [("a", 50, False), ("g7", 2, False), ("g7", 50, True)])
def test_a_type3_font_is_doubted_only_if_it_numbers_its_glyphs_and_writes_much(glyph_name, letters, doubted):
    document = with_type3_text(glyph_name, letters)
    doubts = find_doubts(document[0], read_sheet(document[0]))
    assert bool(doubts and doubts.unmapped) == doubted


def test_a_colour_bar_raises_no_doubt():
    document = plain_page()
    document[0].insert_image((60, 300, 240, 309), pixmap=pymupdf.Pixmap(pymupdf.csRGB, 20, 1, b"\xff\x40\0" * 20, 0))
    assert find_doubts(document[0], read_sheet(document[0])) is None
