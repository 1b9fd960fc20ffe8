"""Reads a page number as it is printed."""

import re
from typing import NamedTuple

_NUMERAL = r"\d{1,5}|(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3})|(?=[IVXL])L?X{0,3}(?:IX|IV|V?I{0,3})"
_PAGE = r"(?i:page|pg\.|p\.|seite|página|pagina|стр\.|صفحه|صفحة)|第"
_TOTAL = r"\s*(?:of|/|von|sur|de|di|van|из)\s*\d+"
_ALONE = re.compile(rf"[-–—·•|\[( ]*(?:(?:{_PAGE})\s*)?({_NUMERAL})(?:{_TOTAL})?\s*[页頁]?[-–—·•|\]) ]*")
_WITHIN = re.compile(rf"^({_NUMERAL})\s|\s({_NUMERAL})$|(?:{_PAGE})\s*(\d{{1,5}})\b")
_ROMAN_DIGITS = (("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


class PageNumber(NamedTuple):
    value: int
    style: str
    """How it writes one: `1`, `i` or `I`."""

    def __str__(self) -> str:
        if self.style == "1":
            return str(self.value)
        text, left = "", self.value
        for digits, worth in _ROMAN_DIGITS:
            count, left = divmod(left, worth)
            text += digits * count
        return text.upper() if self.style == "I" else text


_ROMAN = {str(number): number for style in "iI" for number in (PageNumber(value, style) for value in range(1, 90))}


def number_alone(text: str) -> PageNumber | None:
    match = _ALONE.fullmatch(text) if len(text) < 30 else None
    return _parsed(match[1]) if match else None


def numbers_within(text: str) -> list[PageNumber]:
    """Those at either end of a running head, or after the word for a page."""
    return [number for match in _WITHIN.finditer(text) if (number := _parsed(match[match.lastindex or 0]))]


def _parsed(numeral: str) -> PageNumber | None:
    return PageNumber(int(numeral), "1") if numeral.isdecimal() else _ROMAN.get(numeral)
