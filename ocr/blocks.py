"""The units that every reader produces."""

from dataclasses import dataclass
from typing import Literal

from ocr.geometry import Box

BlockKind = Literal["heading", "paragraph", "list", "table", "code", "formula", "caption", "footnote"]
Engine = Literal["auto", "text", "scan", "vision", "nougat"]
Method = Literal["text", "scan", "vision", "nougat", "unread"]

UNREAD_FORMULA = "‹formula not read›"


@dataclass(frozen=True, slots=True)
class Region:
    """A part of a page that only a vision model can read well."""

    kind: Literal["formula", "table"]
    box: Box
    tag: str = ""
    """A displayed formula's number, without its brackets."""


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
    box: Box | None = None
    anchor: str | None = None
    """Where the block starts in a captured page; only the extension interprets it."""
    method: Method = "text"
    size: float = 0
    """A printed heading's type size, in points."""
    page_label: str = ""
    """The number printed on its page, where that is not `page`."""
    regions: tuple[Region, ...] = ()
    """A formula region for each UNREAD_FORMULA in the text, in order; a table region stands for the whole block."""


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    method: Method
    blocks: tuple[Block, ...] = ()
    size: tuple[float, float] = (0, 0)
    turn: float = 0
    """Degrees clockwise that make the page, as a viewer shows it, upright. Size and boxes are those after the turn."""
    label: str = ""
    """The number printed on the page, where it is known."""
    notice: str = ""
    """What is missing from the page and how to get it, as whole sentences that do not name the page."""
