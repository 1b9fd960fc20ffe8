from dataclasses import replace

import pytest

from ocr.blocks import UNREAD_FORMULA, Region
from ocr.geometry import Box
from tests.ocr.sheets import FILLER, aside, blocks_of, line, main_markdown, openings, prose

BODY = [*prose("First", 72, 200), *prose("Second", 72, 250)]


def under_body(*lines, **drawn):
    return main_markdown(blocks_of(*BODY, *lines, **drawn))[2:]


def test_an_empty_sheet_has_no_blocks():
    assert blocks_of() == ()


@pytest.mark.parametrize("pitch", [1.2, 2.3])
def test_an_indent_starts_a_paragraph_at_any_line_spacing(pitch):
    lines = [*prose("One", 72, 100, indent=4, pitch=pitch), *prose("Two", 72, 100 + 30 * pitch, indent=4, pitch=pitch)]
    assert main_markdown(blocks_of(*lines)) == [f"One {FILLER}.", f"Two {FILLER}."]


def test_references_with_hanging_indents_are_kept_apart():
    lines = []
    for index, name in enumerate(["Adams", "Brown", "Clark"]):
        top = 100 + 24 * index
        lines += [line(f"{name}, A. {FILLER[:70]}", 72, top), line(f"Rivers and {FILLER[:62]} 1990.", 87, top + 12)]
    assert openings(blocks_of(*lines)) == ["Adams,", "Brown,", "Clark,"]


def test_headings_are_told_by_size_weight_and_number():
    lines = [line("A Long Title That", 150, 100, 20), line("Wraps", 210, 124, 20), line("2.1", 72, 180, bold=True)]
    blocks = blocks_of(*lines, line("Methods", 105, 180, bold=True), *BODY)
    assert main_markdown(blocks)[:2] == ["# A Long Title That Wraps", "### 2.1 Methods"]


def test_a_bold_sentence_is_not_a_heading():
    assert under_body(line("Never open the gate.", 72, 310, bold=True)) == ["Never open the gate."]


def test_lists_nest_and_keep_their_numbers():
    items = [("1. Dig", 72), ("• deep", 90), ("(a) by hand", 108), ("• wide", 90), ("2. Sow", 72)]
    lines = [line(text, left, 310 + 12 * index) for index, (text, left) in enumerate(items)]
    assert under_body(*lines) == ["1. Dig", "    - deep", "        - (a) by hand", "    - wide", "2. Sow"]


def test_a_number_that_happens_to_start_a_line_is_not_an_item():
    lines = [line(f"Water {FILLER[:80]} in", 72, 100), line(f"12. Then {FILLER[:79]}", 72, 112), line("ends.", 72, 124)]
    assert [block.kind for block in blocks_of(*lines)] == ["paragraph"]


def test_drawn_bullets_make_a_list():
    dots = (Box(80, 313, 84, 317), Box(80, 325, 84, 329))
    assert under_body(line("oats", 92, 310), line("rye", 92, 322), curves=dots) == ["- oats", "- rye"]


def test_code_keeps_its_indents_and_blank_lines():
    texts = {310: "def sow(field):", 322: "    dig(field)  # *deep*", 346: "sow(north)"}
    lines = [line(text, 90, top, mono=True) for top, text in texts.items()]
    assert under_body(*lines) == ["```\ndef sow(field):\n    dig(field)  # *deep*\n\nsow(north)\n```"]


def test_a_typewritten_page_is_not_code():
    assert [block.kind for block in blocks_of(*prose("Typed", 72, 100, mono=True))] == ["paragraph"]


def test_a_caption_is_not_a_sentence_about_a_figure():
    blocks = blocks_of(line("Figure 2: The mill.", 72, 200), line("Figure 2 shows the mill.", 72, 300))
    assert [block.kind for block in blocks] == ["caption", "paragraph"]


def test_contents_become_a_list_without_dots():
    lines = [line("1 Rivers " + ". " * 30 + "3", 72, 310), line("1.1 Silt " + ". " * 28 + "14", 87, 322)]
    assert under_body(*lines) == ["- 1 Rivers … 3", "    - 1.1 Silt … 14"]


def test_a_drop_cap_rejoins_its_word():
    beside = [line("ater runs down from the hills and", 94, 100), line("leaves its silt on the plain that", 94, 112)]
    blocks = blocks_of(line("W", 72, 96, 36), *beside, line("the farmers plough.", 72, 124), *BODY)
    assert blocks[0].text == "Water runs down from the hills and leaves its silt on the plain that the farmers plough."


def test_formulas_are_marked_and_prose_is_escaped():
    display = replace(line("$E=mc^2$", 250, 340), display=True, tag="3")
    assert under_body(line("# Pay $5 for $x_1$ *now*", 72, 310), display) == [
        r"\# Pay \$5 for $x_1$ \*now\*",
        r"$$E=mc^2\tag{3}$$",
    ]


def test_unread_formulas_say_where_they_are():
    inline, display = line("Take ? here.", 72, 310), replace(line("?", 250, 340), display=True, tag="4")
    sentence, formula = blocks_of(*BODY, inline, display)[2:]
    assert (sentence.text, sentence.regions) == (
        f"Take {UNREAD_FORMULA} here.",
        (Region("formula", inline.words[1].box),),
    )
    assert (formula.kind, formula.method, formula.regions) == (
        "formula",
        "unread",
        (Region("formula", display.box, "4"),),
    )


def test_a_scan_is_read_through_its_uneven_sizes():
    lines = [
        replace(each, size=size) for each, size in zip(prose("Old", 72, 200, scanned=True), (9.2, 11, 10), strict=True)
    ]
    assert [(block.kind, block.method) for block in blocks_of(*lines)] == [("paragraph", "scan")]


def test_heads_feet_and_stamps_are_set_aside_on_a_single_page():
    stamp = line("Draft", 10, 400, direction="sideways")
    blocks = blocks_of(line("River Studies", 72, 40, 9), *BODY, stamp, line("17", 300, 700))
    assert aside(blocks) == ["River Studies", "Draft", "17"]
    assert (blocks[0].text, blocks[-1].text) == ("River Studies", "17")


@pytest.mark.parametrize(
    "edge",
    [
        line("3 Results", 72, 50, bold=True),
        line("ends on this page.", 72, 50),
        line("Table 4: Yields by year", 72, 50, 9),
        line("Slide Title", 72, 30, 24),
        line("^2 See the parish records", 72, 740, 8),
    ],
    ids=lambda edge: edge.words[1].text,
)
def test_content_near_an_edge_stays(edge):
    assert aside(blocks_of(edge, *BODY)) == []


def test_line_numbers_are_set_aside():
    text = prose("Counted", 72, 200, 20)
    blocks = blocks_of(*text, *(line(str(n), 40, each.box.top, 7) for n, each in enumerate(text, 1)))
    assert main_markdown(blocks) == [f"Counted {FILLER}."]
    assert aside(blocks)[0].startswith("1 2 3")


def test_a_charts_labels_are_kept_outside_the_main_content():
    curves = tuple(Box(150 + 30 * step, 320 + 9 * step, 180 + 30 * step, 420) for step in range(8))
    labels = [line("rainfall", 200, 370, 7), line("40", 135, 350, 7)]
    blocks = blocks_of(*BODY, *labels, line("Figure 1: Rain.", 220, 450), curves=curves)
    assert openings(blocks) == ["First", "Second", "Figure"]
    assert aside(blocks) == ["40 rainfall"]


def test_prose_in_a_drawn_frame_is_content():
    frame = tuple(Box(60, 190 + step, 540, 300) for step in range(8))
    assert aside(blocks_of(*BODY, line("Figure 1: Rain.", 220, 320), curves=frame)) == []


def test_an_author_is_not_a_heading():
    title = [line("Silt in the Lower River", 72, 110, 20), line("First Author", 72, 145, 12, bold=True)]
    blocks = blocks_of(*title, line("Department of Geography", 72, 162), *BODY)
    assert [block.kind for block in blocks[:3]] == ["heading", "paragraph", "paragraph"]


def test_the_widely_set_lines_of_a_title_are_one_heading():
    title = [line("Silt in the Lower River of the Plain", 126, 100, 20), line("And Its Uses", 246, 142, 20)]
    assert main_markdown(blocks_of(*title, *BODY))[0] == "# Silt in the Lower River of the Plain And Its Uses"


def test_the_numbered_lines_of_a_form_stay_apart():
    texts = [
        "8a Interest that is taxed . . . 8a",
        "b Interest that is exempt . . 8b",
        "9 Rents and all royalties paid 9",
    ]
    lines = [line(text, 72, 310 + 12 * index) for index, text in enumerate([*texts, "10 Refunds of the local tax 10"])]
    assert [text.split()[-1] for text in under_body(*lines)] == ["8a", "8b", "9", "10"]


def test_one_line_with_a_number_far_to_its_right_is_not_contents():
    assert under_body(line("Issued by the office", 72, 310), line("12", 400, 310)) == ["Issued by the office 12"]
