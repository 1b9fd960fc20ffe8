"""Tesseract as MuPDF builds it in. It needs no program, only a folder of language data."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pymupdf
from numpy.typing import NDArray

_DPI = 300
# MuPDF writes each word with one operator, in reading order. Extracting the text again would run words together.
_OPERATOR = re.compile(
    rb"(?P<size>[\d.]+) Tf|(?P<stretch>[\d.]+) Tz|(?P<across>[-\d.]+) (?P<up>[-\d.]+) Td|(?P<word>[\[<].*[>\]])T[jJ]"
)
_CODES = re.compile(rb"<([0-9a-f]+)>")
_GLYPH_WIDTH = 0.5


class Found(NamedTuple):
    text: str
    left: float
    right: float
    middle: float


def installed_languages() -> set[str]:
    folder = _folder(os.environ.get("TESSDATA_PREFIX"))
    return {path.stem for path in Path(folder).glob("*.traineddata")} - {"osd"} if folder else set()


def recognise(grey: NDArray[Any], languages: Sequence[str]) -> list[Found]:
    """The words of a picture in reading order, placed in pixels."""
    height, width = grey.shape
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, pymupdf.Pixmap(pymupdf.csGRAY, width, height, grey.tobytes(), False))
    pixmap.set_dpi(_DPI, _DPI)
    with _quiet():
        made = pixmap.pdfocr_tobytes(False, "+".join(languages), _folder(os.environ.get("TESSDATA_PREFIX")))
    with pymupdf.open(stream=made) as pdf:
        return list(_words(pdf[0].read_contents(), height))


def _words(contents: bytes, height: int) -> Iterator[Found]:
    scale = _DPI / 72
    x = y = size = stretch = 0.0
    for operator in _OPERATOR.finditer(contents):
        if operator["size"]:
            size = float(operator["size"]) * scale
        elif operator["stretch"]:
            stretch = float(operator["stretch"]) / 100
        elif operator["across"]:
            x, y = x + float(operator["across"]) * scale, y + float(operator["up"]) * scale
        elif text := bytes.fromhex(b"".join(_CODES.findall(operator["word"])).decode()).decode("utf-16-be", "ignore"):
            yield Found(text, x, x + len(text) * _GLYPH_WIDTH * size * stretch, height - y - size / 2)


@cache
def _folder(chosen: str | None) -> str:
    try:
        return str(pymupdf.get_tessdata(chosen))
    except RuntimeError:
        return ""


@contextmanager
def _quiet() -> Iterator[None]:
    """Tesseract writes its remarks straight to standard error."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
