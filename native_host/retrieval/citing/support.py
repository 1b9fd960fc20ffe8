"""Finds the sentence of the evidence that supports a claim, if one does.

It errs towards finding none: a missing citation costs the user a search, a wrong one costs their trust.
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import chain

from native_host.retrieval.citing.overlap import Overlap, content_terms, gives_reason, refers_back
from native_host.retrieval.pack import Pack
from native_host.retrieval.passages import Sentence
from native_host.retrieval.words import without_thousands_commas

_BETWEEN_STATEMENTS = re.compile(r"[;；]\s*|,\s+(?=(?:and|but|while|whereas)\s)")
_BETWEEN_PHRASES = re.compile(r"[;:，；]\s*|,\s+|\s+(?=(?:and|but|while|whereas|which)\s)")
_REPORTING = re.compile(
    r"^(?:Answer:|(?:According to|Based on|In) the (?:\w+ )?(?:text|page|passage|article|document),"
    r"|The (?:text|page|passage|article|document|author) \w+s that)\s+"
)
_CANDIDATES_TRIED = 3
# The checker's logit for entailment: for a claim whose words already match and for one that is reworded.
_SURE_OF_RESTATEMENT, _SURE_OF_PARAPHRASE = 1.0, 2.5

Checker = Callable[[str, str], Awaitable[float | None]]
"""How surely a claim (second) follows from a premise (first); None where there is no checker."""


@dataclass(frozen=True, slots=True)
class Citation:
    n: int
    sentence: Sentence


@dataclass(frozen=True, slots=True)
class Claim:
    """No citations means that the evidence was not found to support it."""

    text: str
    citations: tuple[Citation, ...]
    closest: Sentence | None = None
    """For a claim with no citations: where the user might check it."""


async def check_claim(claim: str, pack: Pack, question: str, checker: Checker) -> Claim:
    """Cites the whole claim, or each of its clauses; nothing unless all of it is supported."""
    said = _REPORTING.sub("", claim.replace("**", ""))
    if whole := await _cite(said, pack, question, checker):
        return Claim(claim, whole)
    # Two true clauses do not make "one, so the other" true.
    for boundary in () if gives_reason(said) else (_BETWEEN_STATEMENTS, _BETWEEN_PHRASES):
        clauses = _clauses(said, boundary)
        cited = [await _cite(clause, pack, question, checker) for clause in clauses] if len(clauses) > 1 else [()]
        citations = tuple(dict.fromkeys(chain(*cited)))
        # Phrases share a subject, which those of different passages may not.
        if all(cited) and (boundary is _BETWEEN_STATEMENTS or len({citation.n for citation in citations}) == 1):
            return Claim(claim, citations)
    near = (overlap.sentences[0] for _, overlap in _overlaps(said, pack, question) if overlap.share >= 1 / 3)
    return Claim(claim, (), next(near, None))


def _clauses(claim: str, boundary: re.Pattern[str]) -> list[str]:
    """Parts long enough to say something by themselves; a shorter one stays with its neighbour."""
    clauses = [""]
    for part in boundary.split(claim):
        if len(content_terms(clauses[-1])) >= 3 and len(content_terms(part)) >= 3:
            clauses.append(part)
        else:
            clauses[-1] += f" {part}"
    return [clause.strip() for clause in clauses]


async def _cite(claim: str, pack: Pack, question: str, checker: Checker) -> tuple[Citation, ...]:
    candidates = [(n, overlap) for n, overlap in _overlaps(claim, pack, question) if overlap.agrees_on_facts()]
    close = [(n, each) for n, each in candidates if each.restates]
    close += [(n, each) for n, each in candidates if not each.restates and each.may_paraphrase()]
    for n, overlap in close[:_CANDIDATES_TRIED]:
        if await _supports(overlap, claim, checker):
            return tuple(Citation(n, sentence) for sentence in overlap.sentences)
    return ()


async def _supports(overlap: Overlap, claim: str, checker: Checker) -> bool:
    """The checker has the last word where it can be used. Elsewhere only a restatement counts."""
    restates = overlap.restates
    if not overlap.suits_checker():
        return restates
    premise = without_thousands_commas(overlap.premise)  # to the checker, 1,200 is not 1200
    for wording in dict.fromkeys([claim, overlap.claim_in_stated_words()] if restates else [claim]):
        if (score := await checker(premise, without_thousands_commas(wording))) is None:
            return restates
        if score >= (_SURE_OF_RESTATEMENT if restates else _SURE_OF_PARAPHRASE):
            return True
    return False


def _overlaps(claim: str, pack: Pack, question: str) -> list[tuple[int, Overlap]]:
    """The sentences that share words with the claim, closest first, alone and with the one before them."""
    content = set(content_terms(claim))

    def shared(*sentences: Sentence) -> set[str]:
        return content.intersection(chain(*(sentence.terms for sentence in sentences)))

    found = []
    for n, passage in enumerate(pack.passages, start=pack.first_number):
        for previous, sentence in zip((None, *passage.sentences), passage.sentences, strict=False):
            runs: list[tuple[Sentence, ...]] = [(sentence,)] if shared(sentence) else []
            if previous and refers_back(sentence) and shared(previous) < shared(previous, sentence) > shared(sentence):
                runs.append((previous, sentence))
            found += [(n, Overlap(claim, question, run, passage, pack.title)) for run in runs]
    # A second sentence has to earn its place.
    return sorted(found, key=lambda each: (len(each[1].sentences) * 0.3 - each[1].share, -each[1].question_words))
