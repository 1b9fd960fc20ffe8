"""The words of a question, and of the conversation before it, that a query is made of. The cues are English."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from native_host.jobs.searching.commands import web_search
from native_host.jobs.searching.time_cues import timeless
from native_host.llm.prompts import Turn
from native_host.retrieval.words import terms, words

_CHATTER = re.compile(
    r"^\W*(?:hi|hello|hey|ok(?:ay)?)[,.!]|\b(?:(?:can|could|would) you(?: please)?(?: tell me| find(?: out)?| look up)?"
    r"|(?:please )?(?:tell|show) me(?: about)?|I(?:'d|’d| would) like to know|I (?:want|need) to know"
    r"|I(?: was|'m| am) wondering|do you know|thanks\W*$|thank you\W*$)",
    re.I,
)
_SEVERAL_SENTENCES = re.compile(r"[a-z]{4}[.!?]\s+[A-Z]\w* \w|[。！？]\s*\w")
_NAME = re.compile(r"(?<![\w'’])[A-ZÀ-ÞА-Я][\w-]+(?: [A-ZÀ-ÞА-Я][\w-]+)*")
OPERATOR = re.compile(r"\b(?:site|filetype|intitle|inurl):\S+|(?<!\S)-[^\W\d]\S*|\"")
_MOST_WORDS_IN_A_QUERY = 25


@dataclass(frozen=True, slots=True)
class Conversation:
    """What a follow-up may be about. Only the earlier questions are the user's own words."""

    earlier: Sequence[Turn] = ()
    page_title: str = ""
    selection: str = ""

    @property
    def questions(self) -> list[str]:
        """Without their instructions, which no engine may see."""
        return [web_search(turn.question).question for turn in self.earlier if turn.question]

    @property
    def background(self) -> list[str]:
        turns = [f"{turn.question or ''} {turn.answer}".strip() for turn in self.earlier[-2:]]
        return list(filter(None, [self.page_title, *turns, self.selection]))


def is_chatty(question: str) -> bool:
    is_long = len(question.split()) > _MOST_WORDS_IN_A_QUERY
    return is_long or bool(_CHATTER.search(question) or _SEVERAL_SENTENCES.search(question))


def names(text: str) -> list[str]:
    """Runs of capitalised words. One word that opens a sentence counts only with a capital or digit further in."""
    found = []
    for run in _NAME.finditer(text):
        name = " ".join(word for word in run[0].split() if terms(word))
        opens = not text[: run.start()].strip() or text[: run.start()].rstrip()[-1] in ".!?"
        if name and not (opens and run[0].isalpha() and run[0].istitle()):
            found.append(name)
    return found


def keywords(text: str) -> list[str]:
    """As they were typed, so that `C++` and `3.14` survive."""
    bare = (word.strip(".,;:?!\"'“”‘’()[]¿¡。？！、，") for word in _CHATTER.sub(" ", text).split())
    return list(dict.fromkeys(word for word in bare if terms(word)))


def topic(query: str) -> list[str]:
    """The keywords that a page which answers it would hold."""
    return keywords(OPERATOR.sub(" ", timeless(query)))


def words_outside(text: str, known: Iterable[str]) -> list[str]:
    known_terms = set(terms(" ".join(known)))
    return [word for word in dict.fromkeys(words(text)) if not known_terms.issuperset(terms(word))]
