"""Tells whether a search leaves its subject to the conversation, and finds that subject. The cues are English.

It is stricter than `intent.follows_on`, where the source is the subject anyway. Here a new subject is the usual case,
and a wrong yes puts a page's words into the query.
"""

import re

from native_host.jobs.searching.query_words import Conversation, keywords, names
from native_host.jobs.searching.time_cues import timeless
from native_host.retrieval.words import terms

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
_PERSON = re.compile(r"\b(?:he|him|his|she|her|they|them|their)\b", re.I)
_MOST_SUBJECT_WORDS = 8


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
