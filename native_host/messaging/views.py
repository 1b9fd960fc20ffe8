"""Documents and answers in the shape that the panel shows."""

import time
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing
from dataclasses import asdict
from typing import Any

from native_host.jobs.events import (
    AnswerEvent,
    Background,
    BestPassage,
    Claim,
    Done,
    Draft,
    KeySentences,
    NotFound,
    Restart,
    Sources,
    Text,
    Writing,
)
from native_host.jobs.read import Opened
from native_host.markdown import FORMULA
from native_host.messaging.pasting import safe_to_paste
from native_host.messaging.rendering import citation_mark, render_answer, render_quote, unsupported_mark, without_marks
from native_host.page_ranges import name_pages
from native_host.progress import Progress
from native_host.retrieval.passages import Sentence
from native_host.retrieval.words import words

Reply = dict[str, Any]
Quoting = Callable[[Sentence, str], Reply]
# Each update renders the whole answer again, so a fast model's tokens are shown in groups.
_SECONDS_BETWEEN_UPDATES = 0.04
_MOST_PASSAGES_LISTED = 80


def progress_reply(progress: Progress) -> Reply:
    return {"type": "progress"} | asdict(progress)


def document_view(opened: Opened) -> Reply:
    document = opened.document
    reading = next(iter(opened.subject.readings), None)
    return {
        "key": opened.key,
        "kind": "text" if not reading else "picture" if reading.file.is_picture else "pdf",
        "title": document.title,
        "words": 0 if reading else sum(len(words(block.text)) for block in document.blocks if block.main),
        "pages": reading.facts.page_count if reading else 0,
        "needs_vision": document.needs_vision,
        "notice": document.notice,
        "full_text": document.full_text,
        "pdf_links": [asdict(link) for link in document.pdf_links],
    }


async def answer_replies(
    opened: Opened | None, events: AsyncGenerator[AnswerEvent], quote: Quoting | None = None
) -> AsyncGenerator[Reply]:
    view = AnswerView(quote or quote_view)
    async with aclosing(events):
        async for event in events:
            for reply in view.replies(event):
                yield reply
            if opened and isinstance(event, Sources) and event.documents[0].pages:
                yield {"type": "document", "document": document_view(opened)}


class AnswerView:
    """Turns the events of one answer into replies."""

    def __init__(self, quote: Quoting) -> None:
        self.is_done = False
        self._quote = quote
        self._answer = _Answer(quote)
        self._updated = 0.0

    def replies(self, event: AnswerEvent) -> Iterator[Reply]:
        match event:
            case Progress():
                yield progress_reply(event)
            case KeySentences(passages):
                yield {"type": "key_sentences", "quotes": [self._quote(each.sentences[0], "") for each in passages]}
            case BestPassage(passage):
                yield {"type": "best_passage", "quote": self._quote(passage.sentences[0], passage.own_text)}
            case Sources():
                yield self._sources_reply(event)
            case Done():
                self.is_done = True
                yield self._answer.reply()
                yield {"type": "done", "cut_short": event.cut_short}
            case _:
                if isinstance(event, Restart):
                    self._answer = _Answer(self._quote)
                self._answer.add(event)
                if not isinstance(event, Text | Draft) or time.monotonic() - self._updated > _SECONDS_BETWEEN_UPDATES:
                    self._updated = time.monotonic()
                    yield self._answer.reply()

    def _sources_reply(self, sources: Sources) -> Reply:
        passages = sources.pack.passages[:_MOST_PASSAGES_LISTED]
        return {
            "type": "sources",
            "coverage": sources.pack.coverage,
            "passages": [self._quote(passage.sentences[0], passage.own_text) for passage in passages],
            "unread": name_pages(sources.documents[0].pending) if len(sources.documents) == 1 else "",
            "seen_by_model": sources.seen_by_model,
        }


class _Answer:
    """Numbers each quoted sentence in the order that the answer first cites it."""

    def __init__(self, quote: Quoting) -> None:
        self._quote = quote
        self._marked = self._draft = ""
        self._is_background = self._not_found = False
        self._numbers: dict[Sentence, int] = {}
        self._quotes: list[Reply] = []
        self._closest: list[Reply | None] = []

    def add(self, event: Writing) -> None:
        match event:
            case Text():
                self._marked, self._draft = self._marked + without_marks(event.text), ""
            case Draft():
                self._draft = event.text
            case Background():
                self._is_background = True
            case NotFound():
                self._not_found = True
            case Claim():
                self._mark(event)

    def _mark(self, event: Claim) -> None:
        for citation in event.citations:
            if citation.sentence not in self._numbers:
                self._quotes.append(self._quote(citation.sentence, ""))
                self._numbers[citation.sentence] = len(self._quotes)
            self._marked += citation_mark(self._numbers[citation.sentence])
        if not event.citations:
            self._closest.append(self._quote(event.closest, "") if event.closest else None)
            self._marked += unsupported_mark(len(self._closest))

    def reply(self) -> Reply:
        return {
            "type": "text",
            "html": render_answer(self._marked),
            "text": safe_to_paste(without_marks(self._marked)),
            "citations": self._quotes,
            "unsupported": self._closest,
            "draft": self._draft,
            "background": self._is_background,
            "not_found": self._not_found,
        }


def quote_view(first: Sentence, text: str = "") -> Reply:
    """`find` is the text as the page has it, with a line break for each formula, which is drawn and not spelled."""
    text, block = text or first.text, first.block
    is_code = block.kind == "code"
    return {
        "html": render_quote(text, formulas=not is_code),
        "find": text if is_code else FORMULA.sub("\n", text),
        "anchor": block.anchor,
        "page": block.page,
        "page_label": block.page_label or (block.page and str(block.page)),
        "box": block.box,
        "searchable": block.method == "text" and block.kind != "formula",
    }
