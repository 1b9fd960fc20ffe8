"""A source as Sidelight sees it, whatever it was read from."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from native_host.block_links import links_in
from native_host.page_ranges import name_pages
from native_host.source_names import safe_stem
from ocr.blocks import UNREAD_FORMULA, Block, Page
from ocr.text import one_line

_MOST_LINKS = 200


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    source: str
    declared_title: str
    blocks: tuple[Block, ...]
    pages: tuple[Page, ...] = ()
    pdf_links: tuple[Link, ...] = ()
    trouble: str = ""
    """What went wrong with the whole, and not with one page."""
    pending: tuple[int, ...] = ()
    """Pages of which no text is known yet."""
    full_text: str = ""
    """For a paper's abstract page: the address of its PDF."""
    published: str = ""
    """An ISO date, where the source gives one."""
    private: bool = False
    """Nothing of it may reach the disk."""
    fingerprint: str = ""
    """Of a PDF or picture: the hash of its bytes, under which its pages are cached."""
    final_url: str = ""
    """Where its address led, after redirects."""

    @property
    def links(self) -> tuple[Link, ...]:
        """The http(s) links of the main content, each address once."""
        links: dict[str, Link] = {}
        for url, text in links_in(block for block in self.blocks if block.main):
            links.setdefault(url.partition("#")[0], Link(url, text[:120]))
        links.pop(self.source.partition("#")[0], None)
        return tuple(links.values())[:_MOST_LINKS]

    @property
    def title(self) -> str:
        return self.declared_title or _opening_title(self.blocks) or one_line(file_name(self.source))

    @property
    def notice(self) -> str:
        """What reading could not get from the document, for the user; empty when nothing is missing."""
        notices = [self.trouble] if self.trouble else []
        pages_with: dict[str, list[int]] = defaultdict(list)
        for page in self.pages:
            if page.notice:
                pages_with[page.notice].append(page.number)
        notices += [f"{name_pages(numbers).capitalize()}: {notice}" for notice, numbers in pages_with.items()]
        if unread := [
            block.page for block in self.blocks if block.page for _ in range(block.text.count(UNREAD_FORMULA))
        ]:
            count = "A formula" if len(unread) == 1 else f"{len(unread)} formulas"
            notices.append(f"{count} on {name_pages(unread)} {'was' if len(unread) == 1 else 'were'} not read.")
        return " ".join(notices)

    @property
    def needs_vision(self) -> bool:
        return any(region.kind == "formula" for block in self.blocks for region in block.regions)

    @property
    def markdown_name(self) -> str:
        """A file name, without its suffix, that is safe on every system."""
        return safe_stem(re.sub(r"\.[a-zA-Z]\w{1,7}$", "", file_name(self.source))) or "source"


def to_markdown(blocks: Iterable[Block], *, everything: bool = False) -> str:
    shown = (block for block in blocks if everything or block.main)
    runs = groupby(shown, lambda block: block.kind == "list")
    return "\n\n".join(("\n" if is_list else "\n\n").join(block.markdown for block in run) for is_list, run in runs)


def file_name(name: str) -> str:
    is_url = name.lower().startswith(("http://", "https://", "file://"))
    return PurePath(unquote(urlsplit(name).path) if is_url else name).name or name


def _opening_title(blocks: Iterable[Block]) -> str:
    opening = list(islice((block for block in blocks if block.main), 10))
    if headings := [block for block in opening if block.kind == "heading"]:
        return min(headings, key=lambda block: block.level).text
    first = opening[0].text if len(opening) > 1 and opening[0].kind == "paragraph" else ""
    return first if len(first) <= 150 and not first.endswith((".", ":", ",", "。")) else ""
