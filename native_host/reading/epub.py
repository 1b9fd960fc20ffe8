"""EPUB books: the chapters in reading order."""

import io
import posixpath
import re
import unicodedata
import zipfile
import zlib
from urllib.parse import unquote
from xml.etree import ElementTree

from native_host.document import Document
from native_host.errors import UnsupportedSourceError
from native_host.reading.decoding import decode
from native_host.reading.html import all_blocks
from native_host.reading.limits import check_length, check_tags
from native_host.source import Source
from ocr.text import one_line

_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    NotImplementedError,
    ElementTree.ParseError,
)


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._entries = {_name(entry): entry for entry in archive.infolist()}
        self._unpacked = 0

    def texts(self, *paths: str) -> list[str]:
        entries = [self._entries[unicodedata.normalize("NFC", path)] for path in paths]
        self._unpacked += sum(entry.file_size for entry in entries)
        check_length(self._unpacked)
        return list(map(self._text, entries))

    def _text(self, entry: zipfile.ZipInfo) -> str:
        if entry.flag_bits & _ENCRYPTED:
            raise UnsupportedSourceError("This book is locked with a password. Save it without one.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without bound
            raise zipfile.BadZipFile
        with self._archive.open(entry) as file:
            return decode(file.read(entry.file_size))  # with no size, it would unpack past the declared one


def read_epub(source: Source) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            title, paths = _contents(book := _Book(archive))
            chapters = book.texts(*paths)
    except _DAMAGE as error:
        raise UnsupportedSourceError("This archive is not an EPUB book, or it is damaged.") from error
    check_tags(sum(chapter.count("<") for chapter in chapters))
    return Document(source.name, title, tuple(block for each in chapters for block in all_blocks(_as_html(each))))


def _name(entry: zipfile.ZipInfo) -> str:
    """An EPUB's names are UTF-8, though many zip programs do not say so, and macOS stores accents apart."""
    name = entry.filename
    if not entry.flag_bits & _NAMED_IN_UTF8:
        name = name.encode("cp437", "replace").decode(errors="replace")
    return unicodedata.normalize("NFC", name)


def _xml(book: _Book, path: str) -> ElementTree.Element:
    (text,) = book.texts(path)
    check_tags(text.count("<"))
    return ElementTree.fromstring(text)


def _contents(book: _Book) -> tuple[str, list[str]]:
    container = _xml(book, "META-INF/container.xml")
    package_path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = _xml(book, package_path)
    files = {item.attrib["id"]: unquote(item.attrib["href"]) for item in package.iterfind(".//{*}item")}
    chapters = [
        posixpath.normpath(posixpath.join(posixpath.dirname(package_path), files[entry.attrib["idref"]]))
        for entry in package.iterfind(".//{*}itemref")
    ]
    return one_line(package.findtext(".//{*}title", "")), chapters


def _as_html(chapter: str) -> str:
    # To an HTML parser, XHTML's <title/> or <script/> never closes and swallows the chapter.
    return re.sub(r"<(?:title|script|style|a)\b[^<>]*/>", "", chapter)
