"""Input past a limit is refused by name, before the work that it would cost."""

import io
import struct
import tracemalloc
import zipfile

import pymupdf
import pytest
from PIL import Image

from native_host.errors import SidelightError
from native_host.reading import limits
from native_host.source import MAX_BYTES
from tests.support.books import epub
from tests.support.documents import FACT, page, pdf
from tests.support.programs import sidelight_json
from tests.support.reading import markdown_of, open_source


def picture(size, kind="PNG", frames=1):
    file, blank = io.BytesIO(), Image.new("1", size)
    blank.save(file, kind, save_all=frames > 1, append_images=[blank] * (frames - 1))
    return file.getvalue()


def pdf_of_repeated_pages(count):
    document = pymupdf.open()
    one = document.new_page().xref
    tree = int(document.xref_get_key(one, "Parent")[1].split()[0])
    document.update_object(tree, f"<</Type/Pages/Count {count}/Kids[{f'{one} 0 R ' * count}]>>")
    for _ in range(count):  # MuPDF does not believe in more pages than objects
        document.get_new_xref()
    return document.tobytes()


def nested_list(depth):
    return "".join(f"{'  ' * level}- Level {level}\n" for level in range(depth))


PAST_A_LIMIT = {
    "long.txt": (lambda: b"word " * 13_000_000, "64 million characters"),
    "long.md": (lambda: b"word " * 13_000_000, "64 million characters"),
    "long.html": (lambda: b"word " * 13_000_000, "64 million characters"),
    "tags.html": (lambda: "<p>a" * 2_000_001, "2 million tags"),
    "deep.html": (lambda: "<div>a" * 500_000, "nested over 10,000"),
    "ragged.html": (lambda: "<table><tr>" + "<th>a" * 2500 + "<tr><td>b" * 2500, "5 million cells"),
    "merged.html": (lambda: "<table>" + "<tr><th>a<td colspan=100 rowspan=100>b" * 600, "5 million cells"),
    "list.md": (lambda: nested_list(51), "nested over 50"),
    "quotes.md": (lambda: ">" * 101 + " Deep", "quotations over 100"),
    "repeats.epub": (lambda: epub({"a.xhtml": "word " * 200_000}, spine=["a.xhtml"] * 65), "64 million characters"),
    "package.epub": (lambda: epub({"a.xhtml": FACT}, title=" " * 65_000_000), "64 million characters"),
    "tags.epub": (lambda: epub({"a.xhtml": "<p>a" * 100_000}, spine=["a.xhtml"] * 21), "2 million tags"),
    "pages.pdf": (lambda: pdf_of_repeated_pages(50_001), "50,000 pages"),
    "wide.png": (lambda: picture((11_000, 11_000)), "120 million pixels"),
    "tall.png": (lambda: picture((8, 500_001)), "500,000 pixels long"),
    "pages.tiff": (lambda: picture((8, 8), "TIFF", frames=1001), "1,000 pages"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_the_refusal_names_the_limit(name):
    make, message = PAST_A_LIMIT[name]
    with pytest.raises(SidelightError, match=message) as refusal:
        open_source(make(), name)
    assert refusal.value.code == "too_large"


def test_a_file_over_the_size_limit_is_refused(tmp_path):
    with (path := tmp_path / "large.pdf").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert sidelight_json("read", path, status=1)[0]["error"]["code"] == "too_large"


def test_an_overfull_page_costs_that_page_alone():
    document = pymupdf.open(stream=pdf([f"<p>{FACT}</p>"]))
    (sheet := document.new_page()).insert_text((72, 72), "a")
    document.update_stream(sheet.get_contents()[0], b"BT /helv 9 Tf 72 600 Td (%s) Tj ET " % (b"pier " * 20) * 3100)
    read = open_source(document.tobytes(), "a.pdf").document
    assert [block.text for block in read.blocks] == [FACT]
    assert read.notice.startswith("Page 2: It has over 300,000 characters")


def test_nothing_is_lost_in_or_after_deep_markdown():
    markdown = markdown_of(f"{nested_list(50)}\n{'>' * 100} Quoted\n\n{FACT}", "a.md")
    assert all(text in markdown for text in ("Level 49", "Quoted", FACT))


def test_nothing_is_lost_in_deep_html():
    assert FACT in markdown_of(page("<div>" * limits.DEEPEST_HTML + FACT))


def test_elements_left_open_in_cells_are_not_nesting():
    rows = "<tr><td><div>a</td><td><div>b</td></tr>" * (limits.DEEPEST_HTML // 2 + 1)
    assert markdown_of(page(f"<table>{rows}</table>")).endswith("| a | b |")


def test_pictures_saved_inside_a_page_do_not_count_as_text(monkeypatch):
    monkeypatch.setattr(limits, "MOST_CHARS", 1000)
    assert markdown_of(page(f'<img src="data:image/png;base64,{"A" * 5000}"><p>{FACT}</p>')) == FACT


def with_last_entry_changed(book, offset, value):
    at = book.rindex(b"PK\x01\x02") + offset
    return book[:at] + value + book[at + len(value) :]


def test_a_chapter_is_not_unpacked_past_its_declared_size():
    markdown_of(epub({"a.xhtml": FACT}))  # so that imports are not counted
    book = with_last_entry_changed(epub({"a.xhtml": " " * 30_000_000}), 24, struct.pack("<I", 100))
    tracemalloc.start()
    try:
        with pytest.raises(SidelightError, match="damaged"):
            open_source(book)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("offset", "value", "message"), [(8, 1, "password"), (10, zipfile.ZIP_BZIP2, "not an EPUB")])
def test_a_book_that_cannot_be_unpacked_says_why(offset, value, message):
    with pytest.raises(SidelightError, match=message):
        open_source(with_last_entry_changed(epub({"a.xhtml": FACT}), offset, struct.pack("<H", value)))
