"""Words, lines and marks from what a page draws."""

import pymupdf
import pytest

from ocr.geometry import Box
from ocr.glyphs.sheets import read_sheet, sheet_of
from ocr.pdf.drawing.device import read_drawing
from ocr.pdf.drawing.marks import Drawing, Face, Glyph
from ocr.sheet import Sheet

FONTS = {"R": "tiro", "I": "tiit", "B": "tibo", "M": "cour"}


def page_of(content: str) -> pymupdf.Page:
    """The fonts are named as in FONTS, and y runs upwards from the foot of the page."""
    page = pymupdf.open().new_page(width=400, height=400)
    for font in FONTS.values():
        page.insert_text((0, 0), " ", fontname=font)
    for letter, font in FONTS.items():
        content = content.replace(f"/{letter} ", f"/{font} ")
    page.parent.update_stream(page.get_contents()[0], content.encode("latin-1"))
    return page.parent.reload_page(page)


def text(x: float, y: float, words: str, font: str = "R", size: float = 10) -> str:
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET\n"


def said(sheet: Sheet) -> list[str]:
    def shown(word):
        return ("" if word.joined else " ") + (word.text if word.kind == "text" else f"${word.text}$")

    return ["".join(map(shown, line.words)).strip() for line in sheet.lines]


def read(content: str) -> list[str]:
    return said(read_sheet(page_of(content)))


def placed(*marks: tuple[str, float, float]) -> Sheet:
    glyphs = [Glyph(text, Face(), 10, x, x + 10, y, x, y - 8, x + 10, y + 1) for text, x, y in marks if text != " "]
    return sheet_of(Drawing(glyphs), Box(0, 0, 900, 900))


def test_a_glyph_has_its_origin_advance_and_ink():
    (glyph,) = read_drawing(page_of(text(100, 300, "p", size=20))).glyphs
    assert (glyph.text, glyph.left, glyph.right, glyph.y, glyph.size) == ("p", 100, pytest.approx(110), 100, 20)
    assert glyph.ink == pytest.approx((100.1, 90.8, 109.4, 104.3), abs=0.3)


def test_words_carry_their_look_and_have_boxes_of_one_height():
    content = "BT 50 300 Td /R 10 Tf (a ) Tj /B 10 Tf (big ) Tj /I 10 Tf (slanted ) Tj /M 10 Tf (code) Tj ET"
    (line,) = read_sheet(page_of(content)).lines
    assert [(word.text, word.bold, word.italic, word.mono) for word in line.words] == [
        ("a", False, False, False),
        ("big", True, False, False),
        ("slanted", False, True, False),
        ("code", False, False, True),
    ]
    assert {(word.box.top, word.box.bottom) for word in line.words} == {(92, 102)}


def test_a_footnote_mark_is_a_raised_word():
    (line,) = read_sheet(page_of("BT 50 300 Td /R 10 Tf (shown) Tj /R 7 Tf 4 Ts (12) Tj ET")).lines
    assert [(w.text, w.kind, w.raised, w.joined) for w in line.words] == [
        ("shown", "text", False, False),
        ("12", "text", True, True),
    ]


def test_lines_stop_at_a_narrow_gutter():
    column = "one two three four"
    right = 50 + pymupdf.get_text_length(column, "tiro", 10) + 9
    assert read("".join(text(x, y, column) for y in (300, 288, 276, 264) for x in (50, right))) == [column] * 8


def test_one_wide_space_does_not_end_a_line():
    assert read(text(50, 300, "It ends here.") + text(110, 300, "It goes on.")) == ["It ends here. It goes on."]


def test_a_vertical_rule_parts_close_cells():
    assert read(text(50, 300, "12") + text(64, 300, "34") + "62 295 m 62 310 l S") == ["12", "34"]


def test_a_bullet_stays_with_its_item():
    assert read("".join(text(50, y, "1.") + text(66, y, "item") for y in (300, 288, 276))) == ["1. item"] * 3


def test_letter_spacing_does_not_split_words():
    assert read("2.5 Tc " + text(50, 300, "WIDE HEADING")) == ["WIDE HEADING"]


def test_overprinting_is_bold():
    (line,) = read_sheet(page_of(text(50, 300, "Hello") + text(50.3, 300, "Hello"))).lines
    assert [(word.text, word.bold) for word in line.words] == [("Hello", True)]


def test_an_accent_drawn_apart_joins_its_letter():
    assert read(text(50, 300, "cafe") + text(62.8, 300, "\xb4")) == ["café"]


def test_actual_text_replaces_its_glyphs():
    assert read("BT /R 10 Tf 50 300 Td (Dru) Tj /Span <</ActualText (c)>> BDC (k) Tj EMC (ker) Tj ET") == ["Drucker"]


@pytest.mark.parametrize(
    "hidden",
    [
        "1 g " + text(50, 200, "secret"),
        text(50, 200, "secret") + "40 190 100 30 re f",
        "0 0 10 10 re W n " + text(50, 200, "secret"),
        text(500, 200, "secret"),
        text(50, 200, "secret", size=0.1),
        "3 Tr " + text(50, 300, "shown"),
    ],
)
def test_what_a_reader_cannot_see_is_left_out(hidden):
    assert read(text(50, 300, "shown") + hidden) == ["shown"]


def test_white_text_on_a_dark_ground_is_read():
    assert read("40 290 100 30 re f 1 g " + text(50, 300, "shown")) == ["shown"]


def test_an_invisible_layer_is_read_as_prose():
    assert read("3 Tr " + text(50, 300, "x = y", "I")) == ["x = y"]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_turned_page_is_set_upright(rotation):
    page = page_of(text(50, 300, "a line of some length"))
    expected = read_sheet(page).lines[0].box
    page.set_rotation(rotation)
    sheet = read_sheet(page)
    assert (sheet.turn, sheet.lines[0].direction) == (360 - rotation, "ltr")
    assert sheet.lines[0].box == pytest.approx(expected, abs=0.01)


def test_boxes_start_at_the_crop_box():
    page = page_of(text(50, 300, "inside") + text(50, 20, "outside"))
    page.set_cropbox(pymupdf.Rect(40, 80, 300, 300))
    (line,) = read_sheet(page).lines
    assert (line.box.left, line.box.top) == pytest.approx((10, 12))


def test_a_stamp_in_the_margin_is_sideways():
    sheet = read_sheet(
        page_of(text(50, 300, "the main text of the page") + "BT /R 10 Tf 0 1 -1 0 20 100 Tm (a stamp) Tj ET")
    )
    assert said(sheet)[1] == "a stamp"
    assert sheet.lines[1].direction == "sideways"
    assert sheet.lines[1].box.bottom == pytest.approx(300)


def test_paths_are_sorted_by_kind():
    sheet = read_sheet(
        page_of("10 10 50 50 re S 0.8 g 100 10 50 50 re f 10 100 90 1 re f 9 200 m 30 240 60 240 90 200 c S")
    )
    assert (len(sheet.rules), sheet.shades, len(sheet.curves)) == (5, (Box(100, 340, 150, 390),), 1)


def test_white_rules_count_only_on_a_shade():
    sheet = read_sheet(page_of("0.5 g 10 10 100 100 re f 1 G 10 50 m 110 50 l S 10 200 m 110 200 l S"))
    assert [rule.centre_y for rule in sheet.rules] == [350]


@pytest.mark.parametrize(
    ("drawn", "read_as"),
    [
        (".םלוע םולש", "שלום עולם."),
        ("רחא Python 3.11 םע 12.5 ןחבמ", "מבחן 12.5 עם Python 3.11 אחר"),
        ("דוע (ןחבמ) הז", "זה (מבחן) עוד"),
        ("דוע )ןחבמ( הז", "זה (מבחן) עוד"),
        ("דוע %50 הז", "זה 50% עוד"),
        ("דועPython הז ןחבמ", "מבחן זה Python עוד"),
        ("they said םלוע םולש to us all", "they said שלום עולם to us all"),
    ],
)
def test_right_to_left_text_is_in_reading_order(drawn, read_as):
    marks, x = [], 0
    for character in drawn:
        marks.append((character, x, 100))
        x += 3 if character == " " else 10
    assert said(placed(*marks)) == [read_as]


def test_a_ligature_keeps_its_letters_in_order():
    assert said(placed(("م", 0, 100), ("لا", 10, 100), ("س", 20, 100))) == ["سلام"]


def test_a_ring_around_c_is_the_copyright_sign():
    assert said(placed(("◯", 0, 100), ("c", 1, 100))) == ["©"]


def test_underlined_line_numbers_are_no_fraction():
    content = "".join(text(50, 300 - 12 * n, str(n), size=8) + f"50 {298.5 - 12 * n} 4 0.3 re f\n" for n in range(1, 5))
    assert read(content) == ["1", "2", "3", "4"]


def test_small_print_under_a_relation_is_not_its_label():
    note = "a note in small print that runs on for a while under the line"
    for shift in range(12):
        lines = read(text(130 + shift, 300, "x = 1") + text(50, 291, note, size=8))
        assert lines[1:] == [note]


def test_spread_chinese_has_no_spaces():
    assert said(placed(*((character, 12 * index, 100) for index, character in enumerate("这是测试")))) == ["这是测试"]


def test_characters_under_each_other_are_a_column():
    columns = {100: "吾輩は猫である", 84: "名前"}
    sheet = placed(*((c, x, 100 + 10 * index) for x, column in columns.items() for index, c in enumerate(column)))
    assert sorted(said(sheet)) == sorted(columns.values())
    assert {line.direction for line in sheet.lines} == {"vertical"}


@pytest.mark.parametrize(
    "content",
    [
        "(an ) Tj /I 10 Tf (in vivo ) Tj /R 10 Tf (test of ) Tj /I 10 Tf (E. coli) Tj",
        "(about 3 \xd7 4 = 12 \xb1 2 of 50% at 5 \xb5m) Tj",
        "(an area of 5 m) Tj /R 7 Tf 4 Ts (2) Tj",
        "(on the 1) Tj /R 7 Tf 4 Ts (st) Tj",
        "/M 10 Tf (x = f\\(y\\) + 1) Tj",
    ],
)
def test_prose_does_not_turn_into_formulas(content):
    assert "$" not in read(f"BT /R 10 Tf 50 300 Td {content} ET")[0]


def test_italic_letters_with_a_relation_are_a_formula():
    content = "BT 50 300 Td /R 10 Tf (it held for ) Tj /I 10 Tf (p) Tj /R 10 Tf ( < 0.05, as before) Tj ET"
    assert read(content) == ["it held for $p<0.05$, as before"]


def test_a_rule_under_a_group_heading_is_no_fraction_bar():
    sheet = read_sheet(
        page_of(text(104, 300, "Group") + text(102, 284, "Scores") + text(66, 297, "Model") + "101 294 m 130 294 l S")
    )
    assert (sorted(said(sheet)), len(sheet.rules)) == (["Group", "Model", "Scores"], 1)
