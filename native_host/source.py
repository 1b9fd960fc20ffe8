"""The bytes of something to read, before they are understood."""

from dataclasses import dataclass

from native_host.errors import TooLargeError
from native_host.page_ranges import PageRanges
from ocr.blocks import Engine

MAX_BYTES = 256 * 2**20


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """The path or URL, as the user gave it."""
    data: bytes
    media_type: str = ""
    charset: str | None = None
    base_url: str = ""
    captured: bool = False
    """Taken from a tab, whose HTML is always UTF-8."""
    published: str = ""
    """A date that came beside the bytes, in any form."""
    notice: str = ""
    """What the user should know of how it was fetched."""
    storable: bool = True
    """False if its server asks that no copy be kept."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    pages: PageRanges = ()
    password: str | None = None
    use_cache: bool = True
    """False to neither take from nor add to what is kept on disk."""
    engine: Engine = "auto"
    cache_pages: bool = True
    """False keeps it out of the page cache alone."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"The source is over {MAX_BYTES // 2**20} MB, the most that Sidelight reads.")
