import random
from collections import Counter
from dataclasses import replace

import pytest

from ocr.geometry import Box
from ocr.sheet import Line, Word
from tests.ocr.sheets import FILLER, blocks_of, line, main_markdown, openings, prose


def two_columns(names, top, **style):
    places = [(72, top), (72, top + 80), (320, top), (320, top + 80)]
    return [each for name, (x, y) in zip(names, places, strict=True) for each in prose(name, x, y, 44, **style)]


def test_columns_with_gaps_at_the_same_height_are_read_whole():
    assert openings(blocks_of(*two_columns(["One", "Two", "Three", "Four"], 100))) == ["One", "Two", "Three", "Four"]


def test_text_across_the_page_ends_the_columns_above_it():
    blocks = blocks_of(*two_columns("ABCD", 100), *prose("Wide", 72, 290), *two_columns("EFGH", 360))
    assert openings(blocks) == [*"ABCD", "Wide", *"EFGH"]


def test_a_picture_across_the_page_ends_the_columns_above_it():
    blocks = blocks_of(*two_columns("ABCD", 100), *two_columns("EFGH", 450), pictures=(Box(72, 280, 540, 430),))
    assert openings(blocks) == [*"ABCDEFGH"]


def test_a_short_heading_under_columns_belongs_to_what_follows():
    blocks = blocks_of(*two_columns("ABCD", 100), line("Next", 72, 290, 14), *prose("Wide", 72, 312))
    assert openings(blocks) == [*"ABCD", "Next", "Wide"]


def test_right_to_left_columns_start_at_the_right():
    def mirrored(each):
        words = tuple(
            replace(w, box=Box(612 - w.box.right, w.box.top, 612 - w.box.left, w.box.bottom)) for w in each.words
        )
        return replace(each, words=words, box=Box.around(word.box for word in words), direction="rtl")

    assert openings(blocks_of(*map(mirrored, two_columns("ABCD", 100)))) == [*"ABCD"]


def test_vertical_lines_are_read_leftwards_and_tier_by_tier():
    def down(text, right, top):
        box = Box(right - 10, top, right, top + 10 * len(text))
        return Line((Word(text, box, 10),), box, 10, "vertical")

    upper, lower = (
        ["春の川は山から土を運び平野に残してゆき", "農家はそこで麦を育てる。"],
        ["古い道は今も岸に沿って水車小屋まで続き", "橋で終わる。"],
    )
    lines = [down(text, 500 - 15 * i, top) for tier, top in ((upper, 100), (lower, 330)) for i, text in enumerate(tier)]
    assert main_markdown(blocks_of(*lines)) == ["".join(upper), "".join(lower)]


def test_a_quotation_across_the_gutter_does_not_mix_the_columns():
    def column(name, left, narrow_left):
        full = [line(f"{name} " + "word " * 8, left, 100 + 12 * row) for row in (0, 1, 2, 3, 10, 11, 12)]
        return full + [line(f"{name} " + "word " * 4, narrow_left, 100 + 12 * row) for row in range(4, 10)]

    quotation = [line("Quoted words set large", 225, 160 + 16 * row, 14) for row in range(3)]
    text = " ".join(main_markdown(blocks_of(*column("left", 72, 72), *column("right", 320, 420), *quotation)))
    assert text.rindex("left") < text.index("right") <= text.rindex("right") < text.index("Quoted")


@pytest.mark.parametrize("numbers", ["1234", "1324"])
def test_numbered_cards_are_read_by_their_numbers(numbers):
    places = [(72, 100), (320, 100), (72, 220), (320, 220)]
    lines = []
    for number, (x, y) in zip(numbers, places, strict=True):
        lines += [line(f"{number}. Card", x, y, 13, bold=True), *prose("Text", x, y + 25, 44)]
    assert [block.text[0] for block in blocks_of(*lines) if block.kind == "heading"] == [*"1234"]


def test_terms_stay_with_their_meanings():
    lines = [
        line("silt", 72, 100),
        *prose("Fine", 160, 100, 70),
        line("barley", 72, 150),
        *prose("Grain", 160, 150, 70),
    ]
    assert [text[:12] for text in main_markdown(blocks_of(*lines))] == ["silt Fine th", "barley Grain"]


def test_a_paragraph_goes_on_in_the_next_column_past_a_footnote():
    left = [
        line("Water runs down from the hills and leaves its", 72, 600),
        line("silt on the plain where farmers grow their bar-", 72, 612),
    ]
    note = line("^1 Mostly in spring.", 72, 650, 8)
    blocks = blocks_of(*prose("Before", 72, 520, 46), *left, note, *prose("ley and", 330, 520, 46))
    assert [block.kind for block in blocks] == ["paragraph", "paragraph", "footnote"]
    assert blocks[1].text.endswith(f"grow their barley and {FILLER}.")


@pytest.mark.parametrize("seed", range(20))
def test_no_word_is_lost_or_repeated_however_lines_are_scattered(seed):
    chance = random.Random(seed)
    lines = [
        line(
            " ".join(f"w{index}x{part}" for part in range(chance.randint(1, 6))),
            chance.uniform(0, 500),
            chance.uniform(0, 780),
            chance.choice([6, 10, 10, 10, 24]),
            direction=chance.choice(["ltr"] * 8 + ["rtl", "vertical", "sideways"]),
            bold=chance.random() < 0.1,
            mono=chance.random() < 0.1,
        )
        for index in range(chance.randint(1, 150))
    ]
    blocks = blocks_of(*lines)
    assert Counter(" ".join(block.text for block in blocks).split()) == Counter(w.text for e in lines for w in e.words)
    assert all(block.page == 1 and block.box for block in blocks)


def test_a_formula_that_overruns_the_gutter_does_not_mix_the_columns():
    wide = replace(line("$" + "x" * 49 + "$", 72, 165), display=True)
    right = [line("right " + "word " * 7, 320, 100 + 12 * row) for row in range(12)]
    blocks = blocks_of(*prose("One", 72, 100, 47), wide, *prose("Two", 72, 185, 47), *right)
    assert [word[:3] for word in openings(blocks)] == ["One", "$$x", "Two", "rig"]


def test_a_line_read_across_the_gutter_is_cut_there():
    left, right = (
        [line(f"{name} " * 9, x, 100 + 12 * row) for row in range(8)] for name, x in (("west", 72), ("east", 305))
    )
    across = Line(left[3].words + right[3].words, Box.around([left[3].box, right[3].box]), 10)
    blocks = blocks_of(*left[:3], *right[:3], across, *left[4:], *right[4:])
    assert " ".join(main_markdown(blocks)).split() == ["west"] * 72 + ["east"] * 72


def test_short_lines_round_a_centred_formula_are_not_a_column():
    formula = replace(line("$a=b$", 290, 120), display=True)
    assert openings(blocks_of(line("Hence", 72, 100), formula, line("as claimed.", 72, 140))) == [
        "Hence",
        "$$a=b$$",
        "as",
    ]


def test_authors_side_by_side_come_before_the_columns():
    title = line("Silt in the Lower River of the Plain", 126, 100, 20)
    authors = [line("West a@example.org", 120, 150), line("East b@example.org", 380, 150)]
    columns = [*prose("Left", 72, 200, 42), *prose("Right", 320, 200, 42)]
    text = " ".join(main_markdown(blocks_of(title, *authors, *columns)))
    assert text.index("West") < text.index("East") < text.index("Left") < text.index("Right")


def test_notes_hard_against_a_scan_s_text_stay_out_of_its_sentences():
    text = [line(FILLER[:43] + "s", 72, 200 + 12 * index, scanned=True) for index in range(10)]
    notes = [
        line(word, 294, 212 + 9 * index, 7, scanned=True) for index, word in enumerate(["Floods", "upon", "farms"])
    ]
    assert main_markdown(blocks_of(*text, *notes))[1:] == ["Floods upon farms"]
