"""A conversation as Markdown in which nothing from a page or a model can act."""

import re
from collections.abc import Callable
from datetime import datetime
from urllib.parse import quote

from native_host.markdown import FORMULA
from native_host.source_names import safe_stem
from native_host.store.records import Conversation, Quote, TurnRecord
from native_host.web.addresses import is_web_address
from ocr.inert import inert_markdown
from ocr.text import clean, escape_inline, one_line

_VERBATIM = re.compile(rf"{FORMULA.pattern}|(?P<ticks>`+).+?(?P=ticks)", re.DOTALL)


def title_of(conversation: Conversation) -> str:
    return conversation.title or one_line(conversation.turns[0].question or "")[:80] or "Conversation"


def file_name(conversation: Conversation) -> str:
    stem = one_line(safe_stem(title_of(conversation).replace(".", " "), filler=" "))
    return f"{stem or 'conversation'}.md"


def marked_answer(turn: TurnRecord) -> str:
    """With `[1]` for each citation, and `[?]` where there is none."""
    text, written = "", 0
    for mark in turn.marks:
        text += f"{turn.answer[written : mark.at]} {''.join(f'[{n}]' for n in mark.citations) or '[?]'}"
        written = mark.at
    return (text + turn.answer[written:]).strip()


def as_markdown(conversation: Conversation) -> str:
    parts = [f"# {_text(title_of(conversation))}", _link(conversation.address)]
    for turn in conversation.turns:
        parts += _turn(turn)
    return "\n\n".join(filter(None, parts)) + "\n"


def _turn(turn: TurnRecord) -> list[str]:
    notes = [
        f"{datetime.fromtimestamp(turn.time):%Y-%m-%d %H:%M}.",
        {"web": "From the web.", "library": "From the library."}.get(turn.scope, ""),
        "Stopped." * turn.stopped,
        "Cut short." * turn.cut_short,
        "What has no citation is the model's own knowledge." * turn.background,
        "The model's own wording." * turn.action.startswith(("translate", "prompt:")),
    ]
    answer = _inert(clean(marked_answer(turn)), lambda prose: prose.replace("<", "&lt;"))
    sources = [f"- [{n}] {_cited(each)}" for n, each in enumerate(turn.citations, start=1)]
    sources += ["- [?] No passage confirms all of this."] * any(not mark.citations for mark in turn.marks)
    return [
        f"## {_text(turn.question or 'Summary')}",
        f"*{' '.join(filter(None, notes))}*",
        turn.selection and f"> “{_text(turn.selection)}”",
        answer + "\n```" * (len(re.findall(r"^ {0,3}```", answer, re.MULTILINE)) % 2),  # it may have stopped in code
        "Sources:" * bool(sources),
        "\n".join(sources),
    ]


def _cited(cited: Quote) -> str:
    page = cited.excerpt.page_label or cited.excerpt.page
    place = [_text(cited.title), _text(f"page {page}") if page else "", _link(cited.source)]
    return f"“{_text(cited.excerpt.text)}” ({', '.join(filter(None, place))})"


def _link(address: str) -> str:
    return f"<{quote(address, safe='%/:?&=@+,;~')}>" if is_web_address(address) else _text(address)


def _text(text: str) -> str:
    return _inert(one_line(text), escape_inline)


def _inert(text: str, escaped: Callable[[str], str]) -> str:
    """Prose is `escaped`. Code and formulas are not, since an escape would show there."""
    result, position = "", 0
    for match in _VERBATIM.finditer(text):
        result += escaped(text[position : match.start()]).replace("\\<", "&lt;") + match[0]
        position = match.end()
    return inert_markdown(result + escaped(text[position:]).replace("\\<", "&lt;"))
