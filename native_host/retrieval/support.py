"""Finds the sentence of the evidence that supports a claim, if one does.

The check is lexical and strict: a missing citation costs the user a search, a wrong one costs their trust.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product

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
_BETWEEN_STATEMENTS = re.compile(r"[;；]\s*|,\s+(?=(?:and|but|while|whereas)\s)")
_BETWEEN_PHRASES = re.compile(r"[;:，；]\s*|,\s+|\s+(?=(?:and|but|while|whereas|which)\s)")
# Two true clauses do not make "one, so the other" true.
_GIVES_REASON = re.compile(r"\b(?:so|because|since|therefore|thus|hence|causing|due to|as a result)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\b(?:he|his|she|her|it|its|they|their|this|these|we|our|same|then)\b", re.IGNORECASE)
_NUMBER_IN_NAME = re.compile(r"(?<=[A-Za-z])-?\d+")
_SHARE_IN_SENTENCE = 0.65
_SHARE_OF_QUESTION = 0.5
_SHARE_UNACCOUNTED = 1 / 6


@dataclass(frozen=True, slots=True)
class Citation:
    n: int
    sentence: Sentence


def makes_a_claim(text: str) -> bool:
    return bool(_content(text))


def find_support(claim: str, pack: Pack, question: str = "") -> tuple[Citation, ...]:
    """Citations for the whole claim, or for each of its clauses; none unless all of it is supported."""
    asked = set(terms(question))
    if whole := _cite(claim, pack, asked):
        return whole
    for boundary in () if _GIVES_REASON.search(claim) else (_BETWEEN_STATEMENTS, _BETWEEN_PHRASES):
        cited = [_cite(clause, pack, asked) for clause in _clauses(claim, boundary)]
        citations = tuple(dict.fromkeys(chain(*cited)))
        # Phrases share a subject, which those of different passages may not.
        if all(cited) and (boundary is _BETWEEN_STATEMENTS or len({citation.n for citation in citations}) == 1):
            return citations
    return ()


def closest_sentence(claim: str, pack: Pack) -> Sentence | None:
    """Where the user might check a claim that has no citation."""
    content = set(_content(claim))
    nearest = next((citation.sentence for citation in _candidates(content, pack, set())), None)
    return nearest if nearest and len(content.intersection(nearest.terms)) * 3 >= len(content) else None


def _content(text: str) -> list[str]:
    return [term for term in terms(text) if term not in _FILLER]


def _clauses(claim: str, boundary: re.Pattern[str]) -> list[str]:
    """Parts long enough to say something by themselves; a shorter one stays with its neighbour."""
    clauses = [""]
    for part in boundary.split(claim):
        if len(_content(clauses[-1])) >= 3 and len(_content(part)) >= 3:
            clauses.append(part)
        else:
            clauses[-1] += f" {part}"
    return clauses


def _candidates(content: set[str], pack: Pack, asked: set[str]) -> list[Citation]:
    def fit(citation: Citation) -> tuple[int, int, int]:
        stated = citation.sentence.terms
        return len(content.intersection(stated)), len(asked.intersection(stated)), -len(stated)

    sharing = (
        Citation(n, sentence)
        for n, passage in enumerate(pack.passages, start=1)
        for sentence in passage.sentences
        if not content.isdisjoint(sentence.terms)
    )
    return sorted(sharing, key=fit, reverse=True)


def _cite(claim: str, pack: Pack, asked: set[str]) -> tuple[Citation, ...]:
    """One sentence if one will do; otherwise a sentence together with the one that it refers back to."""
    candidates = _candidates(set(_content(claim)), pack, asked)
    for with_previous, citation in product((False, True), candidates):
        passage = pack.passages[citation.n - 1]
        place = passage.sentences.index(citation.sentence)
        if with_previous and not (place and _refers_back(citation.sentence)):
            continue
        sentences = passage.sentences[place - with_previous : place + 1]
        if _supports(claim, sentences, passage, pack.title, asked):
            return tuple(Citation(citation.n, sentence) for sentence in sentences)
    return ()


def _supports(claim: str, sentences: Sequence[Sentence], passage: Passage, title: str, asked: set[str]) -> bool:
    content = set(_content(claim))
    stated = set(terms(_column_names(sentences[0]))).union(*(each.terms for each in sentences))
    labels = set(terms(f"{title} {passage.heading}"))
    subject = labels | _antecedents(sentences[0], passage)
    nearby = labels.union(stated, *(each.terms for each in passage.sentences))
    # Words repeated from the question only frame an answer. What it adds must be in the sentence itself.
    implied = subject - stated
    frame = (content & asked) - implied
    news = content - asked - implied or content - subject or content
    numbers = {term for term in terms(_NUMBER_IN_NAME.sub("", claim)) if term[0].isdigit()}
    return (
        len(news & stated) >= len(news) * _SHARE_IN_SENTENCE
        and len(news - nearby) <= len(news) * _SHARE_UNACCOUNTED
        and len(frame & stated) >= len(frame) * _SHARE_OF_QUESTION
        # A bare "1973" is supported only by a sentence about what was asked.
        and (len(content & stated) > 2 or asked <= subject or not asked.isdisjoint(stated))
        and numbers <= stated | labels
        and _names(claim) - _FILLER <= nearby
        and not contradicts(claim, " ".join(each.text for each in sentences), harmless=_FILLER, known=subject)
    )


def _column_names(sentence: Sentence) -> str:
    return sentence.block.text.partition("\n")[0] if sentence.block.kind == "table" else ""


def _refers_back(sentence: Sentence) -> bool:
    return bool(_REFERS_BACK.search(" ".join(words(sentence.text)[:6])))


def _antecedents(sentence: Sentence, passage: Passage) -> set[str]:
    """The names that a sentence's "he" or "it" may stand for."""
    earlier = passage.sentences[: passage.sentences.index(sentence)] if _refers_back(sentence) else ()
    return {term for each in earlier for term in _names(each.text, first_too=True)}


def _names(text: str, *, first_too: bool = False) -> set[str]:
    return {term for word in words(text)[0 if first_too else 1 :] if word[0].isupper() for term in word_terms(word)}
