"""A question as ranking uses it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from native_host.retrieval.index import Index
from native_host.retrieval.intent import follows_on, reworks, wants_number
from native_host.retrieval.words import terms, words

# A word of the title names the document more than any passage in it.
_TITLE_WEIGHT = 0.5
_EARLIER_WEIGHT = 0.6
_WORDS_OF_SUBJECT = 8
_CHARS_OF_EARLIER_ANSWER = 200


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    weights: Mapping[str, float]
    known_share: float
    """The share of the question's own terms that the documents hold anywhere."""
    wants_number: bool
    follows_on: bool

    @classmethod
    def of(cls, index: Index, question: str, earlier: Sequence[tuple[str, str]] = ()) -> "Query":
        """`earlier` has the questions and answers before this one, where a follow-up finds its subject."""
        own, title = set(terms(question)), set(terms(index.title))
        # After a summary, "it" is the document itself.
        is_follow_up = bool(earlier) and follows_on(question) and bool(earlier[-1][0] or reworks(question))
        subject = _subject(index, earlier) if is_follow_up else ""
        weights = dict.fromkeys(terms(subject), _EARLIER_WEIGHT)
        weights |= {term: _TITLE_WEIGHT if term in title else 1 for term in terms(question)}
        known = sum(map(index.holds, own)) / len(own) if own else 1
        text = f"{question} ({subject})" if subject else question
        return cls(text, weights, known, wants_number(question), is_follow_up)


def _subject(index: Index, earlier: Sequence[tuple[str, str]]) -> str:
    """The most telling words of the last question that stood on its own, and of the last answer."""
    asked = next((question for question, _ in reversed(earlier) if not follows_on(question)), earlier[-1][0])
    said = dict.fromkeys(words(f"{asked} {earlier[-1][1][:_CHARS_OF_EARLIER_ANSWER]}"))
    rarity = {word: max(map(index.rarity, held)) for word in said if (held := list(filter(index.holds, terms(word))))}
    telling = sorted(rarity, key=lambda word: -rarity[word] * (1 + word[0].isupper()))[:_WORDS_OF_SUBJECT]
    return " ".join(word for word in said if word in telling)
