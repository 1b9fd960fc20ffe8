"""Tells whether a question is about the present, and how recent a page must be. The cues are English."""

import re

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


def time_range(question: str) -> TimeRange:
    return next((name for name, cue in _TIME_CUES.items() if cue.search(question)), "none")


def is_timely(question: str) -> bool:
    return time_range(question) != "none" or bool(_LOOSE_TIME.search(question))


def timeless(text: str) -> str:
    """A page that answers "today" does not say so."""
    for cue in (*_TIME_CUES.values(), _LOOSE_TIME):
        text = cue.sub(" ", text)
    return text
