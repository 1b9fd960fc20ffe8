"""A source as Sidelight sees it, whatever it was read from."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from ocr.blocks import Block, Page


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    source: str
    title: str
    blocks: tuple[Block, ...]
    pages: tuple[Page, ...] = ()
    pdf_links: tuple[Link, ...] = ()
    damaged: bool = False

    @property
    def notice(self) -> str:
        """What is missing from the document, for the user; empty when nothing is."""
        notices = ["The PDF is damaged or cut off, so parts may be missing."] if self.damaged else []
        if unread := [page.number for page in self.pages if page.method == "unread"]:
            notices.append(f"No readable text layer on page{'s' * (len(unread) > 1)} {_as_ranges(unread)}: not read.")
        return " ".join(notices)


@dataclass(frozen=True, slots=True)
class Opening:
    """The first pages of a document that is still being read."""

    document: Document


def to_markdown(blocks: Iterable[Block], *, everything: bool = False) -> str:
    shown = (block for block in blocks if everything or block.main)
    runs = groupby(shown, lambda block: block.kind == "list")
    return "\n\n".join(("\n" if is_list else "\n\n").join(block.markdown for block in run) for is_list, run in runs)


def _as_ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
