import subprocess
import sys

import numpy as np
import pymupdf
import pytest
from PIL import Image, ImageOps

from ocr.blocks import UNREAD_FORMULA
from ocr.geometry import Box
from ocr.pdf.pixels import grey_pixels
from ocr.scans.cuts import Cut, spans_of
from ocr.scans.ink import marks, window
from ocr.scans.lines import steady_sizes
from ocr.scans.networks import Reading
from ocr.scans.spreads import split_spread
from ocr.scans.strips import Strip
from tests.ocr.scanning import (
    FOG,
    NOON,
    assert_reads,
    picture_of,
    printed,
    read,
    scan_of,
    scanned,
    sheet_of,
    text_of,
    words_of,
)


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 4, 187])
def test_a_page_is_turned_upright_and_its_boxes_lie_on_the_words(angle):
    picture = picture_of(printed(FOG)).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    document = scanned(picture)
    page = read(document)
    assert_reads(page, FOG)
    assert (page.method, page.notice) == ("scan", "")
    assert abs((page.turn - angle + 180) % 360 - 180) < 0.4
    ink = grey_pixels(document[0], page.turn, 1) < 160
    assert window(ink, Box.around(block.box for block in page.blocks).grown(2)).sum() == ink.sum() > 0


def lit_from_one_side(picture):
    levels = np.asarray(picture) * np.linspace(0.35, 0.95, picture.width)[None, :, None] * (1, 0.9, 0.7)
    return Image.fromarray((levels + np.random.default_rng(0).normal(20, 4, levels.shape)).clip(0, 255).astype("uint8"))


@pytest.mark.parametrize("spoil", [ImageOps.invert, lit_from_one_side, lambda picture: picture.reduce(2)])
def test_poor_pictures_are_read(spoil):
    assert_reads(read(scanned(spoil(picture_of(printed(FOG))))), FOG)


def test_words_have_their_own_boxes_and_headings_their_size():
    document = printed(f'<p style="font: bold 18px serif">The Harbour</p><p>{FOG}</p>')
    heading, *body = sheet_of(scan_of(document)).lines
    word = next(word for line in body for word in line.words if word.text == "keeper")
    assert word.box == pytest.approx(tuple(document[0].search_for("keeper")[0]), abs=4)
    assert heading.size == pytest.approx(18, rel=0.15)
    assert heading.words[0].bold and not word.bold
    assert len({line.size for line in body}) == 1


def test_noisy_sizes_settle_on_the_commonest():
    assert steady_sizes([10, 10.4, 9.6, 10, 14], [60, 50, 50, 60, 20]) == pytest.approx([10, 10, 10, 10, 14])


def columns(width, height, left, right):
    document = pymupdf.open()
    page = document.new_page(width=width, height=height)
    for box, text in ((left, FOG), (right, NOON)):
        assert page.insert_textbox(box, f"{text} " * 3, fontsize=10, align=pymupdf.TEXT_ALIGN_JUSTIFY) >= 0
    return scan_of(document)


def test_no_line_crosses_a_narrow_gutter():
    sheet = sheet_of(columns(400, 400, (20, 30, 195.5, 390), (204.5, 30, 380, 390)))
    assert len(sheet.lines) > 20
    assert not [words_of(line) for line in sheet.lines if line.box.left < 190 and line.box.right > 210]
    assert len(split_spread(sheet)) == 1


def test_a_spread_is_two_sheets():
    left, right = split_spread(sheet_of(columns(500, 330, (30, 30, 215, 320), (285, 30, 470, 320))))
    assert words_of(left.lines[0]).startswith("In the morning")
    assert words_of(right.lines[0]).startswith("By noon")
    assert left.bounds.right == right.bounds.left == pytest.approx(250, abs=10)


def test_a_ruled_table_keeps_its_cells_and_a_photograph_is_a_picture():
    document = printed(FOG, height=420)
    page = document[0]
    for row, cells in enumerate([("Boat", "Crew"), ("Petrel", "1"), ("Gannet", "7"), ("Tern", "3")]):
        for column, cell in enumerate(cells):
            box = pymupdf.Rect(60 + 90 * column, 110 + 22 * row, 150 + 90 * column, 132 + 22 * row)
            page.draw_rect(box, width=0.7)
            page.insert_text(box.bl + (8, -7), cell)  # noqa: RUF005
    clouds = np.random.default_rng(0).integers(0, 200, (9, 12), "uint8")
    picture = picture_of(document)
    picture.paste(Image.fromarray(clouds).resize((400, 300), Image.Resampling.BICUBIC), (150, 500))
    document = scanned(picture)
    table = next(block for block in read(document).blocks if block.kind == "table")
    assert "| Petrel | 1 |\n| Gannet | 7 |" in table.markdown
    assert sheet_of(document).pictures == (pytest.approx((72, 240, 264, 384), abs=8),)


def test_a_raised_digit_is_not_flattened():
    page = read(scan_of(printed('The tank holds 10<sup style="font-size: 8px">6</sup> litres of sea water in all.')))
    assert "10⁶ litres" in text_of(page)


def test_a_displayed_formula_is_unread_with_its_number_and_a_box_that_crops_it():
    document = printed(f'{FOG}<p style="margin-top: 75px">{NOON}</p>', height=260)
    page = document[0]
    page.insert_text((120, 115), "y = 2x +", fontname="tiit")
    page.insert_text((168, 107), "a + b", fontname="tiit")
    page.draw_line((165, 112), (197, 112), width=0.5)
    page.insert_text((168, 124), "c + d", fontname="tiit")
    page.insert_text((310, 115), "(3)", fontname="tiro")
    blocks = read(scan_of(document)).blocks
    assert [block.kind for block in blocks] == ["paragraph", "formula", "paragraph"]
    (region,) = blocks[1].regions
    assert UNREAD_FORMULA in blocks[1].text
    assert region.tag == "3"
    assert region.box == pytest.approx((118, 97, 199, 127), abs=5)


def test_plain_sums_and_code_stay_text():
    text = text_of(read(scan_of(printed(f"<p>{FOG} It rose (n = 20).</p><p>total = price * 2;</p><p>x = y + 1</p>"))))
    assert "(n = 20)" in text and "total = price" in text and UNREAD_FORMULA not in text


def test_chinese_is_read_in_rows():
    text = "早晨河面上有浓雾，船只很久没有离开港口。看守灯塔的人记下了风力和水位。"
    assert_reads(read(scan_of(printed(text))), text)


def test_japanese_is_read_in_columns_from_the_right():
    document = pymupdf.open()
    page = document.new_page(width=220, height=300)
    wanted = ["朝は川の上に濃い霧がかかり", "船は長いあいだ港を出なかった", "昼には空が晴れて風もやんだ"]
    for column, text in enumerate(wanted):
        for row, character in enumerate(text):
            page.insert_text((140 - 26 * column, 45 + 15 * row), character, fontname="japan", fontsize=15)
    page = read(scan_of(document))
    assert page.turn == 0
    assert text_of(page).replace(" ", "") == "".join(wanted)


@pytest.mark.parametrize("engine", ["auto", "text", "scan"])
def test_a_blank_scan_is_an_empty_page(engine):
    page = read(scanned(lit_from_one_side(Image.new("RGB", (500, 700), "white"))), engine)
    assert (page.blocks, page.notice) == ((), "")
    assert page.method != "unread"


@pytest.mark.parametrize("size", [(14_400, 14_400), (14_400, 3), (2, 2)])
def test_a_page_of_any_size_is_survived(size):
    document = pymupdf.open()
    document.new_page(width=size[0], height=size[1])
    page = read(document, "scan")
    assert (page.blocks, page.size) == ((), size)


def test_reading_is_quiet_and_loads_only_what_it_needs(tmp_path):
    printed(FOG).save(tmp_path / "printed.pdf")
    scan_of(printed(FOG)).save(tmp_path / "scan.pdf")
    program = """
import pathlib, sys
from ocr.pdf.file import Pdf
from ocr.reader import read_page
for name in ("printed.pdf", "scan.pdf"):
    page = read_page(Pdf(pathlib.Path(sys.argv[1], name).read_bytes()), 1, "auto", threads=2)
    print(page.method, *sorted({"cv2", "onnxruntime", "rapidocr", "requests"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert (done.stdout.splitlines(), done.stderr) == (["text", "scan cv2 onnxruntime"], "")


def test_a_listing_is_code_with_its_indents_and_prose_is_not():
    listing = "def mean(values, weights):\n    total = 0.0\n    for value in values:\n        total += value ** 2"
    document = printed(FOG)
    document[0].insert_text((30, 110), listing, fontname="cour", fontsize=10, lineheight=1.4)
    blocks = read(scan_of(document)).blocks
    assert [(block.kind, block.text) for block in blocks] == [("paragraph", FOG), ("code", listing)]
    assert "`" not in blocks[0].markdown


def words_in(text, places, blanks, strokes=255):
    pixels = np.zeros((30, 200), np.uint8)
    pixels[::2] = 255
    for start, end in blanks:
        pixels[1::2, start:end] = strokes
    ink = (pixels == 0).astype(np.uint8)
    cut = Cut(Strip.along(Box(0, 0, 200, 30)), pixels, ink, np.empty((0, 5)))
    reading = Reading(text, tuple(place / 200 for place in places), (1.0,) * len(text))
    return [span.text for span in spans_of(cut, reading)]


def test_a_narrow_letter_reported_from_the_space_stays_in_its_word():
    places = (10, 20, 30, 45, 55, 65, 72, 80, 92, 96, 105, 115, 125, 135, 145, 155, 170, 180)
    blanks = [(26, 34), (87, 95), (121, 129), (151, 159)]
    assert words_in("it a will do so on", places, [*blanks, (51, 59)]) == "it a will do so on".split()


def test_a_letter_too_pale_for_the_ink_makes_no_space():
    assert words_in("POWERFUL", range(20, 180, 20), [(41, 61)], strokes=160) == ["POWERFUL"]
    assert words_in("POWERFUL", range(20, 180, 20), [(41, 61)]) == ["PO", "WERFUL"]


def test_marks_keep_their_places_across_blank_rows():
    ink = np.zeros((60, 40), np.uint8)
    ink[5:9, 10:13] = ink[10:12, 10:13] = ink[50:60, 30:32] = 1
    assert marks(ink).tolist() == [[10, 5, 3, 4, 12], [10, 10, 3, 2, 6], [30, 50, 2, 10, 20]]
