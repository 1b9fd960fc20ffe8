"""A source reads the same however it was saved, named or labelled."""

import unicodedata
from functools import cache, partial

import pytest

from tests.support.books import epub
from tests.support.documents import FACT, page, pdf, picture
from tests.support.programs import sidelight_json
from tests.support.reading import markdown_of, open_source

MARKDOWN = "# Café\n\nThe crème costs €5.\n\n- Milk\n- Eggs\n\n```\nx = 1\ny = 2\n```"
HTML = page("\n<h1>Café</h1>\n<p>The crème\ncosts €5.</p>\n<ul><li>Milk<li>Eggs</ul>\n<pre>x = 1\ny = 2</pre>\n")


@cache
def samples():
    html = f"<p>{FACT}</p>"
    plain = {"txt": FACT.encode(), "md": f"*{FACT}*".encode(), "html": page(html).encode()}
    return plain | {"epub": epub({"a.xhtml": html}), "pdf": pdf([html]), "png": picture(html)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "name"), [(MARKDOWN, "a.md"), (HTML, "a.html"), (HTML, "a")], ids=["md", "html", "-"])
def test_marks_and_line_ends(text, name, encoding, newline):
    marked = "\ufeff" * ("16" in encoding) + text.replace("\n", newline)
    assert markdown_of(marked.encode(encoding), name) == MARKDOWN


def test_front_matter_with_trailing_spaces():
    assert markdown_of(f"--- \ndraft: true \n---\t\n{MARKDOWN}", "a.md") == MARKDOWN


@pytest.mark.parametrize(
    ("encoding", "text"), [("utf-16", "Crème"), ("iso-8859-2", "Łódź"), ("shift_jis", "港の話"), ("gbk", "港口")]
)
def test_a_book_in_a_declared_encoding(encoding, text):
    document = open_source(epub({"a.xhtml": page(f"<p>{text}</p>")}, title=text, encoding=encoding)).document
    assert (document.title, [block.text for block in document.blocks]) == (text, [text])


def test_accents_in_the_names_of_chapters():
    chapters = {"é 1.xhtml": f"<p>{FACT}</p>"}
    assert markdown_of(epub(chapters, stored_as=partial(unicodedata.normalize, "NFD"))) == FACT
    unflagged = epub(chapters, stored_as=lambda name: name.replace("é", "@@")).replace(b"@@ 1", "é 1".encode())
    assert markdown_of(unflagged) == FACT


def test_upper_case_suffixes_and_accents_in_paths(tmp_path):
    (folder := tmp_path / "Mes données").mkdir()
    paths = {folder / f"Été 100% #1 [é].{suffix.upper()}": data for suffix, data in samples().items()}
    for path, data in paths.items():
        path.write_bytes(data)
    assert [each["markdown"] for each in sidelight_json("read", *paths)] == [FACT] * len(paths)


def test_a_wrong_content_type(site):
    wrong = ["application/octet-stream", "text/plain; charset=bogus"]
    labelled = [(suffix, kind) for suffix in ("txt", "md", "html", "epub", "pdf") for kind in wrong]
    labelled += [("epub", "text/html"), ("pdf", "text/html"), ("png", "text/html"), ("html", "application/pdf")]
    urls = [site.add(f"/{n}.{suffix}", samples()[suffix], kind) for n, (suffix, kind) in enumerate(labelled)]
    assert [each["markdown"] for each in sidelight_json("read", *urls)] == [FACT] * len(urls)


def test_an_encoding_that_only_the_server_declares(site):
    url = site.add("/a.txt", "Привет".encode("koi8-r"), "text/plain; charset=KOI8-R")
    assert sidelight_json("read", url)[0]["markdown"] == "Привет"
