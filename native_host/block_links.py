"""The links in blocks, whichever reader wrote them."""

import re
from collections.abc import Iterable, Iterator

from ocr.blocks import Block

# An escape or a code span is matched only to be passed over: what looks like a link inside it is text.
_MARKDOWN_LINK = re.compile(r"\\.|`[^`]*`|\[((?:\\.|[^\[\]\\])+)\]\(((?i:https?)://[^\s()]+)\)")


def links_in(blocks: Iterable[Block]) -> Iterator[tuple[str, str]]:
    """Each http(s) link's address and text."""
    for block in blocks:
        if block.kind not in ("code", "formula") and not block.markdown.startswith("<table"):
            found = _MARKDOWN_LINK.findall(block.markdown)
            yield from ((url, re.sub(r"\\(.)|`", r"\1", text)) for text, url in found if url)
