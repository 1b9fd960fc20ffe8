"""Finds the search, if there is one, in another program's conversation."""

import re
from collections.abc import Sequence
from itertools import pairwise

from native_host.jobs.searching import relayed_text
from native_host.jobs.searching.commands import Search, opening_search
from native_host.jobs.searching.query_words import Conversation
from native_host.jobs.searching.search import SearchRequest
from native_host.jobs.searching.time_cues import time_range
from native_host.llm.messages import Message
from native_host.llm.prompts import Turn
from native_host.settings import SearchSettings
from native_host.web.search.hits import Query
from ocr.text import clean


def search_request(messages: Sequence[Message], search: SearchSettings) -> SearchRequest | None:
    """The trigger counts only at the very start: clients quote the chat in their prompts for titles and tags."""
    talk = [each for each in messages if each["role"] != "system"]
    if not talk or talk[-1]["role"] != "user" or not (typed := _search_in(talk[-1]["content"], search)):
        return None
    turns = [
        (asked["content"], replied["content"].strip())
        for asked, replied in pairwise(talk)
        if (asked["role"], replied["role"]) == ("user", "assistant")
    ]
    query, instructions = None, [typed.instruction]
    approves = turns and turns[-1][1] == relayed_text.proposal(typed.question, search.trigger)
    if approves and (first := _search_in(turns[-1][0], search)):
        query, typed = Query(typed.question, time_range(first.question)), first
        instructions.insert(0, first.instruction)
    earlier = [
        Turn(_question_in(asked, search), relayed_text.without_sources(replied))
        for asked, replied in turns
        if not relayed_text.is_proposal(replied)
    ]
    system = [each["content"] for each in messages if each["role"] == "system"]
    instruction = "\n".join(filter(None, [*system, *instructions]))
    return SearchRequest(typed.question, instruction, Conversation(earlier), query=query)


def _search_in(message: str, search: SearchSettings) -> Search | None:
    own, rest = _parted(message)
    typed = opening_search(own, search)
    return typed and Search(typed.question, f"{typed.instruction}\n{rest}".strip())


def _question_in(message: str, search: SearchSettings) -> str:
    return typed.question if (typed := _search_in(message, search)) else _parted(message)[0]


def _parted(message: str) -> tuple[str, str]:
    """Clients append attachments to a message, so only its first paragraph is taken for the user's own words."""
    own, *rest = re.split(r"\n\s*\n", clean(message).strip(), maxsplit=1)
    return own, "".join(rest)
