"""Catches a claim that states flatly what its sentence only reports, plans, doubts or makes conditional."""

import re

from native_host.retrieval.citing.contradiction import is_negated
from native_host.retrieval.words import terms

# Words on one line can stand in for each other.
_QUALIFIERS = [
    re.compile(rf"\b(?:{words})\b")
    for words in (
        r"den(?:y|ies|ied)|myth|misconception|hoax|false(?:ly)?|untrue|no evidence",
        r"claim(?:s|ed)? (?:that|to|the)|alleg\w+|rumou?r\w*|accus\w+|reportedly|supposedly|critics",
        r"(?:almost|nearly) (?=\w+ed\b|won\b|lost\b|fell\b)|close to (?=\w+ing)",
        r"if|unless|provided that|as long as",
        r"except|apart from|excluding|but not",
        r"plan(?:s|ned|ning)? (?:to|for)|intends?|propos(?:es|ed) to|hopes? to|expected to|tried to",
        r"may|might|could|possibl[ey]|perhaps",
    )
]
_CLAUSE_END = re.compile(r"[.;:]\s|,\s+(?:and|but|while|whereas|which|although)\s")


def drops_qualifier(claim: str, sentence: str, question: str) -> bool:
    if is_negated(claim):  # "It was not" may well follow from "It is a myth that it was"
        return False
    claimed = set(terms(claim))
    clause = max(_CLAUSE_END.split(sentence), key=lambda each: len(claimed.intersection(terms(each))))
    clause, kept = (re.sub(r"\bMay\b", "", text).lower() for text in (clause, f"{claim} {question}"))
    return any(qualifier.search(clause) and not qualifier.search(kept) for qualifier in _QUALIFIERS)
