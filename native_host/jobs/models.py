"""Chooses, fetches and tries out the local model."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from native_host import settings
from native_host.errors import (
    MissingLibraryError,
    ModelLoadError,
    ModelServerError,
    ModelUnavailableError,
    SidelightError,
    as_reported,
)
from native_host.llm import catalogue, files, speed
from native_host.llm.obtain import obtain
from native_host.llm.runtime import Launch, run_server, usable_gpu
from native_host.progress import Progress

_COST_OF_LACKING = {
    catalogue.CHECKER.name: "Only claims close to the source's wording are cited",
    catalogue.RERANKER.name: "Passages are ranked more roughly",
    catalogue.EMBEDDER.name: "Passages are found only by their words",
}
_WORTH_TRYING_ANOTHER = (ModelUnavailableError, ModelLoadError, ModelServerError)


@dataclass(frozen=True, slots=True)
class Skipped:
    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class Ready:
    name: str


ModelEvent = Progress | Skipped | Ready


async def use_model(name: str) -> AsyncGenerator[Progress | Ready]:
    """Makes a model the local one, but only once it has loaded and answered."""
    catalogue.require_chat_model(name)
    async with aclosing(obtain(name)) as steps:
        async for progress in steps:
            yield progress
    yield Progress("loading", f"Trying {files.display_name(name)}")
    launch = Launch.of(settings.load().model.model_copy(update={"name": name}))
    async with run_server(launch, speed.MEASURING_BATCH) as server:
        await speed.measure(server)
    settings.store("model.name", name)
    yield Ready(name)


def remove_model(name: str) -> bool:
    """True if it was the chosen one; then none is."""
    files.remove(name)
    if was_chosen := settings.load().model.name == name:
        settings.store("model.name", None)
    return was_chosen


async def get_helpers() -> AsyncGenerator[Progress | Skipped]:
    """Sidelight works without them, so a failure here stops nothing."""
    for helper in catalogue.HELPERS:
        try:
            async with aclosing(obtain(helper.name)) as steps:
                async for progress in steps:
                    yield progress
        except (SidelightError, OSError) as error:
            yield Skipped(f"the {helper.name}", f"{as_reported(error)} {without(helper.name)}")


def without(helper: str) -> str:
    return f"{_COST_OF_LACKING[helper]} until you run `sidelight models get {helper}`."


async def use_best_model(*, upgrade: bool = False) -> AsyncGenerator[ModelEvent]:
    """Keeps the current model if it works; otherwise, or to upgrade, takes the best that can be had."""
    model = settings.load().model
    gpu = await usable_gpu(model.runtime) if model.gpu_layers else None
    names = [each.name for each in catalogue.preferred(gpu.memory if gpu else 0)]
    if upgrade and model.name and files.find(model.name):
        names = names[: names.index(model.name)] if model.name in names else []
        if not names:
            raise ModelUnavailableError(
                f"The catalogue has no sure step up from {files.display_name(model.name)} here."
            )
    elif model.name and not upgrade:
        names.insert(0, model.name)
    reason = ""
    for name in dict.fromkeys(names):
        try:
            async with aclosing(use_model(name)) as events:
                async for event in events:
                    yield event
            return
        except MissingLibraryError:
            raise
        except _WORTH_TRYING_ANOTHER as error:
            reason = str(error).partition(" Run `")[0]
            yield Skipped(files.display_name(name), reason)
    raise ModelUnavailableError(
        f"No {'better ' if upgrade and model.name else ''}model could be set up. {reason} "
        "If you have a GGUF file, run `sidelight models use FILE.gguf`."
    )
