"""What Sidelight writes into another program's chat, which may draw it as Markdown or show it as it is."""

import re
from urllib.parse import quote

from native_host.jobs.results import Answer
from native_host.jobs.searching.web_results import WebRecord
from ocr.inert import inert_markdown
from ocr.text import one_line

# Clients draw some kinds of code block, such as diagrams, and those can hold images too.
_CODE_LANGUAGE = re.compile(r"(?:```|~~~)[^\S\n]*(?=[A-Za-z])")
_UNFINISHED_COMMAND = re.compile(r"(?:\\[A-Za-z]*+\s*+(?:\[[^\]({\\]*+)?)++\Z")
_SOURCES = "\n\nSources:\n\n"
_PROPOSAL = "Nothing was searched for yet: the query would hold words that you did not type. To go on, send:\n\n"
_LONGEST_TITLE = 200
_IN_LINKS = "%/:?#@&=+,;~"


def defused(text: str) -> str:
    """A page can talk a model into writing an image, which the client would fetch."""
    return inert_markdown(_CODE_LANGUAGE.sub(r"\g<0>_", text))


def defused_so_far(text: str) -> str:
    """Of an answer that is still being written, the part that no later text can change."""
    return defused(_UNFINISHED_COMMAND.sub("", text))


def proposal(query: str, trigger: str) -> str:
    return _PROPOSAL + _literal(f"{trigger} {query}")


def is_proposal(reply: str) -> bool:
    return reply.startswith(_PROPOSAL)


def sources(answer: Answer, record: WebRecord) -> str:
    lines = [
        f"- {marks} {defused(source.facts(_literal(source.title[:_LONGEST_TITLE])))} <{quote(link, safe=_IN_LINKS)}>"
        for marks, source, link in record.listed(answer.as_json())
    ]
    notes = [
        "[?] No passage confirms all of this." * bool(answer.unsupported),
        "What has no citation is the model's own knowledge." * answer.background,
        defused(one_line(f"{record.shortfall} {answer.notice}")),
        f"Searched for {', '.join(dict.fromkeys(_literal(each['query']) for each in record.rounds))}.",
    ]
    return _SOURCES + "\n\n".join(filter(None, ["\n".join(lines), *notes]))


def without_sources(reply: str) -> str:
    return reply.rpartition(_SOURCES)[0] or reply


def _literal(text: str) -> str:
    """As code, where not even a bare address becomes a link."""
    text = defused(one_line(text).replace("`", "'"))
    return text and f"`{text}`"
