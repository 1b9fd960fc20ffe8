"""Finds the sentence of the evidence that supports a claim, if one does.

It errs towards finding none: a missing citation costs the user a search, a wrong one costs their trust.
"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import chain

from native_host.retrieval.overlap import Overlap, content_terms, gives_reason, refers_back
from native_host.retrieval.pack import Pack
from native_host.retrieval.passages import Sentence
from native_host.retrieval.words import terms

_BETWEEN_STATEMENTS = re.compile(r"[;；]\s*|,\s+(?=(?:and|but|while|whereas)\s)")
_BETWEEN_PHRASES = re.compile(r"[;:，；]\s*|,\s+|\s+(?=(?:and|but|while|whereas|which)\s)")
_REPORTING = re.compile(
    r"^(?:Answer:|(?:According to|Based on|In) the (?:\w+ )?(?:text|page|passage|article|document),"
    r"|The (?:text|page|passage|article|document|author) \w+s that)\s+"
)
_ENGLISH = re.compile(r"\b(?:the|of|and|is|are|to|with|were)\b", re.IGNORECASE)
_PARAPHRASES_TRIED = 3

Entails = Callable[[str, str], Awaitable[bool]]
"""Whether a claim (second) follows from a premise (first)."""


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


async def check_claim(claim: str, pack: Pack, question: str, entails: Entails) -> Claim:
    """Cites the whole claim, or each of its clauses; nothing unless all of it is supported."""
    said = _REPORTING.sub("", claim.replace("**", ""))
    if whole := await _cite(said, pack, question, entails):
        return Claim(claim, whole)
    # Two true clauses do not make "one, so the other" true.
    for boundary in () if gives_reason(said) else (_BETWEEN_STATEMENTS, _BETWEEN_PHRASES):
        clauses = _clauses(said, boundary)
        cited = [await _cite(clause, pack, question, entails) for clause in clauses] if len(clauses) > 1 else [()]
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


async def _cite(claim: str, pack: Pack, question: str, entails: Entails) -> tuple[Citation, ...]:
    candidates = [(n, overlap) for n, overlap in _overlaps(claim, pack, question) if overlap.agrees_on_facts()]
    paraphrases = [(n, each) for n, each in candidates if each.may_paraphrase() and _ENGLISH.search(each.premise)]
    for n, overlap in candidates:
        if overlap.restates():
            return tuple(Citation(n, sentence) for sentence in overlap.sentences)
    for n, overlap in paraphrases[:_PARAPHRASES_TRIED]:
        if await entails(overlap.premise, claim):
            return tuple(Citation(n, sentence) for sentence in overlap.sentences)
    return ()


def _overlaps(claim: str, pack: Pack, question: str) -> list[tuple[int, Overlap]]:
    """The sentences that share words with the claim, closest first, alone and with the one before them."""
    content, asked = set(content_terms(claim)), set(terms(question))

    def shared(*sentences: Sentence) -> set[str]:
        return content.intersection(chain(*(sentence.terms for sentence in sentences)))

    found = []
    for n, passage in enumerate(pack.passages, start=1):
        for previous, sentence in zip((None, *passage.sentences), passage.sentences, strict=False):
            runs: list[tuple[Sentence, ...]] = [(sentence,)] if shared(sentence) else []
            if previous and refers_back(sentence) and shared(previous) < shared(previous, sentence) > shared(sentence):
                runs.append((previous, sentence))
            found += [(n, Overlap(claim, asked, run, passage, pack.title)) for run in runs]
    # A second sentence has to earn its place.
    return sorted(found, key=lambda each: (len(each[1].sentences) * 0.3 - each[1].share, -each[1].question_words))
