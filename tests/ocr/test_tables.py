"""Sheets are drawn as text. `~` rules a line above the next row, `|` is a vertical rule and `*` starts a bold word."""

import random
import re
from dataclasses import replace
from textwrap import dedent

import pymupdf
import pytest

from ocr.blocks import UNREAD_FORMULA, Region
from ocr.geometry import Box
from ocr.pdf.file import Pdf
from ocr.reader import read_page
from ocr.sheet import Line, Sheet, Word
from ocr.tables.finding import take_tables

SIZE, LETTER, PITCH = 10, 4, 13


def drawn(art, *, scanned=False, mono=False, direction="ltr", **marks):
    lines, rules, top = [], [], 0
    for row in dedent(art).strip("\n").split("\n"):
        if "~" in row:
            rules += [Box(m.start() * LETTER, top - 1.7, m.end() * LETTER, top - 1.3) for m in re.finditer("~+", row)]
            continue
        for wall in re.finditer(r"\|", row):
            rules.append(Box(wall.start() * LETTER + 1.8, top - 1.5, wall.start() * LETTER + 2.2, top + PITCH - 1.5))
        for run in re.finditer(r"[^\s|]+(?: [^\s|]+)*", row):
            words = tuple(word(run.start() + m.start(), m[0], top, mono) for m in re.finditer(r"\S+", run[0]))
            lines.append(Line(words, Box.around(w.box for w in words), SIZE, direction, scanned=scanned))
        top += PITCH
    return Sheet(Box(0, 0, 600, 800), tuple(lines), tuple(rules), **marks)


def word(column, text, top, mono):
    # Letters overhang their places, so that a space is as narrow as in print.
    box = Box(column * LETTER - 0.7, top, (column + len(text)) * LETTER + 0.7, top + SIZE)
    if text == "?":
        return Word("", box, SIZE, "unread")
    return Word(text.lstrip("*"), box, SIZE, bold=text[0] == "*", mono=mono)


def tables(art, **traits):
    return take_tables(drawn(art, **traits), 1)[0]


def rows(art, **traits):
    (table,) = tables(art, **traits)
    return table.text.split("\n")


def text_of(sheet):
    return [" ".join(word.text for word in line.words) for line in sheet.lines]


OPEN_TABLE = """
    Port      Boats    Tonnes
    Leith        12      40.5
    Wick          7      13.0
    Oban         31      88.2
"""


def test_a_grid_keeps_wrapped_cells_whole_and_leaves_its_caption():
    sheet = drawn("""
        Table 1: Knots
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        | Knot     | Use                |
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        | Bowline  | A loop that never  |
        |          | Slips              |
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        | Reef     | Sails              |
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        Source: the harbour
    """)
    (table,), rest = take_tables(sheet, 4)
    assert table.markdown == "| Knot | Use |\n| --- | --- |\n| Bowline | A loop that never Slips |\n| Reef | Sails |"
    assert (table.kind, table.page, table.method, table.regions) == ("table", 4, "text", ())
    assert (text_of(rest), rest.rules) == (["Table 1: Knots", "Source: the harbour"], ())


def test_short_rules_give_headings_their_columns():
    (table,) = tables("""
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
                    Spring          Autumn
                 ~~~~~~~~~~~~    ~~~~~~~~~~~~~
        Port     Cod     Ling    Cod      Ling
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        Leith    $10      2.5     11       3.5
        Wick     $12      4.5     13       5.5
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
    """)
    assert table.markdown.split("\n")[1:4] == [
        '<tr><th rowspan="2">Port</th><th colspan="2">Spring</th><th colspan="2">Autumn</th></tr>',
        "<tr><th>Cod</th><th>Ling</th><th>Cod</th><th>Ling</th></tr>",
        "<tr><td>Leith</td><td>&#36;10</td><td>2.5</td><td>11</td><td>3.5</td></tr>",
    ]


def test_a_label_centred_on_its_rows_spans_them():
    assert rows("""
        ~~~~~~~~~~~~~~~~~~~~~~~~
        Coast    Port      Boats
        ~~~~~~~~~~~~~~~~~~~~~~~~
                 Leith        12
        East     Wick          7
                 Perth         2
        ~~~~~~~~~~~~~~~~~~~~~~~~
        West     Oban         31
        ~~~~~~~~~~~~~~~~~~~~~~~~
    """)[1:] == ["East | Leith | 12", "East | Wick | 7", "East | Perth | 2", "West | Oban | 31"]


def test_missing_rules_in_a_grid_are_spans():
    (table,) = tables("""
        ~~~~~~~~~~~~~~~~~~~~~~~~~
        | Coast | Port  | Boats |
        ~~~~~~~~~~~~~~~~~~~~~~~~~
        | East  | Leith | 12    |
                ~~~~~~~~~~~~~~~~~
        |       | Wick  | 7     |
        ~~~~~~~~~~~~~~~~~~~~~~~~~
        | All           | 19    |
        ~~~~~~~~~~~~~~~~~~~~~~~~~
    """)
    assert '<td rowspan="2">East</td>' in table.markdown
    assert '<td colspan="2">All</td>' in table.markdown


def test_wrapped_labels_leaders_and_currency_signs_without_rules():
    assert rows("""
        Item                         2001        2002
        Nets and other gear
          for the boats......    $    120    $    140
        Fuel.................       1,300       1,250
        Harbour dues and the           75          80
          pilot
        Ice..................          12          14
    """) == [
        "Item | 2001 | 2002",
        "Nets and other gear for the boats | $ 120 | $ 140",
        "Fuel | 1,300 | 1,250",
        "Harbour dues and the pilot | 75 | 80",
        "Ice | 12 | 14",
    ]


def test_shades_part_rows():
    shades = (Box(-4, -1.5, 150, 11.5), Box(-4, 37.5, 150, 50.5), Box(-4, 63.5, 150, 76.5))
    art = """
        Boat      Skipper
        Tern      Away until
                  Monday
        Skua      Ashore
        Gull      At sea
        Auk       Ashore
    """
    assert rows(art, shades=shades)[:3] == ["Boat | Skipper", "Tern | Away until Monday", "Skua | Ashore"]


def test_tables_side_by_side_stay_apart():
    found = tables("""
        ~~~~~~~~~~~~~~~      ~~~~~~~~~~~~~~~
        Port      Boats      Fish      Price
        ~~~~~~~~~~~~~~~      ~~~~~~~~~~~~~~~
        Leith        12      Cod         4.5
        Wick          7      Ling        3.0
        ~~~~~~~~~~~~~~~      ~~~~~~~~~~~~~~~
    """)
    assert [table.text.split("\n")[1] for table in found] == ["Leith | 12", "Cod | 4.5"]


def test_a_table_in_one_column_leaves_the_other_column_alone():
    (table,), rest = take_tables(
        drawn("""
            the boats came in on the evening tide      Port      Boats    Tonnes
            and the catch was landed before dark,      Leith        12      40.5
            when the buyers had already gone home      Wick          7      13.0
            to wait for the prices of the morning      Oban         31      88.2
        """),
        1,
    )
    assert table.text.split("\n")[0] == "Port | Boats | Tonnes"
    assert len(rest.lines) == 4


@pytest.mark.parametrize(
    "art",
    [
        """
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        the boats came in on the evening tide     when the buyers had already gone home
        and the catch was landed before dark,     to wait for the prices of the morning
        as it had been on each day that week,     which nobody on the quay could guess.
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        """,
        """
        1    Boats ..............     3
        2    Nets ...............     9
        3    Tides ..............    14
        4    Markets ............    27
        """,
        """
        [1]    Tide tables, 1990.
        [2]    Harbour dues, 1994.
        [3]    Net mending, 2001.
        [4]    Sea fishing, 2003.
        """,
        """
          First Author          Second Author          Third Author
        Harbour College         Sea Institute          Tide Office
        one@example.org        two@example.org      three@example.org
        """,
        """
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        ARTICLE INFO       ABSTRACT
        ~~~~~~~~~~~~       ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        Keywords:          We count the boats of three harbours.
        Boats              Their number fell in each of them.
        Harbours           The catch did not.
        ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
        """,
        """
        40            38
        30     31            29
        20     22     18
        10                   12
        0      Cod    Ling   Hake
        """,
    ],
    ids=["two columns", "contents", "references", "authors", "abstract", "chart"],
)
def test_what_only_looks_like_a_table_is_left(art):
    sheet = drawn(art)
    assert take_tables(sheet, 1) == ([], sheet)


def test_aligned_code_is_left():
    art = """
        int      boats;      12
        float    tonnes;     40
        char     port[8];    7
        long     fleet;      31
    """
    assert not tables(art, mono=True)


def test_labels_over_a_drawing_are_left():
    assert tables(OPEN_TABLE)
    assert not tables(OPEN_TABLE, pictures=(Box(0, 0, 100, 50),))


def test_a_right_to_left_table_starts_at_the_right():
    assert rows(OPEN_TABLE, direction="rtl")[1] == "40.5 | 12 | Leith"


def test_a_scanned_table_is_offered_to_the_vision_model_only_when_in_doubt():
    (plain,) = tables(OPEN_TABLE, scanned=True)
    (gappy,) = tables(OPEN_TABLE.replace("13.0", "").replace("31", "  "), scanned=True)
    assert (plain.method, plain.regions) == ("scan", ())
    assert gappy.regions == (Region("table", gappy.box),)


def test_an_unread_formula_in_a_cell_has_its_region():
    (table,) = tables(OPEN_TABLE.replace("Wick", "?   "))
    assert f"{UNREAD_FORMULA} | 7 | 13.0" in table.text
    assert [region.kind for region in table.regions] == ["formula"]


@pytest.mark.parametrize("seed", range(20))
def test_no_word_is_lost_however_the_lines_are_shaken(seed):
    shake = random.Random(seed)
    body = "\n".join(f"| {n}01   {n}02 | {n}03   {n}04   {n}05 |" for n in range(1, 9))
    sheet = drawn(f"{'~' * 31}\n{body}\n{'~' * 31}")

    def shaken(line):
        x, y = shake.uniform(-seed, seed) / 3, shake.uniform(-seed, seed) / 3
        box = Box(line.box.left + x, line.box.top + y, line.box.right + x, line.box.bottom + y)
        return replace(line, box=box, words=(replace(line.words[0], box=box),))

    found, rest = take_tables(replace(sheet, lines=tuple(map(shaken, sheet.lines))), 1)
    read = re.findall(r"\d{3}", " ".join([*(table.markdown for table in found), *text_of(rest)]))
    assert sorted(read) == sorted(text_of(sheet))


def test_a_printed_table_is_read_between_its_paragraphs():
    pdf = pymupdf.open()
    cells = "".join(
        f"<tr><td>{port}</td><td>{n}</td></tr>" for port, n in [("Port", "Boats"), ("Leith", 12), ("Wick", 7)]
    )
    pdf.new_page().insert_htmlbox(
        (72, 200, 500, 600),
        f"<p>The fleet was counted.</p><table>{cells}</table><p>It had shrunk.</p>",
        css="table {border-collapse: collapse} td {border: 1px solid; padding: 4px}",
    )
    blocks = read_page(Pdf(pdf.tobytes()), 1, "auto").blocks
    assert [block.text for block in blocks] == [
        "The fleet was counted.",
        "Port | Boats\nLeith | 12\nWick | 7",
        "It had shrunk.",
    ]


def test_lined_paper_is_not_a_table():
    sheet = drawn("\n".join(["Buy     some     more", "and     then     bake", "the     last     loaf"]))
    paper = tuple(Box(5, y - 1.7, 595, y - 1.3) for y in range(0, 800, PITCH))
    assert take_tables(replace(sheet, rules=tuple(rule._replace(right=90) for rule in paper[:4])), 1)[0]
    assert take_tables(replace(sheet, rules=paper), 1)[0] == []


def test_a_grid_of_signs_with_a_figure_s_caption_is_a_drawing():
    grid = "~~~~~~~~~~~~~\n| a | b | c |\n" * 3 + "~~~~~~~~~~~~~\n\n"
    assert tables(grid + "Table 1: Moves")
    assert tables(grid + "Figure 1: Moves") == []


def test_a_tick_box_does_not_part_columns():
    rule = "~" * 41
    sheet = drawn(
        f"{rule}\n| Name   | Leith Harbour and its Docks  |\n{rule}\n| Tidal  |      yes       no            |\n{rule}"
    )
    box = (Box(92, 14, 92.4, 23), Box(101, 14, 101.4, 23), Box(92, 14, 101, 14.4), Box(92, 22.6, 101, 23))
    (table,) = take_tables(replace(sheet, rules=sheet.rules + box), 1)[0]
    assert table.markdown.endswith("| Tidal | yes no |")


def test_prose_between_column_rules_is_not_a_table():
    row = "the ship came in on the evening tide | Sale | and the crew went up into the town"
    assert tables("\n".join([row] * 6), scanned=True) == []
