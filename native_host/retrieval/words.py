"""Text to the terms that ranking and citation checks compare."""

import re
import unicodedata
from functools import cache, lru_cache
from hashlib import sha256

import Stemmer

from native_host.retrieval.synonyms import SYNONYMS

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(
    rf"\b[A-Za-z]+n['’]t\b|[{_UNSPACED}]+|\d+(?:[.,]\d+)*|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963\u0980-\u0dff])+"
)
_UNSPACED_START = re.compile(f"[{_UNSPACED}]")
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0655]")
_STEMMED_SCRIPTS = {"LATIN": "english", "CYRILLIC": "russian", "ARABIC": "arabic", "GREEK": "greek"}
_SAME_AS = {stem: stems[0] for stems in map(Stemmer.Stemmer("english").stemWords, SYNONYMS) for stem in stems}
_STOP_WORDS = frozenset(
    "a about also am an and any are as at be been being both but by can could d did do does each for from had "
    "has have having he her here him his how i if in into is it its itself just ll m may me might much many "
    "my of on one onto or other our please re s shall she should so some such t than that the their them then "
    "there these they this those through to too upon us ve very was we were what when where whether which "
    "while who whom whose why will with would you your "
    "hows im ive thats theres whats wheres whos".split()
)
_RULES = 1
"""Raise it when `word_terms` changes: the library's index holds its results."""


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in word_terms(word)]


@lru_cache(maxsize=50_000)
def word_terms(word: str) -> tuple[str, ...]:
    """No term for a stop word; overlapping pairs of characters for a script that has no spaces."""
    if _UNSPACED_START.match(word):
        return tuple(word[i : i + 2] for i in range(max(len(word) - 1, 1)))
    if word[0].isdigit():
        return (without_thousands_commas(word),)
    folded = "not" if word.endswith(("n't", "n’t")) else word.casefold()
    if folded in _STOP_WORDS and not (len(word) > 1 and word.isupper()):  # "US" and "WHO" are names
        return ()
    if not folded.isascii():
        folded = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", folded)) or folded
    language = _STEMMED_SCRIPTS.get(unicodedata.name(folded[0], "").partition(" ")[0])
    # A stemmer is cheap to make, and not safe to share between threads.
    stem = Stemmer.Stemmer(language, 0).stemWord(folded) if language else folded
    return (_SAME_AS.get(stem, stem),)


@cache
def terms_version() -> str:
    """Changes when the same text may give other terms."""
    tables = (_WORD.pattern, _OPTIONAL_MARKS.pattern, _STEMMED_SCRIPTS, _SAME_AS, sorted(_STOP_WORDS))
    return sha256(ascii((_RULES, Stemmer.version(), tables)).encode()).hexdigest()[:12]


def without_thousands_commas(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)


def letters(text: str) -> str:
    """What is left to compare when spacing, punctuation and case may differ."""
    return "".join(words(text)).casefold()
