"""Writes the queries of a search. Only the first can draw on a page, and then the user sees it before it is sent."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import get_args

from native_host.jobs.searching import follow_ups, time_cues
from native_host.jobs.searching.query_words import (
    OPERATOR,
    Conversation,
    is_chatty,
    keywords,
    names,
    topic,
    words_outside,
)
from native_host.jobs.searching.search_events import Author
from native_host.jobs.status import model_status
from native_host.llm.decisions import decide
from native_host.llm.messages import Message
from native_host.llm.model import Model
from native_host.llm.search_prompts import QUERY_SHAPE, another_query_messages, query_messages
from native_host.retrieval.words import terms
from native_host.settings import Settings
from native_host.web.search.hits import Query, TimeRange
from ocr.text import one_line

_NOT_A_QUERY = re.compile(r"</?think|[{}]|^(?:okay|hmm|let me|the user|I (?:need|should|will))\b", re.IGNORECASE)
_MOST_SHARED_WITH_AN_EARLIER_QUERY = 0.7


@dataclass(frozen=True, slots=True)
class Planned:
    query: Query
    author: Author
    borrowed: tuple[str, ...] = ()
    """Words that a page may have supplied."""


@dataclass
class Planner:
    model: Model | None
    settings: Settings
    today: date = field(default_factory=date.today)

    async def first(self, question: str, conversation: Conversation) -> Planned:
        search = self.settings.search
        follows = follow_ups.is_follow_up(question, conversation)
        planned = self._by_rules(question, follow_ups.subject(question, conversation) if follows else [])
        # The weakest model cannot choose a time range, so it is not asked for that alone.
        is_plain = planned.author == "user" or (self._weak and planned.query.text == question)
        if is_plain and not follows and search.rewrite != "always":
            return planned
        background = conversation.background if follows or search.rewrite == "always" else []
        query = await self._written(query_messages(question, background, self.today))
        if query and self._keeps_to(query, question, background, follows=follows):
            planned = Planned(Query(query.text, time_cues.time_range(question)) if self._weak else query, "model")
        borrowed = words_outside(planned.query.text, [question, *conversation.questions]) if background else []
        return Planned(planned.query, planned.author, tuple(borrowed))

    def approved(self, query: Query) -> Planned:
        return Planned(Query(self._shortened(one_line(query.text)), query.time_range), "user")

    async def another(self, tried: Sequence[Query], missing: Sequence[str], *, found_any: bool) -> Planned | None:
        """None when there is nothing really different to try. The model sees the earlier queries, and no page."""
        unlimited = Query(tried[0].text)
        if not found_any and _differs(unlimited, tried):
            return Planned(unlimited, "rules")
        query = await self._written(another_query_messages(tried, self.today))
        if query and self._weak:
            query = Query(query.text)
        if query and _differs(query, tried) and self._is_related(query, tried[0].text):
            return Planned(query, "model")
        self.model = None  # asked again, it would say the same
        return next((Planned(each, "rules") for each in _variants(tried[0], missing) if _differs(each, tried)), None)

    @property
    def _weak(self) -> bool:
        return model_status(self.settings.model).state == "weak"

    async def _written(self, messages: Sequence[Message]) -> Query | None:
        if not self.model or self.settings.search.rewrite == "never":
            return None
        reply = await decide(self.model, self.settings.model, messages, QUERY_SHAPE)
        text, time_range = reply.get("query"), reply.get("time_range", "none")
        if not isinstance(text, str) or _NOT_A_QUERY.search(text := one_line(text)):
            return None
        if not (said := terms(text)) or len(set(said)) < len(said) * 0.6:
            return None
        return Query(self._shortened(text), time_range if time_range in get_args(TimeRange) else "none")

    def _keeps_to(self, query: Query, question: str, background: Sequence[str], *, follows: bool) -> bool:
        said, asked = set(terms(query.text)), set(terms(" ".join(keywords(time_cues.timeless(question)))))
        known = [question, *background]
        if follows and (said <= asked or follow_ups.points_back(query.text)):
            return False
        if not self._weak:
            return self._is_related(query, " ".join(known))
        invents = words_outside(query.text, [*known, str(self.today.year)])
        drops_a_name = words_outside(" ".join(names(question)), [query.text])
        return not invents and not drops_a_name and len(said & asked) >= min(len(asked) / 2, 3)

    def _is_related(self, query: Query, known: str) -> bool:
        """Other words are welcome, but not another subject, nor a year out of the model's past."""
        years = [str(self.today.year + step) for step in (-1, 0, 1)]
        stale = any(re.fullmatch(r"20\d\d", word) for word in words_outside(query.text, [known, *years]))
        return not stale and not set(terms(query.text)).isdisjoint(terms(known))

    def _by_rules(self, question: str, subject: Sequence[str]) -> Planned:
        own = keywords(question)
        text = " ".join([*(word for word in subject if words_outside(word, own)), *own])
        if not subject and len(question) <= self.settings.search.query_chars and not is_chatty(question):
            text = question
        query = Query(self._shortened(text or question), time_cues.time_range(question))
        return Planned(query, "user" if query == Query(question) else "rules")

    def _shortened(self, text: str) -> str:
        most = self.settings.search.query_chars
        return text if len(text) <= most else text[: most + 1].rpartition(" ")[0] or text[:most]


def _variants(first: Query, missing: Sequence[str]) -> Iterator[Query]:
    """With no time limit; with no operators; aimed at what is missing; without it; the subject alone."""
    yield Query(first.text)
    own = topic(first.text)
    named = " ".join(names(first.text)).split()
    core = [word for word in own if word in named] or sorted(own, key=len)[-2:]
    lacking = [word for word in own if not words_outside(word, missing)]
    for kept in (own, [*core, *lacking], set(own) - set(lacking), core):
        if text := " ".join(word for word in own if word in kept):
            yield Query(text)


def _differs(query: Query, tried: Sequence[Query]) -> bool:
    def parts(each: Query) -> set[str]:
        return set(terms(each.text))

    def limits(each: Query) -> tuple[TimeRange, bool]:
        return each.time_range, bool(OPERATOR.search(each.text))

    def same(other: Query) -> bool:
        if limits(query) != limits(other):
            return False
        shared, whole = parts(query) & parts(other), parts(query) | parts(other)
        return len(shared) >= len(whole) * _MOST_SHARED_WITH_AN_EARLIER_QUERY

    return not any(map(same, tried))
