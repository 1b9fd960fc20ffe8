"""Finds the sentence of the evidence that supports a claim, if one does.

The check is lexical and strict: a missing citation costs the user a search, a wrong one costs their trust.
"""

import re
from dataclasses import dataclass

from native_host.retrieval.contradiction import contradicts
from native_host.retrieval.pack import Pack
from native_host.retrieval.passages import Passage, Sentence
from native_host.retrieval.words import terms, word_terms, words

# Words that a paraphrase adds or swaps without changing what is claimed.
_FILLER = frozenset(
    terms(
        "according additionally allow answer approximately around article author based became become called consist "
        "contain context describe discuss document due example explain finally found furthermore get give given held "
        "highlight however include indicate involve keep kept known located made main make mean mention moreover "
        "named note occur overall page paper part passage place point provide provided refer report said say section "
        "serve several show specifically state stored suggest summary take tell text therefore thing took use used "
        "various way well year yes"
    )
)
_CLAUSE_BREAK = re.compile(r"[;:，；]\s*|,\s+|\s+(?=(?:and|but|while|whereas|which)\s)")
_REFERS_BACK = re.compile(r"\b(?:he|his|she|her|it|its|they|their|this|these|we|our)\b", re.IGNORECASE)
_SHARE_IN_SENTENCE = 0.55
_SHARE_UNACCOUNTED = 0.25


@dataclass(frozen=True, slots=True)
class Citation:
    n: int
    sentence: Sentence


def makes_a_claim(text: str) -> bool:
    return bool(_content(text))


def find_support(claim: str, pack: Pack, question: str = "") -> tuple[Citation, ...]:
    """One citation for the whole claim, or one for each of its clauses; none unless all of it is supported."""
    asked = set(terms(question))
    if whole := _best(claim, pack, asked):
        return (whole,)
    clauses = _clauses(claim)
    citations = [_best(clause, pack, asked) for clause in clauses] if len(clauses) > 1 else []
    return tuple(dict.fromkeys(filter(None, citations))) if all(citations) else ()


def _content(text: str) -> list[str]:
    return [term for term in terms(text) if term not in _FILLER]


def _clauses(claim: str) -> list[str]:
    """Parts long enough to say something by themselves; a shorter one stays with its neighbour."""
    clauses = [""]
    for part in _CLAUSE_BREAK.split(claim):
        if len(_content(clauses[-1])) >= 3 and len(_content(part)) >= 3:
            clauses.append(part)
        else:
            clauses[-1] += f" {part}"
    return clauses


def _best(claim: str, pack: Pack, asked: set[str]) -> Citation | None:
    content = set(_content(claim))
    best, best_fit = None, (0.0, 0, 0)
    for n, passage in enumerate(pack.passages, start=1):
        for sentence in passage.sentences:
            shared = content.intersection(sentence.terms)
            fit = (len(shared), len(asked.intersection(sentence.terms)), -len(sentence.text))
            if shared and fit > best_fit and _supports(claim, sentence, passage, pack.title, asked):
                best, best_fit = Citation(n, sentence), fit
    return best


def _supports(claim: str, sentence: Sentence, passage: Passage, title: str, asked: set[str]) -> bool:
    content = set(_content(claim))
    stated = {*sentence.terms, *terms(_column_names(sentence))}
    labels = set(terms(f"{title} {passage.heading}"))
    nearby = labels.union(*(each.terms for each in passage.sentences))
    subject = labels | _antecedents(sentence, passage)
    to_find = content - (subject - stated)
    news = to_find - asked
    return (
        len(to_find & stated) >= len(to_find) * _SHARE_IN_SENTENCE
        and len(content - nearby - stated) <= len(content) * _SHARE_UNACCOUNTED
        # Words repeated from the question prove little: what the answer adds must be there too.
        and len(news & stated) >= len(news) * _SHARE_IN_SENTENCE
        # A bare "1973" is supported only by a sentence about what was asked.
        and (len(content & stated) > 2 or not asked or not asked.isdisjoint(stated | subject))
        and all(term in stated | labels for term in content if term[0].isdigit())
        and _names(claim) - _FILLER <= nearby | stated
        and not contradicts(claim, sentence.text, harmless=_FILLER, known=subject)
    )


def _column_names(sentence: Sentence) -> str:
    return sentence.block.text.partition("\n")[0] if sentence.block.kind == "table" else ""


def _antecedents(sentence: Sentence, passage: Passage) -> set[str]:
    """The names that a sentence's "he" or "it" may stand for."""
    if not _REFERS_BACK.search(sentence.text[:60]):
        return set()
    earlier = passage.sentences[: passage.sentences.index(sentence)]
    return {term for each in earlier for term in _names(each.text, first_too=True)}


def _names(text: str, *, first_too: bool = False) -> set[str]:
    return {term for word in words(text)[0 if first_too else 1 :] if word[0].isupper() for term in word_terms(word)}
