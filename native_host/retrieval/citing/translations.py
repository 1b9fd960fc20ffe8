"""Cites a claim that is written in another language than its evidence, and so shares no words with it."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from native_host.retrieval.citing.contradiction import is_negated
from native_host.retrieval.citing.overlap import is_english, names
from native_host.retrieval.citing.support import Citation, Claim
from native_host.retrieval.pack import Pack
from native_host.retrieval.words import terms, words

_GERMAN = re.compile(r"\b(?:der|die|das|und|eine?|ist|wurde)\b", re.IGNORECASE)
_MOST_WORDS_SHARED = 0.35
_SAME_MEANING, _SAME_MEANING_GIVEN_NUMBERS, _NEAR = 0.78, 0.65, 0.5

Similarity = Callable[[str, Sequence[str]], Awaitable[list[float | None]]]


async def check_translation(claim: Claim, pack: Pack, similarity: Similarity) -> Claim:
    """Takes a claim that has no citation. Its meaning must be a sentence's, and its numbers and negation too."""
    candidates = [
        Citation(n, sentence)
        for n, passage in enumerate(pack.passages, start=pack.first_number)
        for sentence in passage.sentences
    ]
    evidence = " ".join(each.sentence.text for each in candidates)
    said = [word.casefold() for word in words(claim.text) if not word[0].isdigit()]
    shared = sum(map(set(words(evidence.casefold())).__contains__, said)) / max(len(said), 1)
    if shared > _MOST_WORDS_SHARED or (is_english(claim.text) and is_english(evidence, share=0.1)):
        return claim
    cosines = await similarity(claim.text, [each.sentence.text for each in candidates])
    cosine, best = max(zip((each or 0 for each in cosines), candidates, strict=True), key=lambda pair: pair[0])
    numbers, sentence = {_digits(term) for term in terms(claim.text) if term[0].isdigit()}, best.sentence
    stated = set(map(_digits, sentence.terms))
    if (
        cosine >= (_SAME_MEANING_GIVEN_NUMBERS if numbers else _SAME_MEANING)
        and numbers <= stated
        and is_negated(claim.text) == is_negated(sentence.text)
        and not _may_swap_name(claim.text, sentence.text, evidence)
    ):
        return Claim(claim.text, (best,))
    return replace(claim, closest=sentence) if cosine >= _NEAR else claim


def _digits(term: str) -> str:
    """Languages differ on which of point and comma does what."""
    return term.replace(",", "").replace(".", "")


def _may_swap_name(claim: str, sentence: str, evidence: str) -> bool:
    """Names are spelled much alike in languages that share the Latin script."""
    claimed, stated, known = (
        {name[:4] for name in names(text) if name.isascii()} for text in (claim, sentence, evidence)
    )
    if _GERMAN.search(claim):  # every noun has a capital, so only the evidence can tell a name
        claimed &= known
    return bool(claimed - stated) and bool(stated - claimed)
