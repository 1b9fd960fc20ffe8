import pytest

from native_host.retrieval.index import Index
from native_host.retrieval.parts.enumeration import asks_about_whole, enumerated
from tests.support.structure import PROSE, REFERENCES, from_html, from_markdown, markdown, printed, text_of

BOATS = "\n".join(f"- Boat {number} of the harbour fleet" for number in range(1, 41))
TABLE = "| Pier | Depth |\n|---|---|\n| North | 3 |\n| East | 5 |\n| South | 8 |\n"
RECIPE = (
    "# Soup~## Ingredients\n- Leeks\n- Salt\n- Water\n\n## Method\n1. Chop.\n2. Boil.\n\nWait.\n\n3. Stir.\n4. Serve."
)


def fact(source, question):
    found = enumerated(from_markdown(source) if isinstance(source, str) else source, question)
    return found and found.fact


@pytest.mark.parametrize(
    "question",
    """List every boat.|Give me all the dates|What are all the piers?|all the names|What is the 20th item?
    Who wrote the last comment?|How many times is Lind mentioned?|How often does the word tide appear?
    How many sections are there?|How many comments are there?|How many products are on this page?
    How many people are mentioned?|How many rows does Table 2 have?|Count the references
    Nenne alle Boote|Wie viele Abschnitte gibt es?|Wie oft wird Lind erwähnt?|Was ist der 20. Eintrag?
    Enumera todos los barcos|¿Cuántas referencias hay?|¿Cuántas veces se menciona Lind?
    Liste tous les bateaux|Combien de sections y a-t-il ?|Combien de fois Lind est-il mentionné ?
    Перечисли все лодки|Сколько разделов в статье?|Сколько раз упоминается Линд?
    列出所有的船|有多少条评论？|文中提到了几次潮汐？|第20项是什么？
    اذكر جميع القوارب|كم عدد المراجع؟|كم مرة ذكرت كلمة المد؟""".replace("\n    ", "|").split("|"),
)
def test_questions_about_the_whole(question):
    assert asks_about_whole(question)


@pytest.mark.parametrize(
    "question",
    """How many people died in 1918?|Who was the first president?|What happened in the 20th century?
    How many times did Brazil win?|How often does the comet appear?|How many columns does the Parthenon have?
    How many people died, according to the article?|How many elements are in the periodic table?
    How many points did the team score?|How many items were stolen?|What was the first step of the reform?
    Do all the boats have sails?|What is the list price?|List price of the yawl?|Who made the first table?
    All the boats sank in which year?|Wie viele Menschen starben 1918?|¿Quién fue el primer presidente?
    Combien de fois a-t-il gagné ?|Сколько человек погибло?|第一任总统是谁？|有多少人死亡？|كم عدد السكان؟|""".replace(
        "\n    ", "|"
    ).split("|"),
)
def test_questions_about_a_fact(question):
    assert not asks_about_whole(question)


@pytest.mark.parametrize(
    "question",
    """What is the 20th item?|the twentieth entry in the list|Was ist der 20. Eintrag?|¿Cuál es el 20º elemento?
    Quel est le 20e élément de la liste ?|Какой 20-й пункт в списке?
    列表中的第二十项是什么？|What is item 20?""".replace("\n    ", "|").split("|"),
)
def test_the_nth_item_is_quoted_and_cited(question):
    found = enumerated(from_markdown(f"# Fleet\n{BOATS}~- Oars\n- Ropes"), question)
    assert found.fact == "The 20th item of the list under “Fleet” is “Boat 20 of the harbour fleet”."
    assert "Boat 20 " in text_of(found.passages)
    assert found.complete


@pytest.mark.parametrize(
    ("source", "question", "expected"),
    [
        (BOATS, "How many items are there?", "The list has 40 items on this page."),
        (BOATS, "كم عدد العناصر في القائمة؟", "has 40 items"),
        (BOATS, "ما هو العنصر الثالث في القائمة؟", "“Boat 3 of"),
        (BOATS, "What's the last item?", "“Boat 40 of"),
        (BOATS, "What is the second to last item?", "“Boat 39 of"),
        ("- Sails\n  - Jib\n  - Main\n- Oars", "How many items are in the list?", "has 2 top-level items"),
        (RECIPE, "How many ingredients are there?", "“Ingredients” has 3 items"),
        (RECIPE, "How many steps are there?", "“Method” has 4 items"),
        (RECIPE, "What is the third step?", "“Stir.”"),
        (RECIPE, "What is the last item in the ingredients list?", "“Water”"),
        (RECIPE, "What is the first item of the second list?", "“Chop.”"),
        (f"~{TABLE}", "How many rows are there?", "The table, below “Pier | Depth”, has 3 rows."),
        (f"~{TABLE}", "What is in the second row of the table?", "“East | 5”"),
        (f"~{TABLE}", "How many columns does the table have?", "has 2 columns"),
        (f"{TABLE}~{TABLE}", "How many tables are there?", "has 2 tables"),
        (f"Table 1: A\n\n{TABLE}~Table 2: B\n\n{TABLE}| West | 9 |", "Last row of Table 2?", "“West | 9”"),
        ("# Knots~## Step 1: Loop~## Step 2: Pull~", "What is the last step?", "“Step 2: Pull”"),
        ("# Best piers~## 1. North~## 2. East~## 3. South~", "What is the second item?", "“2. East”"),
        ("# T~## Tides~### Neap~## Fog~## See also\n- Silt", "How many sections?", "2 top-level sections: “Tides” and"),
        ("# T~## Tides~## Fog~", "What is the last section?", "“Fog”"),
        ("Figure 1: A~Figure 2: B~Figure 2 shows fog.", "How many figures are in this paper?", "2 numbered figures"),
        ("~## References\n- " + "\n- ".join(REFERENCES), "How many references are there?", "has 4 references"),
        ("~## References\n1. " + "\n1. ".join(REFERENCES), "What is the third reference?", "“Haddad, F."),
        ("Tide, tide and riptide.\n\nTides.", 'How many times does "tide" appear?', "2 times in the text (1 more as"),
        ("The US told us.", "How many times is the US mentioned?", "“US” occurs 1 time in"),
        ("Ann Lind met Ann\nLind.", "How often is Ann Lind mentioned in this article?", "occurs 2 times"),
        ("潮汐很大。潮汐很小。", "文中提到了几次潮汐？", "“潮汐” occurs 2 times"),
        ("Use c++ (or c++).", 'How many times does "C++" occur?', "occurs 2 times"),
        ("~", "How many times does the word whale appear?", "“whale” occurs 0 times"),
    ],
)
def test_facts(source, question, expected):
    assert expected in fact(source, question)


@pytest.mark.parametrize(
    ("source", "question"),
    [
        (BOATS, "How many items are blue?"),
        (BOATS, "How many items have a 3?"),
        (BOATS, "How many items are not in the list?"),
        (BOATS, "How many boats are there?"),
        (BOATS, "What are the last 3 items?"),
        (BOATS, "What is the price of the 20th item?"),
        (BOATS, "What is the 3rd item from the end?"),
        (BOATS, "What is the third last item?"),
        (BOATS, "What is the 50th item?"),
        (BOATS, "Is the last item the first?"),
        (BOATS, "How many words are in the first item?"),
        (BOATS, "How many steps are there?"),
        (f"{BOATS}~{BOATS}", "What is the 20th item?"),
        (RECIPE, "How many items are in the list?"),
        (RECIPE, "How many steps need salt?"),
        ("## Deaths\n- Lind\n- Ruiz", "How many deaths are there?"),
        ("## North~## East~## South~## West~- Share\n- Print", "How many items are in the list?"),
        ("5. Sails\n6. Oars", "What is the first item?"),
        ("## 3. North~## 2. East~## 1. South~", "What is the first item?"),
        (f"{TABLE}~{TABLE}", "How many rows are there?"),
        (f"{TABLE}| Total | 16 |", "How many rows are there?"),
        (TABLE, "How many rows have a depth over 4?"),
        ("## Tides~## Fog~", "What is in the last section?"),
        ("## Tides~## Fog~", "What does the last section say?"),
        ("## Tides~## Fog~", "How many subsections are there?"),
        ("Figure 1: A~Figure 3: B", "How many figures are there?"),
        ("Figure 1: A~See Fig. 4b.", "How many figures are there?"),
        ("~## References\n" + "\n\n".join([*REFERENCES, "1 Lind", "2 Ruiz"]), "How many references are there?"),
        ("Figure 1: A~See Figure 2.", "How many figures are there?"),
        ("~", "How many times is the whale mentioned?"),
        ("~", "How many times is the harbour mentioned in the introduction?"),
        ("It is.", "How many times is it mentioned?"),
        ("", "How many items are there?"),
    ],
)
def test_doubt_gives_no_fact(source, question):
    assert fact(source, question) is None


def test_no_fact_from_merged_cells_a_table_without_a_header_or_two_documents():
    for rows in ("<tr><th colspan=2>Piers<tr><th>Name<th>Depth<tr><td>North<td>3", "<tr><td>North<td>3" * 3):
        assert fact(from_html(f"<table>{rows}</table>"), "How many rows are there?") is None
    assert fact(Index(markdown(BOATS), markdown("~", "other.md")), "How many items are there?") is None


def test_no_fact_where_a_pdf_may_hold_more():
    table = [("caption", "Table 1: Piers."), ("table", "Pier | Depth\nNorth | 3")]
    assert "1 row" in fact(printed([*table, PROSE], [PROSE]), "How many rows has Table 1?")
    assert fact(printed(table, ["East 5 South 8"]), "How many rows has Table 1?") is None
    items = [("list", "Sails"), ("list", "Oars")]
    assert fact(printed(items, ["Ropes and buoys"]), "How many items are in the list?") is None
    chapters = ["1 Tides", PROSE, "2 Fog", PROSE]
    assert "2 numbered sections" in fact(printed(chapters), "How many sections are there?")
    assert fact(printed([*chapters, f"3 Silt {PROSE}"]), "How many sections are there?") is None


def test_unread_pages_make_a_fact_incomplete():
    found = enumerated(printed(["Fog, fog."], pending=(2,)), "How many times is fog mentioned?")
    assert not found.complete
    assert found.fact == "In the pages read so far: “fog” occurs 2 times in the text."
