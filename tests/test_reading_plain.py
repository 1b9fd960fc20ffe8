import re

import pytest

from native_host.reading.plain import read_text

PROSE = "A colony keeps its brood warm through the winter by clustering, and the bees on the outside take turns inside."
WRAPPED = PROSE.replace("and the", "and\nthe")
INDENTED = "   " + WRAPPED.replace("\n", "\n   ")
VERSE = (
    "The bees go out across the clover field\nAnd home again before the evening rain.\n"
    "They keep whatever summer has to yield\nAnd count it over, grain by golden grain."
)
CHINESE = "蜂群在冬天聚成一团来保持温度，外层的蜜蜂会轮流进入内部取暖，直到春天花开为止，它们才再次飞出蜂巢。"


def blocks_of(*paragraphs):
    text = "\n\n".join(paragraphs)
    blocks = read_text(text, "a.txt").blocks
    assert re.findall(r"\w+", " ".join(block.text for block in blocks)) == re.findall(r"\w+", text)
    return blocks


def outline(*paragraphs):
    return [f"{block.level} {block.text}" for block in blocks_of(*paragraphs) if block.kind == "heading"]


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (["Bees\n====", "Hi.", f"Winter\n------\n{WRAPPED}", "Wasps\n====="], ["1 Bees", "2 Winter", "1 Wasps"]),
        (["=====\nBees\n=====", "Winter\n======", "Hi."], ["1 Bees", "2 Winter"]),
        (["== Bees ==\nHi.", "=== Winter ===", "Hi."], ["1 Bees", "2 Winter"]),
        (["# Bees", "Hi.", "## Winter", "Hi."], ["1 Bees", "2 Winter"]),
        (["1. Bees\n-------", "1.1. Winter\n-----------", "Hi."], ["1 1. Bees", "2 1.1. Winter"]),
        (["Bees", PROSE, "Wasps", WRAPPED], ["1 Bees", "1 Wasps"]),
        (["Insects", "Bees", PROSE, "Wasps", PROSE], ["1 Insects", "2 Bees", "2 Wasps"]),
        ([f"Bees\n{PROSE} {PROSE}\nWasps\nNests\n{PROSE} {PROSE}"], ["1 Bees", "1 Wasps", "2 Nests"]),
        (
            ["Bees", "Bees ::: Winter", PROSE, "Wasps ::: Nests", PROSE],
            ["1 Bees", "2 Bees ::: Winter", "1 Wasps ::: Nests"],
        ),
        (["蜜蜂", CHINESE, "黄蜂", CHINESE], ["1 蜜蜂", "1 黄蜂"]),
    ],
)
def test_headings_and_their_levels(paragraphs, expected):
    assert outline(*paragraphs) == expected


def test_a_numbered_memo_with_contents_and_running_heads():
    assert outline(
        "   The Hive Protocol",
        "Abstract",
        INDENTED,
        "   1. Scope ........ 2\n   2. Dances ....... 3",
        "1.  Scope",
        INDENTED,
        "Keeper          Informational          [Page 2]",
        INDENTED,
        "2.  Dances",
        "2.1.  Round dance",
        INDENTED,
        "References",
        INDENTED,
    ) == ["1 The Hive Protocol", "2 Abstract", "2 1. Scope", "2 2. Dances", "3 2.1. Round dance", "2 References"]


def test_a_book_has_chapters_but_its_contents_do_not():
    contents = "Chapter I. Spring\nChapter II. Summer"
    assert outline(
        "The Hive", contents, WRAPPED, "PART ONE", "CHAPTER I.\nSpring", WRAPPED, VERSE, "CHAPTER II.", "“Hello!”"
    ) == ["1 The Hive", "2 PART ONE", "3 CHAPTER I.", "4 Spring", "3 CHAPTER II."]


def test_a_table_of_contents_gives_levels_to_bare_headings():
    contents = ["1 Life", "1.1 Winter", "2 Honey\n3 Notes"]
    body = ["Life [edit]", "Winter [edit]", "A hive in snow", PROSE, "Honey [edit]", "Sweet.", "Notes [edit]"]
    assert outline(PROSE, *contents, *body) == ["1 Life [edit]", "2 Winter [edit]", "1 Honey [edit]", "1 Notes [edit]"]


@pytest.mark.parametrize(
    "middle",
    [
        VERSE,
        "Slow rain\nOn the hive roof\nNobody flies",
        "Hive Supplies\n12 Clover Lane\nNorth Meadow",
        "Milk\nEggs\nBread",
        "Milk\n\nEggs\n\nBread",
        "Bring:\n\nMilk\nEggs",
        "- Milk\n- Eggs",
        "1. Milk\n2. Eggs",
        "1. Milk\n\n2. Eggs",
        "Best wishes,\n\nThe Keeper",
        "Date: Monday",
        "“Who is there?”",
        "It rained.",
        "* * *",
        "x = y + 1",
        "Figure 2 A hive",
        "Section 3 explains the rest.",
        "# a comment\nrun --all",
        "The keeper walked out to the hives at the far end of the orchard in\nNorth Meadow",
    ],
)
def test_what_is_no_heading(middle):
    assert outline(PROSE, middle, PROSE) == []


@pytest.mark.parametrize(
    "table",
    [
        "Hive | Kilos |\nEast | 12 |\nWest | 9 |",
        "Hive | Kilos\nEast | 12\nWest | 9",
        "| Hive | Kilos |\n|:--|--:|\n| East | 12 |\n| West | 9 |",
        "+------+-------+\n| Hive | Kilos |\n+======+=======+\n| East | 12    |\n| West | 9     |\n+------+-------+",
    ],
)
def test_rows_with_bars_are_a_table(table):
    before, found, after = blocks_of(f"The yield was:\n{table}\nNot bad.")
    assert (before.text, found.kind, after.text) == ("The yield was:", "table", "Not bad.")
    assert found.text == "Hive | Kilos\nEast | 12\nWest | 9"
    assert found.markdown.startswith("| Hive | Kilos |\n| --- | --- |\n")


@pytest.mark.parametrize("text", ["Home | About", "ls | wc\nps | sort | head", "a || b\nc || d\ne || f", "|\n|\n|"])
def test_other_bars_are_not(text):
    assert "table" not in {block.kind for block in blocks_of(text)}
