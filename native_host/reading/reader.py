"""Tells what a source is from its content, and reads those that have no pages."""

import re
from pathlib import PurePath

from native_host.document import Document, file_name
from native_host.errors import UnsupportedSourceError
from native_host.reading.decoding import decode
from native_host.reading.html import read_html
from native_host.reading.markdown import read_markdown
from native_host.reading.plain import read_text
from native_host.source import Source

_PDF_HEADER = re.compile(rb"(?:\A|[\r\n])\W*%PDF-\d")
_PICTURE_HEADER = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\x00|MM\x00[*+]|RIFF....WEBP|BM....\x00{4}|....ftypavi[fs]", re.DOTALL
)
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)\b", re.I | re.S)
_HTML_TYPES = {"text/html", "application/xhtml+xml", ".html", ".htm", ".xhtml"}
_MARKDOWN_TYPES = {"text/markdown", ".md", ".markdown"}


def is_picture(source: Source) -> bool:
    return bool(_PICTURE_HEADER.match(source.data))


def has_pages(source: Source) -> bool:
    return is_picture(source) or bool(_PDF_HEADER.search(source.data[:1024]))


def read_markup(source: Source) -> Document:
    if source.captured and source.media_type == "text/html":
        return read_html(source.data.decode(errors="replace"), source.name, source.base_url)
    if source.data.startswith(b"PK\x03\x04"):
        from native_host.reading.epub import read_epub  # kept off the path of a captured page

        return read_epub(source)
    text = decode(source.data, source.charset)
    declared = {source.media_type, PurePath(file_name(source.name)).suffix.lower()}
    if source.media_type != "text/html" and declared & _MARKDOWN_TYPES:
        return read_markdown(text, source.name)
    # A web page saved as ".pdf" is a download that met a login or an error. At an address it is just a page.
    if (_HTML_START.match(text) and declared != {"", ".pdf"}) or declared & _HTML_TYPES:
        return read_html(text, source.name, source.base_url)
    if declared & {"application/pdf", ".pdf"}:
        raise UnsupportedSourceError("This is named like a PDF, but it is not one. Download it again.")
    return read_text(text, source.name)
