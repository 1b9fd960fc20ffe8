"""What the caller supplies: pictures of a page, and a model that looks at them."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass

from ocr.geometry import Box
from ocr.vision.loops import LoopWatch

Render = Callable[[float, float, Box | None], Awaitable[bytes]]
"""A PNG of one page, given its turn, the pixels a point, and a box or None for the whole page."""

Pieces = AsyncGenerator[str | None]
"""A reply as it is written. None says that it reached the limit on its length."""


@dataclass(frozen=True, slots=True)
class Viewer:
    look: Callable[[bytes, str, int], Pieces]
    """Takes a PNG, an instruction and the most tokens to write."""
    keeps_size: bool
    """The model cuts a picture into tiles as it is. Most servers first enlarge it to four tiles across."""


async def whole_reply(pieces: Pieces) -> str:
    """Empty for a reply that loops, which is stopped at once, and for one that is cut short."""
    watch = LoopWatch()
    async with aclosing(pieces):
        async for piece in pieces:
            if piece is None or watch.loops_after(piece):
                return ""
    return watch.text.replace("<|end_of_text|>", "").strip()
