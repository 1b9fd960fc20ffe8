"""What is stored as JSON. The field names are the format: add fields with defaults, and never rename one."""

from typing import Literal

import msgspec

from ocr.blocks import Block, BlockKind, Method
from ocr.geometry import Box

Scope = Literal["page", "web", "library", "none"]


class Excerpt(msgspec.Struct, omit_defaults=True):
    """Text, and where in its source it stands."""

    text: str
    kind: BlockKind = "paragraph"
    main: bool = True
    page: int | None = None
    page_label: str = ""
    anchor: str | None = None
    box: tuple[float, float, float, float] | None = None
    method: Method = "text"

    @classmethod
    def of(cls, text: str, block: Block) -> "Excerpt":
        box = block.box and (block.box[0], block.box[1], block.box[2], block.box[3])
        return cls(text, block.kind, block.main, block.page, block.page_label, block.anchor, box, block.method)

    def block(self) -> Block:
        box = self.box and Box(*self.box)
        level = 2 * (self.kind == "heading")
        place = (self.page, box, self.anchor, self.method)
        return Block(self.kind, self.text, self.text, level, self.main, *place, page_label=self.page_label)


class Quote(msgspec.Struct):
    source: str
    title: str
    excerpt: Excerpt


class Mark(msgspec.Struct):
    at: int
    """The number of code points of the answer before it."""
    citations: list[int] = []
    """Places in the turn's citations, from 1. None: no passage confirms the sentence."""
    closest: Quote | None = None


class TurnSource(msgspec.Struct):
    address: str
    title: str
    published: str = ""
    fingerprint: str = ""


class TurnRecord(msgspec.Struct):
    id: str
    time: float
    scope: Scope
    question: str | None
    """None for a summary."""
    selection: str = ""
    answer: str = ""
    marks: list[Mark] = []
    citations: list[Quote] = []
    key_sentences: list[Quote] = []
    passages: list[Quote] = []
    sources: list[TurnSource] = []
    coverage: float = 0
    unread_pages: list[int] = []
    seen_by_model: bool = True
    background: bool = False
    not_found: bool = False
    cut_short: bool = False
    stopped: bool = False
    action: str = ""
    """The selection action that it ran."""


class Conversation(msgspec.Struct):
    id: str
    address: str
    """Empty if it belongs to no page."""
    title: str
    turns: list[TurnRecord]
