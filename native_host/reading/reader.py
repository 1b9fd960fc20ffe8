"""Tells what a source is from its content, and hands it to the reader for that kind."""

import asyncio
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from native_host.document import Document, Opening
from native_host.errors import NoTextError, UnsupportedSourceError
from native_host.progress import Progress
from native_host.reading.decoding import decode
from native_host.reading.html import read_html
from native_host.reading.pdf import read_pdf
from native_host.reading.plain import read_markdown, read_text
from native_host.source import ReadOptions, Source
from ocr.text import one_line

_PDF_HEADER = re.compile(rb"(?:\A|[\r\n])\W*%PDF-\d")
_IMAGE_HEADER = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP", re.DOTALL)
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)\b", re.I | re.S)
_HTML_TYPES = {"text/html", "application/xhtml+xml", ".html", ".htm", ".xhtml"}
_MARKDOWN_TYPES = {"text/markdown", ".md", ".markdown"}


async def read_source(source: Source, options: ReadOptions) -> AsyncGenerator[Progress | Opening | Document]:
    if not source.data:
        raise NoTextError("The file is empty.")
    if _PDF_HEADER.search(source.data[:1024]):
        async with aclosing(read_pdf(source, options)) as events:
            async for event in events:
                yield _finished(event) if isinstance(event, Document) else event
    else:
        yield _finished(await asyncio.to_thread(_read_markup, source))


def _read_markup(source: Source) -> Document:
    if source.captured and source.media_type == "text/html":
        return read_html(source.data.decode(errors="replace"), source.name, source.base_url)
    if _IMAGE_HEADER.match(source.data):
        raise UnsupportedSourceError("This is a picture, and Sidelight cannot read text in pictures yet.")
    if source.data.startswith(b"PK\x03\x04"):
        from native_host.reading.epub import read_epub  # kept off the path of a captured page

        return read_epub(source)
    text = decode(source.data, source.charset)
    declared = {source.media_type, PurePath(file_name(source.name)).suffix.lower()}
    if source.media_type != "text/html" and declared & _MARKDOWN_TYPES:
        return read_markdown(text, source.name)
    if _HTML_START.match(text) or declared & _HTML_TYPES:
        return read_html(text, source.name, source.base_url)
    if declared & {"application/pdf", ".pdf"}:
        raise UnsupportedSourceError("This is named like a PDF, but it is not one. Download it again.")
    return read_text(text, source.name)


def _finished(document: Document) -> Document:
    if not any(block.text for block in document.blocks):
        if any(page.method == "unread" for page in document.pages):
            raise NoTextError("This PDF has no readable text layer, and Sidelight cannot read scans yet.")
        raise NoTextError(f"There is no text to read here. {document.notice}".strip())
    return replace(document, title=document.title or _opening_title(document) or one_line(file_name(document.source)))


def _opening_title(document: Document) -> str:
    opening = [block for block in document.blocks if block.main][:10]
    if headings := [block for block in opening if block.kind == "heading"]:
        return min(headings, key=lambda block: block.level).text
    first = opening[0].text if len(opening) > 1 and opening[0].kind == "paragraph" else ""
    return first if len(first) <= 150 and not first.endswith((".", ":", ",", "。")) else ""


def file_name(name: str) -> str:
    is_url = name.lower().startswith(("http://", "https://", "file://"))
    return PurePath(unquote(urlsplit(name).path) if is_url else name).name or name
