"""Picks the sentences that best stand for a document, from all parts of it, without a model."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from native_host.retrieval.index import Index
from native_host.retrieval.parts.outline import sections
from native_host.retrieval.passages import Passage, Sentence
from native_host.retrieval.words import terms

_LEANS_ON_CONTEXT = re.compile(
    r"(?:This|That|These|Those|It|He|She|They|But|And|Also|However|Then|Such|So|Thus|Figure|Fig|Table|Additionally"
    r"|Furthermore|Moreover|Although|Similarly|Finally|For example|In addition|In (?:Table|Figure)|As shown)\b"
)
_SUMS_UP = re.compile(
    r"\b(?:we (?:\w+ )?(?:present|propose|introduce|show|find|found|conclude)|in (?:summary|conclusion|short)|overall"
    r"|(?:results|findings|evaluations?) (?:show|suggest|indicate|reveal))\b",
    re.IGNORECASE,
)
_WHOLE_SENTENCE = re.compile(r"""[.!。।]["'”’)]*$""")
_USED_TERM_WEIGHT = 0.5
_COMFORTABLE_LENGTH = 200


def key_sentences(index: Index, count: int) -> list[Passage]:
    """Up to `count` one-sentence passages in reading order: the best of each equal stretch of the document."""
    body = [passage for section in sections(index) for passage in section.passages]
    return best_sentences(index, [(body or index.main_passages, count)])


def best_sentences(index: Index, parts: Sequence[tuple[Sequence[Passage], int]]) -> list[Passage]:
    """The same for several parts of a document, each with its own count."""
    pools = [(_candidates(passages, count), count) for passages, count in parts]
    candidates = [candidate for pool, _ in pools for candidate in pool]
    place_in_part = {sentence: place for pool, _ in pools for place, (_, sentence) in enumerate(pool)}
    frequency = Counter(term for _, sentence in candidates for term in set(sentence.terms))
    weights = {term: math.log(times + 0.2) * index.rarity(term) for term, times in frequency.items()}
    for term in weights.keys() & terms(index.title):
        weights[term] = weights[term] * 1.5 + 1

    def worth(candidate: tuple[Passage, Sentence]) -> float:
        sentence = candidate[1]
        content = sum(weights[term] for term in dict.fromkeys(sentence.terms)) / (len(sentence.terms) + 5)
        # A part's first sentences tend to say what it is about.
        content *= 1 + 1 / (1 + place_in_part[sentence])
        content *= 1.3 if _SUMS_UP.search(sentence.text) else 1
        opens_paragraph = 1.25 if sentence.block.text.startswith(sentence.text) else 1
        content *= min(_COMFORTABLE_LENGTH / len(sentence.text), 1)
        return content * opens_paragraph * (0.6 if _LEANS_ON_CONTEXT.match(sentence.text) else 1)

    chosen = []
    for pool, wanted in pools:
        for nth in range(count := min(wanted, len(pool))):
            passage, sentence = max(pool[len(pool) * nth // count : len(pool) * (nth + 1) // count], key=worth)
            place = passage.sentences.index(sentence)
            chosen.append(passage.part(place, place + 1))
            for term in set(sentence.terms):
                weights[term] *= _USED_TERM_WEIGHT
    return chosen


def _candidates(passages: Sequence[Passage], count: int) -> list[tuple[Passage, Sentence]]:
    everything = [(passage, sentence) for passage in passages for sentence in passage.sentences]
    prose = [candidate for candidate in everything if _is_statement(candidate[1])]
    # A listing or a table has few full sentences; its lines stand in for them.
    if len(prose) >= min(count, 3):
        return prose
    lines = [candidate for candidate in everything if candidate[1].block.kind != "heading"]
    lines = [candidate for candidate in lines if not candidate[1].text.endswith(":")] or lines
    return [candidate for candidate in lines if len(candidate[1].terms) >= 3] or lines or everything


def _is_statement(sentence: Sentence) -> bool:
    text = sentence.text
    return (
        sentence.block.kind in ("paragraph", "list")
        and len(sentence.terms) >= 5
        and len(text) <= 400
        and not text[0].islower()
        and text[0] not in "^[("  # a note or a reference
        and bool(_WHOLE_SENTENCE.search(text))
        and sum(map(str.isalpha, text)) > len(text) * 0.65
    )
