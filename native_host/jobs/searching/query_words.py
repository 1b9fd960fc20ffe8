"""What can be told about a question from its words alone. The cues are English."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from native_host.jobs.searching.commands import web_search
from native_host.llm.prompts import Turn
from native_host.retrieval.words import terms, words
from native_host.web.search.hits import TimeRange

_TIME_CUES: dict[TimeRange, re.Pattern[str]] = {
    "day": re.compile(r"\b(?:today|tonight|this (?:morning|evening)|right now|(?:last|past) 24 hours)\b", re.I),
    "week": re.compile(
        r"\b(?:yesterday|last night|tomorrow|(?:this|past) week(?:end)?|(?:latest|breaking) news)\b", re.I
    ),
    "month": re.compile(r"\b(?:(?<!the )last week(?:end)?|(?:this|past) month)\b", re.I),
    "year": re.compile(r"\b(?:(?<!the )last month|(?:this|past) year)\b", re.I),
}
_LOOSE_TIME = re.compile(
    r"\b(?:latest|newest|recent(?:ly)?|currently|nowadays|(?:last|next) (?:year|month|week))\b", re.I
)
_CHATTER = re.compile(
    r"^\W*(?:hi|hello|hey|ok(?:ay)?)[,.!]|\b(?:(?:can|could|would) you(?: please)?(?: tell me| find(?: out)?| look up)?"
    r"|(?:please )?(?:tell|show) me(?: about)?|I(?:'d|’d| would) like to know|I (?:want|need) to know"
    r"|I(?: was|'m| am) wondering|do you know|thanks\W*$|thank you\W*$)",
    re.I,
)
_SEVERAL_SENTENCES = re.compile(r"[a-z]{4}[.!?]\s+[A-Z]\w* \w|[。！？]\s*\w")
_CONTINUES = re.compile(r"\W*(?:and|but|also|what about|how about)\b", re.I)
_POINTS_BACK = re.compile(
    r"\b(?:[Ii]ts?|[Tt]his|[Tt]hese|[Tt]hose|[Tt]hey|them|[Tt]heir|[Hh]e|him|[Hh]is|[Ss]he|[Hh]er"
    r"|(?:^|(?<=\bis )|(?<=\bwas )|(?<=\bdoes )|(?<=\bdid )|(?<=\bof )|(?<=\bon )|(?<=\buses ))[Tt]hat|that(?=\W*$)"
    r"|the (?:page|article|paper|authors?|document)(?! of\b))\b"
)
_EMPTY_IT = re.compile(
    r"\b(?:is|was) it (?:\w+ ){1,2}(?:to|that)\b|\bit (?:takes?|costs?|means?) (?:to|when|if)\b"
    r"|\b(?:time|day) is it\b|\bit (?:rain|snow)",
    re.I,
)
_NAME = re.compile(r"(?<![\w'’])[A-ZÀ-ÞА-Я][\w-]+(?: [A-ZÀ-ÞА-Я][\w-]+)*")
_PERSON = re.compile(r"\b(?:he|him|his|she|her|they|them|their)\b", re.I)
OPERATOR = re.compile(r"\b(?:site|filetype|intitle|inurl):\S+|(?<!\S)-[^\W\d]\S*|\"")
_MOST_WORDS_IN_A_QUERY = 25
_MOST_SUBJECT_WORDS = 8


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


def time_range(question: str) -> TimeRange:
    return next((name for name, cue in _TIME_CUES.items() if cue.search(question)), "none")


def is_timely(question: str) -> bool:
    return time_range(question) != "none" or bool(_LOOSE_TIME.search(question))


def timeless(text: str) -> str:
    """A page that answers "today" does not say so."""
    for cue in (*_TIME_CUES.values(), _LOOSE_TIME):
        text = cue.sub(" ", text)
    return text


def is_chatty(question: str) -> bool:
    is_long = len(question.split()) > _MOST_WORDS_IN_A_QUERY
    return is_long or bool(_CHATTER.search(question) or _SEVERAL_SENTENCES.search(question))


def points_back(question: str) -> bool:
    """A pronoun that has no name before it in the question itself."""
    question = _EMPTY_IT.sub(" ", timeless(question))
    pointer = _POINTS_BACK.search(question)
    return bool(_CONTINUES.match(question) or (pointer and not names(question[: pointer.start()])))


def is_follow_up(question: str, conversation: Conversation) -> bool:
    if not conversation.background:
        return False
    if points_back(question) or not terms(question):
        return True
    # "How long did the war last?", when the last turn was about a war.
    last_turn = conversation.background[-1] if conversation.earlier else ""
    if conversation.questions[-1:] == [question]:  # asked of the page first
        return False
    definite = terms(" ".join(re.findall(r"\bthe (\w+)(?!\w|(?: \w+)? (?:of|in|for)\b)", question)))
    return not names(question) and not set(definite).isdisjoint(terms(last_turn))


def subject(question: str, conversation: Conversation) -> list[str]:
    """The words that a follow-up leaves out: the user's own where they name it, else the page's."""
    if conversation.selection:
        return keywords(conversation.selection)[:_MOST_SUBJECT_WORDS]
    asked = next((each for each in reversed(conversation.questions) if not points_back(each)), "")
    said = names(conversation.earlier[-1].answer) if conversation.earlier else []
    said = [name for name in said if not set(terms(name)) <= set(terms(asked))][:2]
    if said and _PERSON.search(question):
        found = said[:1]
    elif _CONTINUES.match(question) and asked:
        found = [word for word in keywords(asked) if not (names(question) and word in " ".join(names(asked)).split())]
    else:
        found = (
            names(asked)
            or (conversation.page_title and (said or [conversation.page_title]))
            or [asked or " ".join(said)]
        )
    return keywords(" ".join(found))[:_MOST_SUBJECT_WORDS]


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
