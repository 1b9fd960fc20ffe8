"""Catches a claim that has a sentence's numbers and yet not its amounts."""

import re
from itertools import pairwise

from native_host.retrieval.words import terms

_AMOUNT = re.compile(
    r"(?P<sign>(?<![\w%)])[-−](?=[$€£¥]?\d))?(?P<currency>[$€£¥])?(?P<number>\d+(?:[.,]\d+)*)"
    r"(?:\s?(?P<scale>hundred|thousand|million|billion|trillion)\b)?"
)
_RANGE = re.compile(r"(\d[\d.,]*) to (\d+(?:[.,]\d+)*)")


def changes_amount(claim: str, sentence: str) -> bool:
    """Another sign, scale or currency, or "2 to 7" for "7 to 2"."""
    stated = list(_AMOUNT.finditer(sentence))
    for said in _AMOUNT.finditer(claim):
        namesakes = [each for each in stated if terms(each["number"]) == terms(said["number"])]
        if namesakes and not any(_same_amount(said, each) for each in namesakes):
            return True
    ranges = set(_RANGE.findall(sentence))
    return any((end, start) in ranges for start, end in set(_RANGE.findall(claim)) - ranges)


def _same_amount(one: re.Match[str], other: re.Match[str]) -> bool:
    currencies = {one["currency"], other["currency"]} - {None}
    return bool(one["sign"]) == bool(other["sign"]) and one["scale"] == other["scale"] and len(currencies) < 2


def moves_number(claimed: list[str], stated: list[str]) -> bool:
    """Whether "3 cats and 5 dogs" became "3 dogs": the sentence pairs that word with another number."""
    for step in (1, -1):
        said, written = _numbered(claimed[::step]), _numbered(stated[::step])
        if {word for _, word in said - written} & {word for _, word in written}:
            return True
    return False


def _numbered(sequence: list[str]) -> set[tuple[str, str]]:
    return {(number, word) for number, word in pairwise(sequence) if number[0].isdigit() and not word[0].isdigit()}
