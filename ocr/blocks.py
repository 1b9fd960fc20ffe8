"""The units that every reader produces."""

from dataclasses import dataclass
from typing import Literal

BlockKind = Literal["heading", "paragraph", "list", "table", "code", "formula"]


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    text: str
    """As a reader sees it, with formulas as `$…$`. A table has one row a line."""
    markdown: str
    level: int = 0
    """A heading's rank, from 1."""
    main: bool = True
    page: int | None = None
    box: tuple[float, float, float, float] | None = None
    anchor: str | None = None
    """Where the block starts in a captured page; only the extension interprets it."""


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    method: Literal["text", "unread"]
    blocks: tuple[Block, ...] = ()
