import pymupdf
import pytest

from ocr.pdf.file import Pdf
from ocr.reader import read_page


def markdown_of(document):
    return "\n".join(block.markdown for block in read_page(Pdf(document.tobytes()), 1, "text").blocks)


def linked(address, rotation=0):
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 300), "Read the river guide, then come back and read on.")
    page.insert_link({"kind": pymupdf.LINK_URI, "from": page.search_for("river guide")[0], "uri": address})
    page.set_rotation(rotation)
    return markdown_of(document)


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_link_covers_its_words_and_not_the_comma(rotation):
    assert "the [river guide](https://example.org/a), then" in linked("https://example.org/a", rotation)


@pytest.mark.parametrize("address", ["javascript:alert(1)", "file:///notes.txt"])
def test_only_web_and_mail_links_are_kept(address):
    assert linked(address) == "Read the river guide, then come back and read on."


def form(*fields):
    document = pymupdf.open()
    page = document.new_page()
    for index, (label, kind, value, flags) in enumerate(fields):
        top = 200 + 40 * index
        page.insert_text((72, top + 10), label)
        widget = pymupdf.Widget()
        widget.field_name, widget.field_type, widget.field_value, widget.field_flags = label, kind, value, flags
        widget.rect = pymupdf.Rect(130, top, 142 if kind == pymupdf.PDF_WIDGET_TYPE_CHECKBOX else 300, top + 13)
        page.add_widget(widget)
    return markdown_of(document)


def test_fields_follow_their_labels_once():
    text = form(
        ("Town:", pymupdf.PDF_WIDGET_TYPE_TEXT, "Old *Mill*", 0),
        ("Owner:", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, True, 0),
        ("Tenant:", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, False, 0),
    )
    assert text.split("\n") == [r"Town: Old \*Mill\*", "Owner: ☒", "Tenant: ☐"]


def test_a_password_field_is_not_read():
    assert "sesame" not in form(("Key:", pymupdf.PDF_WIDGET_TYPE_TEXT, "sesame", pymupdf.PDF_TX_FIELD_IS_PASSWORD))
