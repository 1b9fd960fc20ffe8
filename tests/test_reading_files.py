import io
import zipfile

import pytest

from native_host.errors import SidelightError
from tests.support.documents import page, pdf
from tests.support.reading import markdown_of, open_source

TEXT = "The café’s crème brûlée costs €5 – a naïve “treat”.\n\nIt is served warm."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline):
    assert markdown_of(TEXT.replace("\n", newline).encode(encoding), "NOTES.TXT") == TEXT


@pytest.mark.parametrize(
    ("declared", "actual", "text"), [("koi8-r", "koi8-r", "Привет"), ("iso-8859-1", "cp1252", "“é”")]
)
def test_html_in_a_declared_encoding(declared, actual, text):
    assert markdown_of(page(text, head=f'<meta charset="{declared}">').encode(actual)) == text


def test_wrapped_lines_are_joined_and_short_ones_kept():
    wrapped = "Honeybees live in colonies of up to sixty thousand workers and\nhave a single queen.\n\nMilk\nEggs"
    assert markdown_of(wrapped, "a.txt").split("\n\n") == [wrapped.split("\n\n")[0].replace("\n", " "), "Milk", "Eggs"]


def test_markdown_keeps_formulas_apart_from_prices():
    source = "---\ndraft: true\n---\n# Sums\n\nFrom $5 to $10, with $a_1 * b_2$.\n\n$$\nx = 1\n$$\n"
    assert markdown_of(source, "a.md") == "# Sums\n\nFrom \\$5 to \\$10, with $a_1 * b_2$.\n\n$$x = 1$$"


def test_markdown_keeps_tags_that_are_words_and_a_leading_rule():
    markdown = markdown_of("---\nIntro\n\n---\nPut a <script> in List<T>, <b>now</b>.\n\nThe end.", "a.md")
    assert markdown == "Intro\n\nPut a \\<script> in List\\<T>, now.\n\nThe end."


@pytest.mark.parametrize("text", ["Name    Qty    Price\nApple          3", "if ripe:\n    pick()"])
def test_columns_and_indentation_in_text_are_kept(text):
    assert markdown_of(text, "a.txt") == f"```\n{text}\n```"


def test_one_bad_byte_spoils_only_itself():
    assert (
        markdown_of(page("Café “Zoë” ~", head="<meta charset=utf-8>").encode().replace(b"~", b"\xff")) == "Café “Zoë” �"
    )


def test_epub_chapters_follow_the_spine():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as book:
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="b/p.opf"/></container>')
        items = '<item id="1" href="one%20.xhtml"/><item id="2" href="two.xhtml"/>'
        book.writestr(
            "b/p.opf", f'<package><title>Hive</title>{items}<itemref idref="2"/><itemref idref="1"/></package>'
        )
        book.writestr("b/one .xhtml", "<html><head><title/></head><body><p>Last</p></body></html>")
        book.writestr("b/two.xhtml", page("<p>First</p>"))
    assert markdown_of(file.getvalue(), "book.epub") == "First\n\nLast"
    assert open_source(file.getvalue()).document.title == "Hive"


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"", "a.pdf", "empty"),
        (b"%PDF-1.7\n1 0 obj", "a.pdf", "damaged or cut off"),
        (b"Access denied", "a.pdf", "it is not one"),
        (page("<p>Please log in</p>"), "paper.pdf", "it is not one"),
        (pdf([""]), "blank.pdf", "no text"),
        (b"\x89PNG\r\n\x1a\n", "a.png", "picture"),
        (b"PK\x03\x04junk", "a.docx", "not an EPUB"),
        (bytes(range(256)), "a.bin", "none of them"),
        (page("<script>x()</script>"), "a.html", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_bad_input_names_its_cause(data, name, message):
    with pytest.raises(SidelightError, match=message):
        open_source(data, name)
