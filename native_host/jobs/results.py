"""What a job's events add up to, and its JSON, for the command line and the service alike."""

from dataclasses import dataclass, field
from typing import Any

from native_host.jobs.events import AnswerEvent, Background, Claim, Done, NotFound, Restart, Sources, Text
from native_host.retrieval.citing.support import Citation
from native_host.retrieval.pack import Pack
from ocr.blocks import Block

TAKEN_BACK = "\n[Disregard the above. The answer follows.]\n"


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
                return TAKEN_BACK * had_text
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
                {"n": n, "text": passage.text, "source": passage.source, **place_of(passage.sentences[0].block)}
                for n, passage in enumerate(self.pack.passages, start=1)
            ],
            "citations": [
                {
                    "n": each.n,
                    "quote": each.sentence.text,
                    "source": self.source_of(each),
                    **place_of(each.sentence.block),
                }
                for each in self.citations
            ],
            "unsupported": self.unsupported,
            "background": self.background,
            "not_found": self.not_found,
            "coverage": round(self.pack.coverage, 4),
            "notice": f"{self.notice} {self.done.notice}".strip(),
            "cut_short": self.done.cut_short,
            "timings": {"first_token_s": self.done.first_token_s, "total_s": self.done.total_s},
        }

    def evidence_text(self) -> str:
        return "\n\n".join(f"[{n}] {passage.text}" for n, passage in enumerate(self.pack.passages, start=1))

    def source_of(self, citation: Citation) -> str:
        return self.pack.passages[citation.n - 1].source


def place_of(block: Block) -> dict[str, Any]:
    return {"page": block.page, "page_label": block.page_label or (block.page and str(block.page))}
