"""Nougat, in a child process that stays loaded between pages."""

import importlib.util
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from native_host.errors import ModelLoadError, ModelServerError
from native_host.llm import files
from native_host.llm.catalogue import NOUGAT
from native_host.llm.resident import Resident
from native_host.llm.runtime import last_error
from native_host.settings import Settings
from native_host.system.children import Child, run_child
from native_host.system.hardware import physical_cores
from native_host.system.pip import pip_install_command
from ocr.vision.viewer import Pieces

_LIBRARIES = ("torch", "transformers")


@dataclass(frozen=True, slots=True)
class _Launch:
    folder: str
    device: str
    precision: str
    threads: int


@dataclass(frozen=True, slots=True)
class _Worker:
    launch: _Launch
    process: Child


def require_weights(settings: Settings) -> Path:
    """Their folder, if Nougat can run."""
    if not all(map(importlib.util.find_spec, _LIBRARIES)):
        raise ModelLoadError(f"Nougat needs PyTorch and transformers. Run `{pip_install_command(*_LIBRARIES)}`.")
    return files.require(NOUGAT[settings.ocr.nougat_size].name).parent


class NougatModel:
    def __init__(self) -> None:
        self._resident: Resident[_Worker] = Resident()

    async def transcribe(self, settings: Settings, png: bytes) -> Pieces:
        threads = settings.model.threads or physical_cores()
        launch = _Launch(str(require_weights(settings)), settings.ocr.device, settings.ocr.precision, threads)
        async with self._resident.turn(settings.model.idle_seconds):
            child = (self._resident.running(launch) or await self._resident.load(_run_worker(launch))).process
            reply = None
            try:
                await child.send({}, png)
                while isinstance(reply := await child.receive(), str):
                    yield reply
                if reply is None:
                    raise ModelServerError(f"Nougat stopped ({last_error(await child.last_words())}). Try again.")
                if not reply["complete"]:
                    yield None
            finally:
                # Nothing but its end stops the worker in the middle of a page.
                if not isinstance(reply, dict):
                    await self._resident.unload()

    async def aclose(self) -> None:
        await self._resident.aclose()


@asynccontextmanager
async def _run_worker(launch: _Launch) -> AsyncIterator[_Worker]:
    async with run_child("native_host.llm.nougat_worker", asdict(launch)) as child:
        state = await child.receive()
        if state == "no_gpu":
            raise ModelLoadError("PyTorch finds no GPU for Nougat. Run `sidelight config set ocr.device auto`.")
        if state != "ready":
            raise ModelLoadError(
                f"Nougat did not load ({last_error(await child.last_words())}). "
                f"Run `{pip_install_command('--upgrade', *_LIBRARIES)}`, or remove the model and get it again."
            )
        yield _Worker(launch, child)
