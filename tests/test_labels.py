import pytest

from native_host.reading.html import read_html
from native_host.retrieval.index import Index
from native_host.retrieval.parts.labels import labelled_passages, missing_labels
from tests.support.documents import FIRST_FORMULA, FORMULAS_PDF, page
from tests.support.reading import open_source
from tests.support.structure import PROSE, REFERENCES, from_html, from_markdown, printed, text_of

ALIGNED = r"$$\begin{align*} a &= b \tag{3} \\ c &= d \tag{4} \end{align*}$$"
LEAD_IN, WHERE = f"{PROSE} The height of the tide is", f"where $h$ is in metres. {PROSE}"


def heading(text, level=2):
    return "heading", text, level


PAPER = printed(
    [heading("1 Tides"), f"{PROSE} Table 2 shows the ebb, as (7) predicts [3].", LEAD_IN],
    [("formula", r"$$h=r\sin t\tag{7}$$")],
    [WHERE, ("formula", ALIGNED), PROSE, ("formula", r"$$v=w\tag{3.2}$$"), ("footnote", "³Measured at dawn.")],
    [("caption", "Table 20: Fees."), ("table", "Boat | Fee\nYawl | 9"), PROSE, ("caption", "Table 2.1: Ropes.")],
    [("caption", "Table 1: Flood."), ("table", "Pier | Flood\nEast | 1")],
    [("table", "Wind | Days\nWest | 4"), ("caption", "Table 2: Ebb."), ("table", "Pier | Ebb\nNorth | 3")],
    [heading("2 Fog"), PROSE, ("caption", "Figure 3: Horns (a) and bells (b).")],
    [heading("2.1 Horns", 3), PROSE, PROSE, heading("2.1.1 Reeds", 4), PROSE, heading("2.10 Bells", 3), PROSE],
    ["Theorem 2 (Ebb). Every tide turns.", PROSE, "Algorithm 1 Sounding", ("code", "drop the lead")],
    [heading("References"), *(("list", f"[{n}] {each}") for n, each in enumerate(REFERENCES, 1))],
    [heading("Appendix A Logs"), PROSE, heading("Appendix B Charts"), PROSE],
)


def first(index, question):
    return labelled_passages(index, question)[0].text


@pytest.mark.parametrize(
    ("expected", "questions"),
    [
        (r"\tag{7}", "Explain Equation 7.|eq.7|Derive (7)|Gleichung 7|la ecuación (7)|l'équation 7|в формуле (7)"),
        (r"\tag{7}", "公式7是什么意思|式（7）|اشرح المعادلة ٧"),
        (r"\tag{4}", "equation 4"),
        (r"\tag{3.2}", "Eq. (3.2)?"),
        (
            "Table 2: Ebb",
            "Table 2|TABLE II|Tabelle 2|la tabla 2|le tableau 2|в таблице 2|表2显示了什么|表二|ما في الجدول 2؟",
        ),
        ("Table 2.1", "What is in Table 2.1?"),
        ("Figure 3:", "Figure 3|Fig. 3b|fig 3(b)|Abb. 3|figura 3|на рисунке 3|请解释图3|الشكل 3"),
        ("2.1 Horns", "§2.1|Summarise section 2.1.|Abschnitt 2.1|sección 2.1|в разделе 2.1|第2.1节|القسم 2.1"),
        ("2 Fog", "chapter 2|Section II|第二章"),
        ("Appendix B", "Appendix B|appendix b|Anhang B|附录B"),
        ("Every tide turns", "Prove Theorem 2|Satz 2|теорема 2|定理2"),
        ("Algorithm 1", "Algorithm 1"),
        ("Measured at dawn", "footnote 3|Fußnote 3"),
        ("Table 1: Flood", "What is on page 5?|p. 5|Seite 5|第5页|на странице 5"),
        ("[3] Haddad", "What is [3]?|reference 3|Ref. [3]|文献[3]"),
    ],
)
def test_a_label_resolves_to_the_thing_itself(expected, questions):
    for question in questions.split("|"):
        assert expected in text_of(labelled_passages(PAPER, question)[:1]), question
        assert missing_labels(PAPER, question) == [], question


def test_a_formula_is_followed_by_its_lead_in_its_explanation_and_a_mention():
    found = [passage.text for passage in labelled_passages(PAPER, "Equation 7")]
    assert "height of the tide" in found[1]
    assert found[2].startswith("where")
    assert "(7) predicts" in found[-1]


def test_a_table_brings_its_own_rows_only():
    index = printed(
        [("caption", "Table 1: Flood."), ("table", "Pier | Flood\n" + "East | 1\n" * 59 + "East | 2")],
        [
            ("table", "Wind | Days\n" + "West | 4\n" * 59 + "West | 5"),
            ("caption", f"Table 2: Ebb. {PROSE}"),
            ("table", "Pier | Ebb\n" + "North | 3\n" * 59 + "South | 8"),
        ],
    )
    found = text_of(labelled_passages(index, "Table 2"))
    assert "South | 8" in found
    assert "East" not in found and found.count("West") < 30
    assert "Fees" not in text_of(labelled_passages(PAPER, "Table 2"))


def test_a_section_has_its_subsections_and_ends_at_the_next():
    found = text_of(labelled_passages(PAPER, "§2.1"))
    assert "Reeds" in found
    assert "Bells" not in found


@pytest.mark.parametrize("question", ["tables 1 and 2", "Tables 1-2", "Tables I–II", "tables 1 to 2", "表1和表2"])
def test_each_of_several_labels_gets_an_early_place(question):
    found = text_of(labelled_passages(PAPER, question)[:2])
    assert "Table 1:" in found and "Table 2:" in found


def test_plain_text_of_a_pdf():
    index = printed(
        ["4.1 Gauges . . . . . . . . 3", f"{PROSE} We return to this in (7)", "Table 2 shows the ebb."],
        [LEAD_IN, "h = r sin", "𝑡, (7)", WHERE],
        ["4.1. Gauges", PROSE, "Pier Ebb", "North 3 South 8", "Table 2 | Ebb by pier.", PROSE],
        ["Dawn Dusk Figure 2: Two views.", PROSE, "1At dawn. 2See the log."],
        ["References", " ".join(f"[{n}] {each}" for n, each in enumerate(REFERENCES * 3, 1))],
    )
    pages = {"Equation 7": 2, "section 4.1": 3, "Table 2": 3, "Figure 2": 4, "footnote 2": 4, "[11]": 5}
    assert {question: labelled_passages(index, question)[0].page for question in pages} == pages
    assert "South 8" in text_of(labelled_passages(index, "Table 2"))
    assert "[11]" in first(index, "[11]")


def test_lettered_subsections_under_roman_ones():
    index = printed(*([title, PROSE] for title in ("I. TIDES", "II. FOG", "A. Horns", "B. Bells", "III. SILT")))
    assert [each.page for each in labelled_passages(index, "Section II-B")] == [4]
    assert [each.page for each in labelled_passages(index, "section 2")] == [2, 3, 4]


def test_a_real_pdf():
    index = open_source(FORMULAS_PDF.read_bytes(), "paper.pdf").index
    assert FIRST_FORMULA in first(index, "What does Eq. (2.1) say?")


def test_a_paper_in_html():
    def formula(latex, display="inline"):
        return f'<math display="{display}" alttext="{latex}"></math>'

    prose = f"<p>{PROSE}</p>" * 2
    notes = "".join(f"<li>^ {each}</li>" for each in REFERENCES * 4)
    html = f"""<h1>Tides</h1>{prose}<h2><span>3 </span>Model</h2>{prose}
        <table><tr><td></td><td>{formula("h=r", "block")}</td><td><span>(1)</span></td></tr></table>{prose}
        <table><tr><td>{formula("a")}</td><td>{formula("=b")}</td><td>(2)</td></tr>
        <tr><td>{formula("c")}</td><td>{formula("=d")}</td><td>(3)</td></tr></table>{prose}
        <figure><figcaption><span>Figure 1: </span>The pier.</figcaption></figure>{prose}
        <p>It turns<span><sup>1</sup><span><sup>1</sup><span>1</span>Twice a day.</span></span> again.</p>{prose}
        <h2>References</h2><ol>{notes}</ol>"""
    index = Index(read_html(page(f"<article>{html}</article>"), "paper.html"))
    assert "h=r" in text_of(labelled_passages(index, "Equation 1")[:2])
    assert "=d" in first(index, "Equation 3")
    assert "The pier" in first(index, "Figure 1")
    assert "3 Model" in first(index, "§3")
    assert "Twice a day" in text_of(labelled_passages(index, "footnote 1"))
    assert "Haddad" in first(index, "[15]")
    assert missing_labels(index, "Is [17] in Equation 4?") == ["Equation 4", "[17]"]


def test_a_cited_number_means_the_references_and_not_the_notes_above_them():
    index = from_markdown("~## Notes and references\n1. At dawn.\n### Sources\n1. " + "\n1. ".join(REFERENCES))
    assert "Moreau" in first(index, "[1]")


def test_tables_without_captions_are_taken_in_order():
    index = from_html(f"<p>{PROSE}</p>".join(f"<table>{f'<tr><td>{name}<td>1' * 2}</table>" for name in ("Ebb", "Fog")))
    assert "Fog" in first(index, "table 2")
    assert missing_labels(index, "table 2 or table 3") == ["table 3"]


@pytest.mark.parametrize("label", ["Table 9", "Eq. (12)", "Fig. 4", "§5.3", "Appendix D", "page 40", "[23]", "图5"])
def test_a_missing_label_is_given_as_written(label):
    assert missing_labels(PAPER, f"Compare {label} with Table 2.") == [label]
    assert not labelled_passages(PAPER, label)


@pytest.mark.parametrize(
    "question",
    [
        "Why (12)?",
        "What is rows[23]?",
        "What does `x = [23]` do?",
        "Is the table I saw right?",
        "Is the figure 25% or the figure 2,500?",
        "In Table 2, 5 piers ebb?",
        "Is a stable 9 good?",
        "Is the appendix a summary?",
        "他发表5篇论文了吗",
        "",
    ],
)
def test_what_may_be_no_label_is_not_missing(question):
    assert missing_labels(PAPER, question) == []


def test_nothing_is_missing_where_it_could_be_hidden():
    assert missing_labels(printed([PROSE]), "Table 9") == ["Table 9"]
    assert missing_labels(printed([PROSE], pending=(2,)), "Table 9") == []
    assert missing_labels(printed([f"{PROSE} See Tables 8 and 9."]), "Table 9") == []
    assert missing_labels(from_markdown("## Tides~$$a=b$$~## Fog~"), "Equation 1, section 2, page 2 and [2]") == []
