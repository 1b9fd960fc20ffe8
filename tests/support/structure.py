"""Indexes of small documents with a known structure."""

from native_host.document import Document
from native_host.reading.html import all_blocks
from native_host.reading.markdown import read_markdown
from native_host.retrieval.index import Index
from ocr.blocks import Block, Page
from tests.support.documents import filler_paragraphs

PROSE = filler_paragraphs(1)[0]
REFERENCES = [
    "A. Moreau and B. Lind. Tides of narrow harbours. Coastal Notes, 12(3):1-9, 1998.",
    "C. Okafor, D. Ruiz, and E. Sato. Gauges that drift. In Proc. Harbour Works, 2004.",
    "Haddad, F. (2011). Silt and the slipway. Estuary Press.",
    "Ivanova G, Jones HK. Fog signals revisited. Seamark. 2019;4(2):33-40.",
]


def markdown(text, name="notes.md"):
    """`~` stands for a paragraph of prose."""
    return read_markdown(text.replace("~", f"\n\n{PROSE}\n\n"), name)


def from_markdown(text):
    return Index(markdown(text))


def from_html(html):
    return Index(Document("page.html", "", all_blocks(html)))


def printed(*pages, pending=()):
    """A page is a list of paragraphs, as a PDF's plain text has them, or of (kind, text) or (kind, text, level)."""

    def block(part, number):
        kind, text, *level = ("paragraph", part) if isinstance(part, str) else part
        return Block(kind, text, f"- {text}" if kind == "list" else text, *level, page=number)

    made = tuple(
        Page(number, "text", tuple(block(part, number) for part in parts)) for number, parts in enumerate(pages, 1)
    )
    return Index(Document("paper.pdf", "", tuple(b for each in made for b in each.blocks), made, pending=pending))


def text_of(passages):
    return "\n".join(passage.text for passage in passages)
