"""Compares a claim with a sentence of the evidence, word by word."""

import re
from collections.abc import Sequence, Set
from functools import cached_property

from native_host.retrieval.citing.contradiction import contradicts, substitutes
from native_host.retrieval.citing.qualifiers import drops_qualifier
from native_host.retrieval.passages import Passage, Sentence
from native_host.retrieval.words import letters, terms, word_terms, words

# Words that a paraphrase adds or swaps without changing what is claimed.
_FILLER = frozenset(
    terms(
        "according actually additionally allow already answer approximately around article author based became become "
        "called certain concern consider consist contain context currently describe designed discuss document due "
        "especially example experience explain feature finally following found furthermore get give given held "
        "highlight however include indicate involve keep kept kind known lead located made main make mean mention "
        "moreover named note occur offer overall page paper part particularly passage place point present primarily "
        "provide really refer regard related report resulting said say section serve several show situated "
        "specifically state stored suggest summary take tell text therefore thing took total use various way well "
        "year yes"
    )
)
_REFERS_BACK = re.compile(r"\b(?:he|his|she|her|it|its|they|their|this|these|we|our|same|then)\b", re.IGNORECASE)
_REASON = re.compile(r"\b(?:so|because|since|therefore|thus|hence|causing|due to|owing to|as a result)\b", re.I)
_LISTS_TOPICS = re.compile(r" (?:and|or|vs\.?|versus|&) ")
_ENGLISH = re.compile(r"\b(?:the|of|and|is|are|to|with|were|than|for)\b", re.IGNORECASE)
_NUMBER_IN_NAME = re.compile(r"(?<=[A-Za-z])-?\d+")
_SHARE_TO_RESTATE = 0.84
_SHARE_TO_PARAPHRASE = 0.45
_SHARE_OF_QUESTION = 0.5


def content_terms(text: str) -> list[str]:
    return [term for term in terms(text) if term not in _FILLER]


def is_english(text: str, share: float = 0) -> bool:
    """Whether more than `share` of the words are common English ones."""
    return len(_ENGLISH.findall(text)) > share * len(text.split())


def gives_reason(text: str) -> bool:
    return bool(_REASON.search(text))


class Overlap:
    """`sentences` is one sentence of the passage, or two of which the second refers back."""

    def __init__(self, claim: str, question: str, sentences: Sequence[Sentence], passage: Passage, title: str) -> None:
        self.sentences = sentences
        self.premise = " ".join(sentence.text for sentence in sentences)
        self._claim, self._question, self._asked = claim, question, set(terms(question))
        self._content = set(content_terms(claim))
        self._stated = set(terms(_column_names(sentences[0]))).union(*(sentence.terms for sentence in sentences))
        self._labels = set(terms(f"{title} {passage.heading}"))
        self._topics = set(terms(passage.heading)) if _LISTS_TOPICS.search(passage.heading) else set()
        self._subject = self._labels | _antecedents(sentences[0], passage)
        self._nearby = self._labels.union(self._stated, *(sentence.terms for sentence in passage.sentences))
        self._needed = self._content - (self._subject - self._stated)
        self.share = self._share_of(self._needed)
        self.question_words = len(self._asked & self._stated)

    def agrees_on_facts(self) -> bool:
        """Numbers, names, negation, causes and who did what: no paraphrase may change these."""
        numbers = {term for term in terms(_NUMBER_IN_NAME.sub("", self._claim)) if term[0].isdigit()}
        # A bare "1973" is supported only by a sentence about what was asked.
        is_bare = len(self._content & self._stated) <= 2 and not self._asked <= self._subject
        # Under "Cats and dogs", a sentence about cats says nothing of dogs.
        swaps_topic = self._topics & (self._content - self._stated) and self._topics & (self._stated - self._content)
        return (
            not swaps_topic
            and numbers <= self._stated | self._labels
            and names(self._claim) - _FILLER <= self._nearby
            and not (is_bare and not self.question_words)
            and not (self._adds_reason() and len(self.sentences) > 1)
            and not drops_qualifier(self._claim, self.premise, self._question)
            and not contradicts(self._claim, self.premise, _FILLER)
        )

    @cached_property
    def restates(self) -> bool:
        """Whether the words alone show support."""
        # Words repeated from the question only frame an answer. What it adds must be in the sentence itself.
        added = self._needed - self._asked
        return (
            self._share_of(added if added - self._subject else self._needed) >= _SHARE_TO_RESTATE
            and self._share_of(self._needed & self._asked) >= _SHARE_OF_QUESTION
            and not self._adds_reason()
            and not substitutes(content_terms(self._claim), content_terms(self.premise), self._subject)
        )

    def may_paraphrase(self) -> bool:
        """Whether it is close enough to ask the checker, which cannot tell one name from another."""
        opening = names(" ".join(words(self._claim)[:1]), first_too=True) - self._stated - self._subject
        swaps_subject = bool(opening) and bool(names(self.premise, first_too=True) - self._content)
        return (
            self.share >= _SHARE_TO_PARAPHRASE
            # A word that belongs to the next sentence is no synonym: the claim has mixed the two.
            and self._nearby.isdisjoint(self._needed - self._stated)
            and not (swaps_subject and self._needed - self._stated == opening)
        )

    def suits_checker(self) -> bool:
        """The checker reads English prose, and needs more than a bare answer. A whole quotation needs no check."""
        return (
            self.sentences[0].block.kind not in ("table", "code")
            and is_english(f"{self.premise} {self._claim}")
            and len(self._content) >= 3
            and letters(self._claim) != letters(self.premise)
        )

    def claim_in_stated_words(self) -> str:
        """Without the words that come from the heading or the question, which the checker does not see."""
        borrowed = self._content - self._stated
        return " ".join(word for word in self._claim.split() if borrowed.isdisjoint(terms(word)))

    def _adds_reason(self) -> bool:
        return gives_reason(self._claim) and not gives_reason(self.premise)

    def _share_of(self, wanted: Set[str]) -> float:
        return len(wanted & self._stated) / len(wanted) if wanted else 1


def _column_names(sentence: Sentence) -> str:
    return sentence.block.text.partition("\n")[0] if sentence.block.kind == "table" else ""


def refers_back(sentence: Sentence) -> bool:
    return bool(_REFERS_BACK.search(" ".join(words(sentence.text)[:6])))


def _antecedents(sentence: Sentence, passage: Passage) -> set[str]:
    """The names that a sentence's "he" or "it" may stand for."""
    earlier = passage.sentences[: passage.sentences.index(sentence)] if refers_back(sentence) else ()
    return {term for each in earlier for term in names(each.text, first_too=True)}


def names(text: str, *, first_too: bool = False) -> set[str]:
    return {term for word in words(text)[0 if first_too else 1 :] if word[0].isupper() for term in word_terms(word)}
