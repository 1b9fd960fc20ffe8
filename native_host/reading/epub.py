"""EPUB books: the chapters in reading order."""

import io
import posixpath
import re
import zipfile
import zlib
from urllib.parse import unquote
from xml.etree import ElementTree

from native_host.document import Document
from native_host.errors import UnsupportedSourceError
from native_host.reading.decoding import decode
from native_host.reading.html import all_blocks
from native_host.source import Source, check_size
from ocr.text import one_line


def read_epub(source: Source) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as book:
            title, chapters = _contents(book)
            check_size(sum(book.getinfo(chapter).file_size for chapter in chapters))
            blocks = [block for chapter in chapters for block in all_blocks(_as_html(book.read(chapter)))]
    except (zipfile.BadZipFile, zlib.error, KeyError, IndexError, ElementTree.ParseError) as error:
        raise UnsupportedSourceError("This archive is not an EPUB book, or it is damaged.") from error
    return Document(source.name, title, tuple(blocks))


def _contents(book: zipfile.ZipFile) -> tuple[str, list[str]]:
    container = ElementTree.fromstring(book.read("META-INF/container.xml"))
    package_path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(book.read(package_path))
    files = {item.attrib["id"]: unquote(item.attrib["href"]) for item in package.iterfind(".//{*}item")}
    chapters = [
        posixpath.normpath(posixpath.join(posixpath.dirname(package_path), files[entry.attrib["idref"]]))
        for entry in package.iterfind(".//{*}itemref")
    ]
    return one_line(package.findtext(".//{*}title", "")), chapters


def _as_html(chapter: bytes) -> str:
    # To an HTML parser, XHTML's <title/> or <script/> never closes and swallows the chapter.
    return re.sub(r"<(?:title|script|style|a)\b[^<>]*/>", "", decode(chapter))
