"""Tells, from the text alone, that a font's Unicode map is wrong or missing."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

LOST = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_ENOUGH_LETTERS = 80
_LATIN_WORD = re.compile(r"(?<![\w\\])[A-Za-z]{3,}(?!\w)")
# Per cent, a rough mean over languages written in Latin letters.
_LETTER_SHARES = {
    "ae": 10.0,
    "inot": 7.0,
    "rs": 6.0,
    "dlu": 4.0,
    "chkm": 2.8,
    "bgp": 2.0,
    "fvwy": 1.3,
    "jz": 0.8,
    "qx": 0.2,
}
_LETTER_ODDS = {letter: math.log(share * 0.26) for letters, share in _LETTER_SHARES.items() for letter in letters}
_FIRST_CODES = "!\"#$%&'()*+"
_EAST_ASIAN = {"CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH"}
_ANY_SCRIPT = {"MATHEMATICAL", "MODIFIER", "SCRIPT", "DOUBLE-STRUCK", "MICRO", "MASCULINE", "FEMININE", "GREEK", ""}


def is_garbled(text: str) -> bool:
    """Whether this is what a font with a wrong or missing Unicode map gives."""
    counts = Counter("".join(text.split()))
    total = counts.total()
    if share_of(counts, filter(LOST.match, counts)) > 0.3:
        return True
    # A subset font without a map numbers its glyphs from "!" in the order of their first use.
    first_codes = [code for code in _FIRST_CODES if counts[code]]
    if len(first_codes) >= 9 and share_of(counts, first_codes) > 0.35:
        return True
    if total < _ENOUGH_LETTERS:
        return False
    return _is_cipher(text, total) or (not text.isascii() and _is_misdecoded(text, counts))


def share_of(counts: Counter[str], characters: Iterable[str]) -> float:
    return sum(counts[character] for character in characters) / max(counts.total(), 1)


def _is_cipher(text: str, total: int) -> bool:
    """Latin letters that stand for other letters. Each word counts once, so that a repeated label does not decide."""
    words = _LATIN_WORD.findall(text)
    letters = Counter("".join(set(words)).lower())
    if letters.total() < _ENOUGH_LETTERS or sum(map(len, words)) < 0.4 * total:
        return False
    odds = sum(_LETTER_ODDS[letter] * count for letter, count in letters.items()) / letters.total()
    return share_of(letters, "aeiouy") < 0.17 or odds < -0.12


def _is_misdecoded(text: str, counts: Counter[str]) -> bool:
    """Another script's codes taken for accented Latin, or glyph numbers taken for Unicode."""
    accented = [character for character in counts if "\xc0" <= character <= "\xff"]
    if share_of(counts, accented) > 0.45:
        return True
    han = "".join(character for character in counts if "\u3400" <= character <= "\u9fff")
    if len(han) > 40 and all(_encodable(han, code) < 0.7 for code in ("gb2312", "shift_jis", "big5")):
        return True
    if len({_script(character) for character in counts} - {""}) < 3:
        return False
    words = [word for word in text.split() if len(word) > 2]
    return sum(len(set(map(_script, word)) - {""}) > 1 for word in words) > 0.4 * len(words)


def _encodable(han: str, code: str) -> float:
    return len(han.encode(code, "ignore")) / 2 / len(han)


@cache
def _script(character: str) -> str:
    """Empty for what is at home in words of any script."""
    name = unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""
    return "" if name in _ANY_SCRIPT else "LATIN" if name in _EAST_ASIAN else name
