"""Numbers as labels and questions write them."""

import re

ROMAN = r"(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})"
CHINESE = "[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九]"
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10}
_IS_ROMAN, _IS_CHINESE = re.compile(ROMAN), re.compile(CHINESE)


def value_of(numeral: str) -> int | None:
    """Of decimal digits in any script, a roman numeral below 40 or a Chinese one below 100."""
    if numeral.isdecimal():
        return int(numeral) if len(numeral) < 10 else None
    if _IS_ROMAN.fullmatch(numeral):
        values = [_ROMAN_VALUES[letter] for letter in numeral]
        return sum(-own if own < after else own for own, after in zip(values, [*values[1:], 0], strict=True))
    if _IS_CHINESE.fullmatch(numeral):
        tens, ten, ones = numeral.rpartition("十")
        return (10 * _chinese_digit(tens or "一") if ten else 0) + _chinese_digit(ones or "零")
    return None


def in_digits(number: str) -> str:
    """One spelling of a label's number: "III-B" is "3.B"."""
    first, *rest = re.split(r"[.\-–]", number)
    parts = [str(value_of(first) or first), *(str(value_of(part)) if part.isdecimal() else part for part in rest)]
    return ".".join(parts)


def _chinese_digit(digit: str) -> int:
    return "零一二三四五六七八九".index(digit)
