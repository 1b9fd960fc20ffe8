import pytest

from native_host.retrieval.key_sentences import key_sentences
from native_host.retrieval.pack import Budget
from native_host.retrieval.selection import Selection
from native_host.retrieval.sentences import split_sentences
from native_host.retrieval.summary_pack import summary_pack
from tests.support.documents import BEES, FACT, QUESTION, bees_page, filler_paragraphs, long_page, page
from tests.support.reading import open_source, pack_for

BUDGET = Budget(2000, 3000)


def among_filler(*planted):
    filler = [f"<p>{each}</p>" for each in filler_paragraphs(8000)]
    return open_source(page("".join(filler) + "".join(each + "".join(filler) for each in planted))).index


def text_of(pack):
    return "\n".join(passage.text for passage in pack.passages)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. Smith paid $3.50, i.e. too much.", "Was it 1990?", "“Yes.”", "It was 5 °C.", "Cold."],
        ["Let $a. B$ hold, see Fig. 2.", "Call `x. Y` next."],
        ["第一句。", "第二句！", "第三句"],
    ],
)
def test_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_fact_deep_in_a_page_is_found_within_the_budget():
    pack = pack_for(open_source(long_page()).index, BUDGET, QUESTION)
    assert FACT in pack.passages[-1].text
    assert len(text_of(pack)) <= BUDGET.chars
    assert 0 < pack.coverage < 0.06


def test_a_page_that_fits_is_sent_whole():
    pack = pack_for(open_source(bees_page()).index, BUDGET, "Who dances?")
    assert pack.coverage == 1
    assert all(sentence in text_of(pack) for sentence in BEES)


@pytest.mark.parametrize(
    ("fact", "question"),
    [("灯塔的钥匙藏在花盆下面。", "钥匙在哪里？"), ("Ключи от маяка лежат под камнем.", "Где ключ?")],
)
def test_other_scripts_are_searched(fact, question):
    assert fact in text_of(pack_for(among_filler(f"<p>{fact}</p>"), BUDGET, question))


def test_text_outside_the_main_content_is_searched():
    assert FACT in text_of(pack_for(among_filler(f"<footer>{FACT}</footer>"), BUDGET, QUESTION))


def test_a_follow_up_finds_its_subject_in_the_turn_before():
    index = among_filler(f"<p>{FACT}</p>")
    assert FACT not in text_of(pack_for(index, BUDGET, "And why is that?"))
    assert FACT in text_of(pack_for(index, BUDGET, "And why is that?", earlier=[(QUESTION, "")]))


def test_late_table_rows_come_with_their_header():
    rows = "".join(f"<tr><td>Boat {n}<td>{n * 7}" for n in range(200))
    index = among_filler(f"<table><tr><th>Vessel<th>Tonnes{rows}<tr><td>Kittiwake<td>9000</table>")
    best = pack_for(index, BUDGET, "How heavy is the Kittiwake?").passages[-1].text
    assert best.startswith("Vessel | Tonnes\n")
    assert best.endswith("Kittiwake | 9000")


def test_a_selection_brings_the_surroundings_of_its_own_occurrence():
    index = among_filler("<p>Loans come from the bank.</p>", "<p>Otters nest in the bank.</p><h2>Food</h2><p>Eels.</p>")
    text = text_of(pack_for(index, Budget(1000, 3000), "Explain.", selection=Selection("bank", "Otters nest in the ")))
    assert "Otters nest" in text
    assert "Eels." in text
    assert "Loans" not in text


def test_a_selection_that_the_page_lacks_is_evidence_itself():
    assert FACT in text_of(pack_for(among_filler(), BUDGET, "Explain.", selection=Selection(FACT)))


def test_a_summary_draws_on_every_part():
    index = open_source(long_page()).index
    pack = summary_pack(index, BUDGET)
    assert {passage.position * 5 // len(index.passages) for passage in pack.passages} == set(range(5))
    assert len(text_of(pack)) <= BUDGET.chars


def test_key_sentences_skip_headings_menus_and_references():
    references = "<h2>References</h2>" + "<p>Bees and queen bees in bee colonies, Bee Journal, 2 (1998).</p>" * 9
    index = open_source(bees_page().replace("</body>", f"{references}<nav>{FACT}</nav>")).index
    chosen = [passage.text for passage in key_sentences(index, 3)]
    assert len(chosen) == 3
    assert set(chosen) <= set(BEES)
