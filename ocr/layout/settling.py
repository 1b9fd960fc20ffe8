"""What only the whole document shows: running heads, printed page numbers and the ranks of headings."""

from collections.abc import Sequence

from ocr.blocks import Page


def settle(pages: Sequence[Page]) -> list[Page]:
    return list(pages)
