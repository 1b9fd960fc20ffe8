"""HTML, saved or captured from a tab, to a Document."""

import re
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from native_host.document import Document, Link
from native_host.reading.dates import published_date
from native_host.reading.formulas import normalise_formulas
from native_host.reading.html_blocks import BlockWalker
from native_host.reading.limits import check_html
from native_host.reading.links import absolute_url
from native_host.reading.main_content import mark_main_content
from ocr.blocks import Block
from ocr.text import one_line

_PDF_PATH = re.compile(r"\.pdf$|/pdf(?:/|$)", re.IGNORECASE)
_MOST_PDF_LINKS = 200


def read_html(html: str, name: str, base_url: str = "") -> Document:
    tree = _parse(html)
    if base := tree.css_first("base[href]"):
        base_url = absolute_url(base.attributes["href"], base_url) or base_url
    title = tree.css_first("head title")
    published = published_date(tree)
    pdf_links, full_text = _pdf_links(tree, base_url), _full_text(tree, base_url)
    walker = _walk(tree, base_url)
    blocks = mark_main_content(walker.placed, walker.regions)
    return Document(
        name,
        one_line(title.text()) if title else "",
        blocks,
        pdf_links=pdf_links,
        full_text=full_text,
        published=published,
    )


def all_blocks(html: str) -> tuple[Block, ...]:
    """For HTML that is content throughout: a chapter, or rendered Markdown."""
    return tuple(placed.block for placed in _walk(_parse(html), "").placed)


def _parse(html: str) -> LexborHTMLParser:
    check_html(html)
    return LexborHTMLParser(html)


def _walk(tree: LexborHTMLParser, base_url: str) -> BlockWalker:
    normalise_formulas(tree)
    walker = BlockWalker(base_url)
    if tree.body:
        walker.walk(tree.body)
    return walker


def _full_text(tree: LexborHTMLParser, base_url: str) -> str:
    declared = tree.css('meta[name="citation_pdf_url" i]')
    urls = (absolute_url((meta.attributes.get("content") or "").strip(), base_url) for meta in declared)
    return next((url for url in urls if re.match(r"https?://[^/]", url, re.IGNORECASE)), "")


def _pdf_links(tree: LexborHTMLParser, base_url: str) -> tuple[Link, ...]:
    links: dict[str, Link] = {}
    for node in tree.css('a[href*="pdf" i], a[type="application/pdf"], embed[src], iframe[src], object[data]'):
        attributes = node.attributes
        url = absolute_url(attributes.get("href") or attributes.get("src") or attributes.get("data"), base_url)
        if not url:
            continue
        path = urlsplit(url).path
        if _PDF_PATH.search(path) or attributes.get("type") == "application/pdf":
            label = one_line(node.text())[:120] if node.tag == "a" else ""
            links.setdefault(url.partition("#")[0], Link(url, label or path.rpartition("/")[2] or url))
    return tuple(links.values())[:_MOST_PDF_LINKS]
