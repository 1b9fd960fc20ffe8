"""The neural models that read pages: the vision model, and Nougat."""

from collections.abc import Awaitable, Callable

from native_host.errors import NoModelError
from native_host.settings import Settings
from ocr.blocks import Engine, Page
from ocr.geometry import Box

Render = Callable[[float, float, Box | None], Awaitable[bytes]]
"""A PNG of one page, given its turn, the pixels a point, and a box or None for the whole page."""


def has_vision(settings: Settings) -> bool:
    return False


def require(engine: Engine, settings: Settings) -> str:
    """Raises unless the engine can run. Returns what the user must be told about it, if anything."""
    if engine in ("vision", "nougat"):
        raise NoModelError("The vision model is not on this machine. Run `sidelight models get vision`.")
    return ""


def identity(engine: Engine, settings: Settings) -> str:
    """Which model would read, for the key of what it read."""
    return ""


class PageModels:
    async def read_regions(self, page: Page, render: Render, settings: Settings) -> Page:
        return page

    async def read_whole(self, page: Page, engine: Engine, render: Render, settings: Settings) -> Page:
        return page

    async def aclose(self) -> None:
        pass
