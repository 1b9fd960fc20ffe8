"""Makes printed pages, and scans of them."""

import io
from difflib import SequenceMatcher

import pymupdf
from PIL import Image

from ocr.pdf.file import Pdf
from ocr.pdf.images import as_pdf
from ocr.reader import read_page
from ocr.scans.networks import Networks
from ocr.scans.sheets import Scanner

FOG = (
    "In the morning a thick fog lay over the river, and the boats stayed long in the harbour. "
    "The keeper wrote down the force of the wind and the height of the water."
)
NOON = (
    "By noon the sky had cleared, and the fishermen went back to their nets. "
    "Nobody on the quay remembered a calmer afternoon in the whole of that autumn."
)


def printed(html, width=360, height=220):
    document = pymupdf.open()
    page = document.new_page(width=width, height=height)
    page.insert_htmlbox((30, 30, width - 30, height - 10), html, css="* {font: 11px serif; line-height: 1.4}")
    return document


def picture_of(document, dpi=150):
    return Image.open(io.BytesIO(document[0].get_pixmap(dpi=dpi).tobytes()))


def saved(picture, kind="PNG", **options):
    packed = io.BytesIO()
    picture.save(packed, kind, **options)
    return packed.getvalue()


def scanned(picture, dpi=150):
    return pymupdf.open(stream=as_pdf(saved(picture, dpi=(dpi, dpi))))


def scan_of(document):
    return scanned(picture_of(document))


def read(document, engine="auto", **options):
    return read_page(Pdf(document.tobytes()), 1, engine, **options)


def sheet_of(document):
    return Scanner(Networks(1)).page(document[0]).sheet


def text_of(page):
    return " ".join(block.text for block in page.blocks)


def words_of(line):
    return "".join(" " * (not word.joined) + word.text for word in line.words).strip()


def assert_reads(page, expected):
    assert SequenceMatcher(None, text_of(page), expected, autojunk=False).ratio() > 0.98, text_of(page)
