"""The neural models that read pages: the vision model, and Nougat."""

from functools import partial

from native_host.llm import files
from native_host.llm.catalogue import NOUGAT, VISION
from native_host.llm.nougat import NougatModel, require_weights
from native_host.llm.vision import VisionModel
from native_host.settings import Settings
from ocr.blocks import Engine, Page
from ocr.vision.viewer import Render, Viewer

__all__ = ["PageModels", "Render", "has_vision", "identity", "require"]

_NOUGAT_LICENCE = "Nougat's weights are licensed for non-commercial use only (CC BY-NC 4.0)."


def has_vision(settings: Settings) -> bool:
    return bool(settings.ocr.vision_url or files.find(VISION.name))


def require(engine: Engine, settings: Settings) -> str:
    """Raises unless the engine can run. Returns what the user must be told about it, if anything."""
    if engine == "vision" and not has_vision(settings):
        files.require(VISION.name)
    if engine == "nougat":
        require_weights(settings)
        return _NOUGAT_LICENCE
    return ""


def identity(engine: Engine, settings: Settings) -> str:
    """Which model would read, for the key of what it read.

    Empty for the engines that only turn to a model for parts: fetching it must not retire what OCR has read.
    """
    ocr = settings.ocr
    if engine == "nougat":
        return f"{NOUGAT[ocr.nougat_size].reference} {ocr.device} {ocr.precision}"
    if engine == "vision":
        return f"{ocr.vision_url} {ocr.vision_remote_name}" if ocr.vision_url else VISION.reference
    return ""


class PageModels:
    def __init__(self) -> None:
        self._vision = VisionModel()
        self._nougat = NougatModel()

    async def read_regions(self, page: Page, render: Render, settings: Settings) -> Page:
        """A model that is out of order raises."""
        from ocr.vision.regions import read_regions  # Pillow is slow to load

        return await read_regions(page, render, self._viewer(settings))

    async def read_whole(self, page: Page, engine: Engine, render: Render, settings: Settings) -> Page:
        """`page` comes back, with a notice, if the model's reply is of no use. A model that is out of order raises."""
        from ocr.vision.pages import read_with_nougat, read_with_vision

        if engine == "nougat":
            return await read_with_nougat(page, render, partial(self._nougat.transcribe, settings))
        return await read_with_vision(page, render, self._viewer(settings))

    async def aclose(self) -> None:
        await self._vision.aclose()
        await self._nougat.aclose()

    def _viewer(self, settings: Settings) -> Viewer:
        return Viewer(partial(self._vision.look, settings), keeps_size=not settings.ocr.vision_url)
