import pytest

from native_host.document import Document
from native_host.retrieval.index import Index
from native_host.retrieval.parts.outline import reference_positions, sections
from tests.support.structure import PROSE, REFERENCES, from_markdown, markdown, printed, text_of

LISTED = "\n".join(f"- {each}" for each in REFERENCES)


def titles(index):
    return [section.title for section in sections(index)]


def kept(index):
    return text_of(passage for section in sections(index) for passage in section.passages)


def references(index):
    return text_of(index.passages[position] for position in sorted(reference_positions(index.passages)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("~~", [""]),
        ("# Title~~", [""]),
        ("# Title~## Tides~### Spring~### Neap~## Fog~", ["", "Tides", "Fog"]),
        ("# Tides~## Spring~# Fog~", ["Tides", "Fog"]),
        ("# Title~## Subtitle~### Tides~### Fog~~~", ["", "Tides", "Fog"]),
        ("# Title~#### In brief~## Tides~## Fog~", ["", "In brief", "Tides", "Fog"]),
        ("~~~## Comments~### First~### Second~", ["", "Comments"]),
    ],
)
def test_top_level_sections_hold_every_passage_in_order(text, expected):
    index = from_markdown(text)
    assert titles(index) == expected
    assert [passage for section in sections(index) for passage in section.passages] == index.passages


def test_each_document_has_its_own_sections():
    index = Index(markdown(f"# A~## Tides~## References\n{LISTED}", "a.md"), markdown("~## Fog~## Silt~", "b.md"))
    assert titles(index) == ["", "Tides", "", "Fog", "Silt"]
    assert sections(Index(Document("empty.txt", "", ()))) == []


@pytest.mark.parametrize(
    "name",
    "References|7. Bibliography|Literaturverzeichnis|Referencias|Références|Список литературы|参考文献|المراجع".split(
        "|"
    ),
)
def test_a_bibliography_is_left_out_and_an_appendix_after_it_stays(name):
    index = from_markdown(f"# Title~## Tides~## {name}\n{LISTED}\n\n## Appendix A: Gauges~")
    assert titles(index) == ["", "Tides", "Appendix A: Gauges"]
    assert all(each in references(index) for each in REFERENCES)
    assert PROSE not in references(index)


@pytest.mark.parametrize(
    "name",
    [
        "Acknowledgements",
        "Funding",
        "Subject index",
        "Conflicts of interest",
        "See also",
        "Notes",
        "Danksagung",
        "Enlaces externos",
        "致谢",
    ],
)
def test_other_back_matter_is_left_out_but_is_no_bibliography(name):
    index = from_markdown(f"## Tides~## Fog~## {name}\nThe ferry crew helped.\n\n## External links\n- Harbour")
    assert titles(index) == ["Tides", "Fog"]
    assert "helped" not in kept(index)
    assert not references(index)


@pytest.mark.parametrize("name", ["Funding", "Notes", "Literature", "References", "Contents"])
def test_an_ordinary_section_may_have_such_a_name(name):
    index = from_markdown(f"## Tides~## {name}\n- One buoy\n- Two ropes~~## Fog~")
    assert titles(index) == ["Tides", name, "Fog"]
    assert "One buoy" in kept(index)
    assert not references(index)


def test_references_without_a_heading():
    index = from_markdown("~~" + "\n\n".join(REFERENCES * 2) + "\n\n## Appendix~")
    assert "Gauges that drift" in references(index)
    assert "Gauges that drift" not in kept(index)
    assert kept(index).count(PROSE) == 3


def test_a_timeline_is_no_bibliography_and_a_reading_list_is_kept():
    assert not references(from_markdown("\n".join(f"- In {1990 + n} the council rebuilt the pier." for n in range(8))))
    assert "Silt" in kept(from_markdown(f"# Bibliography\n{LISTED}"))


def test_numbers_outrank_type_size_in_a_pdf():
    index = printed(
        [("heading", "Harbour Tides", 1), "A. Moreau", ("heading", "Abstract", 2), PROSE],
        [("heading", "Contents", 3), ("heading", "1 Tides 3", 5), ("heading", "2 Fog 4", 5), "2.1 Horns . . . . . 4"],
        [("heading", "1 Tides", 3), PROSE, ("heading", "Σ", 3), PROSE, ("heading", "1.1 Neap", 3), PROSE],
        ["2 Fog", PROSE, ("heading", "Model Score", 3), PROSE, ("heading", "3 Silt", 3), PROSE],
        [("heading", "References", 3), *REFERENCES, "B. Lind, C. Okafor, and D. Ruiz", REFERENCES[0]],
        [("heading", "A Gauges", 3), PROSE, ("heading", "A.1 Drift", 3), PROSE],
    )
    assert titles(index) == ["", "Abstract", "1 Tides", "2 Fog", "3 Silt", "A Gauges"]
    assert {index.passages[position].page for position in reference_positions(index.passages)} == {5}


def test_headings_that_are_plain_paragraphs():
    index = printed(
        ["I. TIDES", PROSE, "A. Spring tides", PROSE],
        ["II. FOG", PROSE, "1. Sound the horn", "2. Slow down", PROSE],
        [f"III. CONCLUSION {PROSE}"],
        ["REFERENCES", " ".join(f"[{n}] {each}" for n, each in enumerate(REFERENCES, 1))],
    )
    assert titles(index) == ["I. TIDES", "II. FOG", "III. CONCLUSION"]
    assert "Moreau" not in kept(index)
