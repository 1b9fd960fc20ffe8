"""Labels as questions and documents write them: "Eq. (3.2)", "Tables 2 and 3", "§4.1", "图3"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from native_host.retrieval.parts.heading_names import APPENDIX
from native_host.retrieval.parts.numerals import CHINESE, ROMAN, in_digits

WORDS = {
    "equation": r"equations?|eqn?s?\.?|formula[se]?|gleichung(?:en)?|gl\.|formeln?|ecuaci[oó]n(?:es)?|ec\.|fórmulas?"
    r"|équations?|éq\.|formules?|уравнени\w{1,3}|формул\w{0,3}|公式|方程式?|等式|式|معادل(?:ة|ات|تين)",
    "table": r"tables?|tabs?\.|tabellen?|tablas?|cuadros?|tableaux?|таблиц\w{0,3}|табл\.|表格?|جدول(?:ين)?|جداول",
    "figure": r"figures?|figs?\.?|abbildung(?:en)?|abb\.|figuras?|рисун\w{2,4}|рис\.|图|圖|図|شكل(?:ين)?|أشكال",
    "section": r"(?:sub)?sections?|sect?s?\.|chapters?|chap\.|ch\.|§§?|abschnitt(?:e|en|s)?|kapitels?|secci[oó]n(?:es)?"
    r"|apartados?|cap[ií]tulos?|chapitres?|раздел\w{0,3}|глав[аеуыой]{1,2}|章节|قسم|فصل",
    "appendix": APPENDIX,
    "theorem": r"theorems?|thm\.?|satz(?:es)?|teoremas?|théorèmes?|теорем\w{0,3}|定理|مبرهنة|نظرية",
    "lemma": r"lemmas?|lemas?|lemmes?|лемм\w{0,3}|引理",
    "proposition": r"propositions?|prop\.|proposici[oó]n(?:es)?|утверждени\w{1,3}|命题",
    "corollary": r"corollary|corollaries|korollar|folgerung|corolarios?|corollaires?|следстви\w{1,3}|推论",
    "definition": r"d[eé]finitions?|def\.|definitionen|definici[oó]n(?:es)?|определени\w{1,3}|定义|تعريف",
    "remark": r"remarks?|bemerkung(?:en)?|observaci[oó]n(?:es)?|remarques?|замечани\w{1,3}",
    "example": r"examples?|beispiele?|ejemplos?|exemples?|пример\w{0,3}|例|مثال",
    "exercise": r"exercises?|aufgaben?|ejercicios?|exercices?|упражнени\w{1,3}|习题|تمرين",
    "algorithm": r"algorithms?|alg\.|algorithmus|algoritmos?|algorithmes?|алгоритм\w{0,3}|算法|خوارزمية",
    "listing": r"listings?|листинг\w{0,3}",
    "footnote": r"(?:foot|end)notes?|fu(?:ß|ss)noten?|notas? al pie|notes? de bas de page|сноск\w{1,3}|脚注|حاشية|هامش",
    "reference": r"references?|refs?\.?|citations?|referenz(?:en)?|quellen?|referencias?|références?|источник\w{0,3}"
    r"|ссылк\w{1,3}|(?:参考)?文献|مرا?جع",
    "page": r"pages?|pp?\.|pg\.?|seiten?|p[aá]ginas?|pág\.|страниц\w{0,3}|стр\.|صفح(?:ة|ات|تين)",
}
# Arabic joins its article and prepositions to the word, and Chinese has no spaces.
_START = r"(?:(?<![^\W_])(?:[وبف]?ال|لل)?|(?=[\u4e00-\u9fff])(?<![代发列试地模方形格比]))"
_END = r"(?![0-9A-Za-zа-яà-ÿ%]|[.,]\d|['’][a-z])"
NUMBER = r"(?:[A-Z]\.?)?\d{1,4}(?:\.\d{1,3})*"
_NUMBER = (
    rf"(?:\d{{1,2}}[-.][A-Z]|{NUMBER}(?:-\d{{1,3}}(?![.\d]))?[a-zA-H]?|{ROMAN}(?:[-.][A-Z])?|[A-Z]|[ivx]{{2,4}}|[a-h]"
    rf"|{CHINESE}){_END}"
)
_ONE = rf"\s*(?:(?:no\.|nr\.|number|n[°º]|[#№]|رقم)\s*)?(?P<open>[(\[（]\s?)?(?P<number>{_NUMBER})(?(open)\s?[)\]）]?)"
_KIND = "|".join(f"(?P<{kind}>{words})" for kind, words in WORDS.items())
_LABEL = re.compile(rf"{_START}(?i:{_KIND})(?:(?<![A-Za-z])|(?![A-Za-z])){_ONE}")
_MORE = re.compile(
    rf"\s*(?:(?P<range>[-–—~]|to\b|through\b|bis\b|à|a\b|по\b|至|到|إلى)|,?\s*(?:and|or|und|oder|y|et|ou|и|или|vs\.?)\b"
    rf"|[,&、，和与及و]){_ONE}"
)
_COUNTED = re.compile(
    rf"第\s*(?P<number>{NUMBER}|{CHINESE})\s*(?:(?P<page>[页頁])|[章节節])|(?P<dotted>\d+(?:\.\d+)+)\s*节"
)
_BARE = re.compile(
    rf"(?<![A-Za-z0-9_\])])(?:\((?P<equation>{NUMBER}[a-z]?)\)|\[(?P<cited>\d{{1,3}}(?:\s*[-–,]\s*\d{{1,3}})*)\])"
)
_CODE = re.compile(r"`[^`]*`")
_ANY_NUMBER = re.compile(rf"\d|(?<![A-Za-z])(?:[A-Za-h]|[IVXivx]{{2,6}})(?![A-Za-z])|{CHINESE}")
_AFTER_ARTICLE = re.compile(r"\b(?:the|a|this|that|per|for)\s+$", re.IGNORECASE)
_QUANTITY = re.compile(r"\s*(?:times|years?|days?|million|billion|thousand|percent|%|[个次年些下共种])")
_LONGEST_RANGE = 12
_LONGEST_QUESTION = 2000


@dataclass(frozen=True, slots=True)
class Label:
    kind: str
    number: str
    """As written, so "II" is not yet "2"."""
    written: str
    sure: bool = True
    """False for what may be no label at all: "(7)", "the table I saw"."""

    @property
    def key(self) -> str:
        if self.kind == "appendix" and self.number.isascii() and self.number.isalpha() and len(self.number) == 1:
            return self.number.upper()
        return key_of(self.number)


def key_of(number: str) -> str:
    """What two spellings of one number have in common."""
    if number.isalpha():
        return in_digits(number.upper())
    return re.sub(
        r"^([A-Z])\.", r"\1", in_digits(number[:-1] + number[-1].lower() if number[-2:-1].isdigit() else number)
    )


def named_labels(question: str) -> list[Label]:
    question = _CODE.sub(" ", question[:_LONGEST_QUESTION])
    if not _ANY_NUMBER.search(question):
        return []
    labels: list[Label] = []
    for start, end, found in labels_in(question):
        labels += found
        question = question[:start] + " " * (end - start) + question[end:]
    for match in _COUNTED.finditer(question):
        labels.append(Label("page" if match["page"] else "section", match["number"] or match["dotted"], match[0]))
    for match in _BARE.finditer(question):
        if match["equation"]:
            labels.append(Label("equation", match["equation"], match[0], sure=False))
        else:
            labels += [Label("reference", each, f"[{each}]", sure=False) for each in cited_numbers(match["cited"])]
    return list({(label.kind, label.key): label for label in reversed(labels)}.values())[::-1]


def cited_numbers(cited: str) -> list[str]:
    """Of "3, 7-9"."""
    ends = [re.findall(r"\d+", part) for part in cited.split(",")]
    return [number for each in ends if each for number in [each[0], *_up_to(each[0], each[-1])]]


def label_opening(text: str) -> tuple[Label, str] | None:
    """The label that the text begins with, and the text after it."""
    if not (match := _LABEL.match(text)):
        return None
    return Label(_kind(match), match["number"], match[0]), text[match.end() :]


def labels_in(text: str, kind: str = "") -> Iterator[tuple[int, int, list[Label]]]:
    """Each label or list of them, with where it starts and ends. Naming the kind makes the search quicker."""
    matches = (
        (_label_near(text, word.start()) for word in _word(kind).finditer(text)) if kind else _LABEL.finditer(text)
    )
    for match in filter(None, matches):
        own, word = _kind(match), text[match.start() : match.start("open" if match["open"] else "number")].strip()
        end, numbers = match.end(), [match["number"]]
        while (more := _MORE.match(text, end)) and _alike(numbers[-1], more["number"]):
            if _QUANTITY.match(text, more.end()):
                break
            numbers += _up_to(numbers[-1], more["number"]) if more["range"] else [more["number"]]
            end = more.end()
        sure = _is_sure(match, word)
        labels = [Label(own, numbers[0], match[0].strip(), sure)]
        if span := re.fullmatch(r"(\d+)-(\d+)", numbers[0]):
            # "Tables 2-4" is a range, while "Table 2-4" may be the fourth table of chapter 2.
            labels = [Label(own, numbers[0], match[0], sure=False)]
            numbers[1:1] = [span[1], *_up_to(span[1], span[2])] if int(span[1]) < int(span[2]) else []
            sure = sure and word.endswith("s")
        # After a singular, the next number may be anything: "in Table 2, 5 models fail".
        listed = sure and (word.rstrip(".").endswith(("s", "en", "x", "pp")) or "," not in text[match.end() : end])
        yield match.start(), end, labels + [Label(own, each, f"{word} {each}", listed) for each in numbers[1:]]


def _label_near(text: str, start: int) -> re.Match[str] | None:
    return _LABEL.match(text, start) or (_LABEL.match(text, start - 2) if text[start - 2 : start] == "ال" else None)


@cache
def _word(kind: str) -> re.Pattern[str]:
    return re.compile(WORDS[kind], re.IGNORECASE)


def _kind(match: re.Match[str]) -> str:
    return next(kind for kind in WORDS if match[kind])


def _is_sure(match: re.Match[str], word: str) -> bool:
    number, text = match["number"], match.string
    if _QUANTITY.match(text, match.end()) or re.fullmatch(r"\d{4}", number) or re.fullmatch(CHINESE, number):
        return False
    if number.isalpha():
        return number.isupper() and (word[0].isupper() or number not in "AI")
    return not (word.islower() and _AFTER_ARTICLE.search(text, max(match.start() - 8, 0), match.start()))


def _alike(one: str, other: str) -> bool:
    return one.isalpha() == other.isalpha() and not (other.isalpha() and other.islower() != one.islower())


def _up_to(first: str, last: str) -> list[str]:
    """The numbers after the first, or only the last where they cannot be counted off."""
    (stem, _, low), (other_stem, dot, high) = key_of(first).rpartition("."), key_of(last).rpartition(".")
    if stem == other_stem and low.isdecimal() and high.isdecimal() and 0 <= int(high) - int(low) <= _LONGEST_RANGE:
        return [f"{stem}{dot}{number}" for number in range(int(low) + 1, int(high) + 1)]
    return [last]
