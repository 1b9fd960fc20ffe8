"""Gets a named model onto this machine as its runtime takes it: downloaded, or converted from safetensors."""

import asyncio
import re
import shutil
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from pathlib import Path, PurePosixPath

from filelock import BaseFileLock, FileLock, Timeout

from native_host import paths
from native_host.errors import FREE_SPACE, FileError, ModelUnavailableError
from native_host.llm import files, hub, integrity
from native_host.llm.catalogue import VISION, VISION_GGUF_REPOSITORY, is_nougat, is_ranker, reference_for
from native_host.llm.convertible import DESCRIPTION_FILES, ENCODER_FILES, VISION_FILES, check_convertible
from native_host.progress import Progress
from native_host.system.children import run_child

_QUANTISATIONS = ("Q4_K_M", "Q4_K_S", "Q4_0", "Q5_K_M", "Q8_0")
_PART_NUMBER = re.compile(r"-\d{5}(?=-of-\d{5}\.gguf$)")
# GGUF files that come beside a model: its calibration data, and the drafts that speed it up.
_COMPANION = re.compile(r"imatrix\.gguf$|(?:^|/)(?:imatrix|mtp|eagle3|dflash|dspark)[-_][^/]*$", re.IGNORECASE)
_SECONDS_BETWEEN_LOOKS = 0.2


async def obtain(name: str) -> AsyncGenerator[Progress]:
    """A model that is here but damaged is fetched anew."""
    if await _is_here(name):
        return
    steps, folder = await _plan(name), files.folder_for(name)
    paths.make_home()
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "download.lock", blocking=False)
    while not _acquired(lock):
        yield Progress("downloading", f"Waiting for another Sidelight process to fetch {name}")
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    try:
        if await _is_here(name):
            return
        integrity.discard(folder)
        async with aclosing(steps):
            async for progress in steps:
                yield progress
        await asyncio.to_thread(integrity.record, folder)
    finally:
        lock.release()


async def _is_here(name: str) -> bool:
    return bool(files.find(name)) and not await asyncio.to_thread(files.is_damaged, name)


def _acquired(lock: BaseFileLock) -> bool:
    with suppress(Timeout):
        lock.acquire()
    return lock.is_locked


async def _plan(name: str) -> AsyncGenerator[Progress]:
    """The steps that get the model, not yet begun."""
    reference = files.HUB_REFERENCE.fullmatch(reference_for(name))
    if not reference:
        raise ModelUnavailableError(f"There is no file {name}.")
    folder = files.folder_for(name)
    if reference_for(name) == VISION.reference:
        with suppress(ModelUnavailableError):
            listing = await hub.list_files(VISION_GGUF_REPOSITORY)
            return _download_pair(name, _choose_projector(listing), choose_gguf(listing, "Q8_0"))
    listing = await hub.list_files(reference["repository"])
    if is_nougat(name):
        return _download_all(name, _choose_for_transformers(name, listing), folder)
    if any(file.path.endswith(".gguf") for file in listing) and not is_ranker(name):
        return _download_all(name, choose_gguf(listing, reference["choice"]), folder)
    return _convert(name, listing, folder)


def choose_gguf(listing: Sequence[hub.HubFile], choice: str | None) -> list[hub.HubFile]:
    """The files of one model. The first part of a split model comes last, as it marks the download complete."""
    ggufs = (file for file in listing if file.path.endswith(".gguf") and not files.is_projector(file.path))
    models = [file for file in ggufs if file.path == choice or not _COMPANION.search(file.path)]
    for wanted in [choice] if choice else [*_QUANTISATIONS, ""]:
        if matching := [file for file in models if wanted.lower() in file.path.lower()]:
            # F16 is not BF16, nor Q6_K Q6_K_L.
            exactly = re.compile(rf"(?<![a-z0-9]){re.escape(wanted)}(?!\w)", re.IGNORECASE)
            first = min(matching, key=lambda file: (not exactly.search(file.path), file.size))
            whole = _PART_NUMBER.sub("", first.path)
            parts = (file for file in models if _PART_NUMBER.sub("", file.path) == whole)
            return sorted(parts, key=lambda file: file.path, reverse=True)
    offered = ", ".join(file.path for file in models[:12]) or "none"
    raise ModelUnavailableError(f"{listing[0].repository} has no chat model matching {choice}. It has: {offered}.")


def _choose_projector(listing: Sequence[hub.HubFile]) -> hub.HubFile:
    if projectors := [file for file in listing if file.path.endswith(".gguf") and files.is_projector(file.path)]:
        return min(projectors, key=lambda file: ("q8_0" not in file.path.lower(), file.size))
    raise ModelUnavailableError(f"{VISION_GGUF_REPOSITORY} has no projector.")


def _choose_for_transformers(name: str, listing: Sequence[hub.HubFile]) -> list[hub.HubFile]:
    """The weights come last, as they mark the download complete."""
    if not (weights := [file for wanted in files.TORCH_WEIGHTS for file in listing if file.path == wanted]):
        raise ModelUnavailableError(f"{reference_for(name)} has no weights that Sidelight can load.")
    return [*(file for file in listing if re.fullmatch(r"\w+\.json", file.path)), weights[0]]


async def _download_pair(name: str, projector: hub.HubFile, model: Sequence[hub.HubFile]) -> AsyncGenerator[Progress]:
    """The projector is made ready first, as the model's file marks the download complete."""
    folder = files.folder_for(name)
    if not files.projector_for(name).exists():
        async with aclosing(_download_all(f"{name}'s projector", [projector], folder)) as steps:
            async for progress in steps:
                yield progress
        downloaded = folder / PurePosixPath(projector.path).name
        await asyncio.to_thread(_stop_enlarging, downloaded)
        downloaded.replace(files.projector_for(name))
    async with aclosing(_download_all(name, model, folder)) as steps:
        async for progress in steps:
            yield progress


def _stop_enlarging(projector: Path) -> None:
    """llama.cpp enlarges every picture to the size named here. With none, a picture's own size sets its tiles."""
    import gguf

    if size := gguf.GGUFReader(projector, "r+").get_field(gguf.Keys.ClipVision.PREPROC_IMAGE_SIZE):
        size.parts[size.data[0]][0] = 0


async def _download_all(name: str, wanted: Sequence[hub.HubFile], folder: Path) -> AsyncGenerator[Progress]:
    total, done = sum(file.size for file in wanted), 0
    for file in wanted:
        async with aclosing(hub.download(file, folder / PurePosixPath(file.path).name)) as sizes:
            async for size in sizes:
                yield Progress("downloading", f"Downloading {name} ({total / 1e6:,.0f} MB)", (done + size) / total)
        done += file.size


async def _convert(name: str, listing: Sequence[hub.HubFile], folder: Path) -> AsyncGenerator[Progress]:
    needed, module, result = (
        (ENCODER_FILES, "convert_encoder", files.ENCODER)
        if is_ranker(name)
        else (DESCRIPTION_FILES + VISION_FILES, "convert", "model-Q8_0.gguf")
    )
    descriptions = [file for file in listing if file.path in needed]
    weights = [file for file in listing if re.fullmatch(r"model[\w-]*\.safetensors", file.path)]
    originals = folder / "originals"
    originals.mkdir(exist_ok=True)
    async for _ in _download_all(name, descriptions, originals):
        pass
    if reference_for(name) != VISION.reference and not is_ranker(name):
        check_convertible(name, originals, has_weights=bool(weights))
    async for progress in _download_all(name, weights, originals):
        yield progress
    async with aclosing(_run_converter(name, module, originals, folder / result)) as steps:
        async for progress in steps:
            yield progress
    shutil.rmtree(originals)


async def _run_converter(name: str, module: str, originals: Path, target: Path) -> AsyncGenerator[Progress]:
    """It writes into a folder of drafts. The target moves out last, as it marks the model complete."""
    drafts = target.with_name("converting")
    shutil.rmtree(drafts, ignore_errors=True)
    drafts.mkdir()
    projector = drafts / files.projector_for(name).name
    request = {"source": str(originals), "target": str(drafts / target.name), "projector": str(projector)}
    try:
        async with run_child(f"native_host.llm.{module}", request) as converter:
            while (reply := await converter.receive()) != "done":
                if reply is None:
                    raise _conversion_failure(name, await converter.last_words())
                yield Progress("converting", f"Converting {name}", reply)
        for draft in sorted(drafts.iterdir(), key=lambda draft: draft.name == target.name):
            await asyncio.to_thread(paths.put_in_place, draft, target.with_name(draft.name))
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def _conversion_failure(name: str, log: str) -> FileError | ModelUnavailableError:
    cause = log.strip().rpartition("\n")[2]
    if cause.startswith("OSError"):
        return FileError(f"{name} could not be converted: writing in {files.folder_for(name)} failed. {FREE_SPACE}")
    if not cause or "MemoryError" in cause:
        cause = "the converter was ended, most likely for lack of memory. Close other programs and try again."
    return ModelUnavailableError(f"{name} could not be converted: {cause}")
