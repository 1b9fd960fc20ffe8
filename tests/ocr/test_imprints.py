import pytest

from tests.ocr.sheets import aside, blocks_of, line, main_markdown, openings, prose

BODY = [*prose("First", 72, 250), *prose("Second", 72, 300)]
TITLE = line("Silt in the Lower River", 72, 160, 20, bold=True)


def test_a_journal_s_line_over_the_title_is_set_aside():
    blocks = blocks_of(line("River Studies, Volume 12 (2019)", 72, 135), TITLE, *BODY)
    assert aside(blocks) == ["River Studies, Volume 12 (2019)"]


def test_a_sentence_over_a_heading_stays_though_it_names_a_journal():
    assert aside(blocks_of(line("We sent all of the results to the journal.", 72, 135), TITLE, *BODY)) == []


@pytest.mark.parametrize("notice", ["* Corresponding author: a@example.org", "© 2019 The Authors", "ISSN 0000-0000"])
def test_a_notice_is_set_aside_and_the_footnote_under_it_stays(notice):
    blocks = blocks_of(*BODY, line(notice, 72, 580, 8), line("† Measured in spring.", 72, 600, 8))
    assert aside(blocks) == [notice]
    assert main_markdown(blocks)[-1] == "† Measured in spring."


def test_an_address_with_text_under_it_stays():
    assert aside(blocks_of(*BODY, line("E-mail: a@example.org", 72, 560, 8), *prose("Third", 72, 590))) == []


def test_a_foot_far_from_the_paper_s_edge_is_set_aside():
    assert aside(blocks_of(*BODY, *prose("Last", 72, 560), line("Journal of Rivers", 72, 615, 8))) == [
        "Journal of Rivers"
    ]


def test_a_head_may_start_with_a_small_letter():
    blocks = blocks_of(line("2", 72, 70), line("silt: A Toolkit For River Studies", 220, 70), *prose("One", 72, 105))
    assert openings(blocks) == ["One"]


def test_a_book_s_head_names_its_chapter():
    assert openings(blocks_of(line("CHAPTER 3. RIVERS", 250, 55), *prose("One", 72, 85))) == ["One"]


def test_a_stamp_on_a_scan_does_not_hide_the_head():
    head = [
        line("GL", 500, 8, 40, scanned=True),
        line("RIVERS", 250, 60, scanned=True),
        line("9", 520, 60, scanned=True),
    ]
    assert openings(blocks_of(*head, *prose("One", 72, 85, scanned=True))) == ["One"]


def test_a_last_sentence_near_the_edge_stays():
    last = [line("Barley is sown in the spring and the farmers cut it when", 72, 715), line("it is ripe.", 72, 727)]
    assert aside(blocks_of(*BODY, *prose("Third", 72, 650), *last)) == []
