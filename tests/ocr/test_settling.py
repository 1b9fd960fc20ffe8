import subprocess
import sys
from dataclasses import replace

from ocr.blocks import Block, Page
from ocr.geometry import Box
from ocr.layout.settling import settle


def block(text, top, *, main=True):
    return Block("paragraph", text, text, main=main, box=Box(72, top, 400, top + 10))


def heading(text, size, top=300):
    return Block("heading", text, f"## {text}", level=2, size=size, box=Box(72, top, 400, top + size))


def page(number, *blocks, label=""):
    return Page(number, "text", (*blocks, block("The text of the page.", 400)), (612, 792), label=label)


def numbered(*printed):
    return [page(n, *([block(text, 740, main=False)] if text else [])) for n, text in enumerate(printed, 1)]


def labels(pages):
    return [each.label for each in settle(pages)]


def test_a_recurring_head_is_set_aside_and_its_number_read():
    pages = settle([page(n, block(f"River Studies {n + 40}", 90)) for n in range(1, 6)])
    assert [[each.main for each in own.blocks] for own in pages] == [[False, True]] * 5
    assert [own.label for own in pages] == ["41", "42", "43", "44", "45"]


def test_a_title_that_some_slides_share_stays():
    titles = ["Aims", "Case 1", "Case 2", "Case 3", "Results", "Results", "Results", "Thanks"]
    pages = settle([page(n, heading(title, 24, 30)) for n, title in enumerate(titles, 1)])
    assert all(each.main for own in pages for each in own.blocks)


def test_a_heading_on_every_page_stays_only_on_the_first():
    pages = settle([page(n, heading("Annual Report", 14, 30)) for n in range(1, 6)])
    assert [own.blocks[0].markdown for own in pages if own.blocks[0].main] == ["# Annual Report"]


def test_labels_are_roman_then_arabic_and_inferred_over_gaps():
    assert labels(numbered("", "ii", "iii", "", "2", "", "Page 4 of 9")) == ["i", "ii", "iii", "1", "2", "3", "4"]


def test_labels_hold_for_a_subset_of_pages():
    pages = [page(10, block("- 4 -", 740, main=False)), page(50), page(90, block("- 84 -", 740, main=False))]
    assert labels(pages) == ["4", "44", "84"]


def test_a_year_is_not_a_page_number():
    assert labels(numbered("2019", "2019")) == ["", ""]


def test_a_declared_label_gives_way_only_to_a_run_of_printed_ones():
    assert labels([page(1, block("7", 740, main=False), label="A-1")]) == ["A-1"]
    assert labels([page(n, block(str(n + 10), 740, main=False), label=str(n)) for n in (1, 2, 3)]) == ["11", "12", "13"]


def test_headings_get_the_same_rank_on_every_page():
    pages = settle(
        [
            page(1, heading("Rivers", 20), heading("Abstract", 14), heading("1 Silt", 14)),
            page(2, heading("1.1 Sand", 12), heading("Grain size", 10)),
            page(3, heading("References", 14)),
        ]
    )
    found = [each.markdown for own in pages for each in own.blocks if each.kind == "heading"]
    assert found == ["# Rivers", "## Abstract", "## 1 Silt", "### 1.1 Sand", "#### Grain size", "## References"]


def test_settling_twice_changes_nothing_and_bare_pages_pass():
    once = settle([Page(1, "unread"), *(page(n, block(f"Notes {n}", 90), heading("Silt", 14)) for n in range(2, 7))])
    assert settle(once) == once
    assert settle([]) == []


def test_settling_loads_no_pdf_or_array_library():
    check = "import sys, ocr.layout.settling; sys.exit(bool({'pymupdf', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_line_taken_for_a_head_comes_back_where_other_pages_have_text():
    tops = [block("The mill", 40), block("Barley", 40, main=False), block("Old roads", 40), block("Floods", 40)]
    assert all(each.main for own in settle([page(n, top) for n, top in enumerate(tops, 1)]) for each in own.blocks)


def test_the_title_is_alone_in_the_top_rank():
    title = replace(heading("Rivers", 17), page=1)
    pages = settle([page(1, title), page(2, heading("Silt", 24)), page(3, heading("Barley", 24))])
    assert [own.blocks[0].markdown for own in pages] == ["# Rivers", "## Silt", "## Barley"]
