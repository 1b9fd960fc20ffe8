"""Tells what a typed line asks for. A command that is not `sure` may be an ordinary question: show it before acting."""

import difflib
import re
from dataclasses import dataclass, replace
from typing import get_args

from native_host.jobs.answering.summary_plan import Length
from native_host.settings import SearchSettings
from ocr.text import clean, one_line

_CHAT_COMMANDS = ("open", "summary", "everything", "anyway", "quit", "exit")
_SEARCH = re.compile(
    r"search(?P<explicit> the (?:web|internet)(?: for)?:?| online for| for|:)?(?:\s+|$|(?<=:))(?P<rest>.*)",
    re.I | re.S,
)
_MORE_LINKS = re.compile(r"additional links\b(?P<mark>\s*[:,.!]|\s*\*\*)?\s*(?P<rest>.*)", re.I | re.S)
_EXPAND = re.compile(r"please expand\b(?P<mark>\s*[:,.!]|\s*\*\*)?\s*(?P<rest>.*)", re.I | re.S)
_GO_TO = re.compile(r"go to:?\s+(?P<rest>.+)", re.I | re.S)
_NEXT_ADDRESS = re.compile(
    r"(?:and\s+)?[<\"']?(?P<url>https?://[^\s<>\"]+|(?:[^\W_][\w-]*\.)+[a-z]{2,}(?::\d+)?(?:/[^\s<>\"]*)?)"
    r"[>\"'.,;:?!]*(?:\s+|$)",
    re.I,
)
_ASKS = r"who|whom|whose|what|when|where|which|why|how"
_HELPING_VERB = r"is|are|was|were|do|does|did|can|could|should|would|will|has|have|seems?"
_OPENS_A_QUESTION = re.compile(rf"(?:{_ASKS})\b", re.I)
_READS_AS_A_SENTENCE = re.compile(rf"[?？]|[:,]\s|\s[-–—]\s|\b(?:{_ASKS}|{_HELPING_VERB})\b", re.I)
# After these, "search" is part of a noun and no order.
_CONTINUES_A_NOUN = re.compile(
    r"(?:engine|result|bar|box|field|button|space|tree|term|algorithm|quer(?:y|ie)|index|history|warrant|function"
    r"|feature|method|strateg(?:y|ie)|and|or|in|of|on|vs)s?\b",
    re.I,
)
_POINTS_AT_THE_PAGE = re.compile(
    r"\b(?:(?:this|that|the|current) (?:page|article|document|paper|pdf|text|site|file|tab|section|table|thread)"
    r"|here|above|below)\b",
    re.I,
)
_BOLD = r"\*\*[^*\s][^*]*(?<=\S)\*\*"
_STARS_IN_CODE = r"(?<=\d)\*\*(?=\d)|(?<=\b\w)\*\*(?=\w)|\*\*(?=kw|args\b|\w*_|[a-z]\b(?! \w))"
_INSTRUCTION_MARK = re.compile(rf"{_BOLD}|{_STARS_IN_CODE}|(?P<mark>\*\*(?=\s|$|[^\W\d])|(?<=[\s?!.])\*\*(?=\d))")


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    sure: bool = True


@dataclass(frozen=True, slots=True)
class ChatCommand:
    name: str
    argument: str = ""
    sure: bool = True


@dataclass(frozen=True, slots=True)
class Search:
    question: str
    instruction: str = ""
    """For the model alone."""
    sure: bool = True


@dataclass(frozen=True, slots=True)
class MoreLinks:
    criteria: str = ""
    sure: bool = True


@dataclass(frozen=True, slots=True)
class Expand:
    request: str = ""
    sure: bool = True


@dataclass(frozen=True, slots=True)
class GoTo:
    urls: tuple[str, ...]
    request: str = ""
    sure: bool = True


Command = Question | ChatCommand | Search | MoreLinks | Expand | GoTo


def parse(line: str, search: SearchSettings, *, web_scope: bool = False) -> Command:
    """With `web_scope` the user has already chosen the web, so what is not surely another command is a search."""
    line = clean(line).strip()
    command = _chat_command(line) or _triggered(line, search) or _slashed(line) or _worded(line)
    if web_scope and not (command and command.sure):
        return web_search(line)
    if not command or (isinstance(command, Search) and not command.sure and not search.enabled):
        return Question(line)
    return command


def web_search(text: str, *, sure: bool = True) -> Search:
    """Parts the question from its `** instruction`. Bold type, `2**10` and `**kwargs` keep their stars."""
    mark = next((found for found in _INSTRUCTION_MARK.finditer(text) if found["mark"]), None)
    question, instruction = (text[: mark.start()], text[mark.end() :]) if mark else (text, "")
    # Stars that are left may still start an instruction, and the end of "2 ** 10" is none.
    doubtful = "**" in _INSTRUCTION_MARK.sub("", question) or re.search(r"\d \*\* ?\d", text)
    return Search(one_line(question), instruction.strip(), sure and not doubtful)


def opening_search(line: str, search: SearchSettings) -> Search | None:
    """The search in a line that starts with the trigger. No other command counts."""
    if search.trigger == "/":
        return found if (found := _slashed(line)) and found.sure else None
    return _triggered(line, search.model_copy(update={"trigger_anywhere": False}))


def _chat_command(line: str) -> ChatCommand | None:
    word, _, argument = line.partition(" ")
    known = word.startswith("/") and word[1:] in _CHAT_COMMANDS
    takes_it = word == "/open" or (word == "/summary" and argument in get_args(Length)) or not argument
    return ChatCommand(word[1:], argument.strip()) if known and takes_it else None


def _triggered(line: str, search: SearchSettings) -> Search | None:
    if search.trigger in ("", "/"):
        return None
    # A trigger that is a word must not match within another.
    pattern = re.sub(r"^(?=\w)|(?<=\w)$", r"\\b", re.escape(search.trigger))
    found = re.search(pattern, line, re.IGNORECASE)
    if not found or (found.start() and not search.trigger_anywhere):
        return None
    before, after = line[: found.start()], line[found.end() :]
    return web_search(f"{before} {after}", sure=not before or before[-1].isspace())  # "really???" may be mere surprise


def _slashed(line: str) -> Search | None:
    if not line.startswith("/"):
        return None
    if found := _SEARCH.fullmatch(line[1:]):
        return web_search(found["rest"])
    first, *others = re.split(r"\s+", line[1:])
    mistyped = difflib.get_close_matches(first.lower(), _CHAT_COMMANDS, cutoff=0.75)
    is_path_or_command = "/" in first or first.startswith("*") or not others or mistyped
    return web_search(line[1:], sure=not is_path_or_command)


def _worded(line: str) -> Command | None:
    if found := _SEARCH.fullmatch(line):
        search = web_search(found["rest"])
        return replace(search, sure=search.sure and _surely_a_query(search.question, found["explicit"] or ""))
    if found := _MORE_LINKS.fullmatch(line):
        return MoreLinks(found["rest"], bool(found["mark"]) or not _READS_AS_A_SENTENCE.search(f" {found['rest']}"))
    if found := _EXPAND.fullmatch(line):  # "please expand on that" asks for a longer answer
        return Expand(found["rest"], bool(found["mark"]) or not found["rest"])
    return _go_to(found["rest"]) if (found := _GO_TO.fullmatch(line)) else None


def _surely_a_query(text: str, lead_in: str) -> bool:
    if lead_in.lower() not in ("", " for"):
        return True
    if _POINTS_AT_THE_PAGE.search(text):
        return False
    is_sentence = _CONTINUES_A_NOUN.match(text) or _READS_AS_A_SENTENCE.search(text)
    return bool(lead_in or _OPENS_A_QUESTION.match(text)) or not is_sentence


def _go_to(rest: str) -> GoTo | None:
    urls: list[str] = []
    sure = True
    while found := _NEXT_ADDRESS.match(rest):
        url, rest = found["url"].rstrip("'.,;:?!"), rest[found.end() :]
        has_scheme = url.lower().startswith(("http://", "https://"))
        sure &= has_scheme or url.lower().startswith("www.")  # "main.py" has the form of a site
        urls.append(url if has_scheme else f"https://{url}")
    request = re.sub(r"^(?:and\b|then\b|\*\*|[\s,:–—-])+", "", rest, flags=re.I)
    return GoTo(tuple(dict.fromkeys(urls)), request, sure) if urls else None
