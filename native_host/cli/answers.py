"""An answer as the terminal shows it, and as JSON."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from typing import Any

from native_host.cli.running import showing_progress
from native_host.jobs.events import AnswerEvent, Background, Claim, Done, NotFound, Restart, Sources, Text
from native_host.retrieval.pack import Pack
from native_host.retrieval.support import Citation
from ocr.blocks import Block
from ocr.text import one_line


@dataclass
class Answer:
    pack: Pack = field(default_factory=lambda: Pack("", (), 0))
    done: Done = field(default_factory=lambda: Done(None, 0))
    text: str = ""
    """With citation marks."""
    words: str = ""
    notice: str = ""
    seen_by_model: bool = True
    background: bool = False
    not_found: bool = False
    citations: dict[Citation, None] = field(default_factory=dict)
    unsupported: list[str] = field(default_factory=list)

    def add(self, event: AnswerEvent) -> str:
        """Returns what the event adds to the text on screen."""
        added = ""
        match event:
            case Sources():
                self.pack, self.seen_by_model = event.pack, event.seen_by_model
                self.notice = " ".join(filter(None, (document.notice for document in event.documents)))
            case Done():
                self.done = event
            case Background():
                self.background = True
            case NotFound():
                self.not_found = True
            case Restart():
                had_text = bool(self.text)
                self.text, self.words, self.citations, self.unsupported, self.background = "", "", {}, [], False
                return "\n[Disregard the above. The answer follows.]\n" * had_text
            case Text():
                added = event.text
                self.words += added
            case Claim() if event.citations:
                self.citations |= dict.fromkeys(event.citations)
                added = " " + "".join(f"[{n}]" for n in dict.fromkeys(citation.n for citation in event.citations))
            case Claim():
                self.unsupported.append(event.text)
                added = " [?]"
        self.text += added
        return added

    def as_json(self) -> dict[str, Any]:
        return {
            "answer": self.text.strip(),
            "evidence": [
                {"n": n, "text": passage.text, "source": passage.source, **_place(passage.sentences[0].block)}
                for n, passage in enumerate(self.pack.passages, start=1)
            ],
            "citations": [
                {
                    "n": each.n,
                    "quote": each.sentence.text,
                    "source": self._source(each),
                    **_place(each.sentence.block),
                }
                for each in self.citations
            ],
            "unsupported": self.unsupported,
            "background": self.background,
            "not_found": self.not_found,
            "coverage": round(self.pack.coverage, 4),
            "notice": self.notice,
            "cut_short": self.done.cut_short,
            "timings": {"first_token_s": self.done.first_token_s, "total_s": self.done.total_s},
        }

    def evidence_text(self) -> str:
        return "\n\n".join(f"[{n}] {passage.text}" for n, passage in enumerate(self.pack.passages, start=1))

    def notes(self, prefix: str) -> str:
        """`prefix` is how this front end's options begin."""
        several = len({passage.source for passage in self.pack.passages}) > 1
        lines = []
        for citation in sorted(self.citations, key=lambda each: each.n):
            page = _place(citation.sentence.block)["page_label"]
            place = ", ".join(
                filter(None, [one_line(self._source(citation)) if several else "", f"page {page}" if page else ""])
            )
            lines.append(f"[{citation.n}] “{citation.sentence.text}”" + (f" ({place})" if place else ""))
        if self.unsupported:
            lines.append("[?] No passage confirms all of this.")
        if self.background:
            lines.append("What has no citation is background, from the model's own knowledge.")
        if self.not_found:
            lines.append(
                f"Try {prefix}anyway for the model's own knowledge, or {prefix}everything to have it read all."
            )
        if self.done.cut_short:
            lines.append("The answer was cut short: it reached model.max_tokens, or began to repeat itself.")
        share = "all" if self.pack.coverage >= 1 else f"{min(max(self.pack.coverage, 0.01), 0.99):.0%}"
        return "\n".join(lines + [f"The model saw {share} of the text."] * self.seen_by_model)

    def _source(self, citation: Citation) -> str:
        return self.pack.passages[citation.n - 1].source


def _place(block: Block) -> dict[str, Any]:
    return {"page": block.page, "page_label": block.page_label or (block.page and str(block.page))}


async def print_answer(events: AsyncGenerator[AnswerEvent], *, quiet: bool = False, prefix: str = "--") -> Answer:
    answer = Answer()
    try:
        async for event in showing_progress(events):
            added = answer.add(event)
            if not quiet:
                print(added, end="", flush=True)
    finally:
        if answer.text and not quiet:
            print()
    if not quiet:
        print(f"\n{answer.notes(prefix)}", flush=True)
    return answer
