"""Gets a named model onto this machine as GGUF: downloaded as it is, or converted from safetensors."""

import re
import shutil
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from native_host.errors import DownloadError, ModelUnavailableError
from native_host.llm import files, hub
from native_host.llm.catalogue import reference_for
from native_host.llm.convertible import DESCRIPTION_FILES, check_convertible
from native_host.progress import Progress
from native_host.system.children import run_child

_QUANTISATIONS = ("Q4_K_M", "Q4_K_S", "Q4_0", "Q5_K_M", "Q8_0")
_PART_NUMBER = re.compile(r"-\d{5}-of-\d{5}\.gguf$")


async def obtain(name: str) -> AsyncGenerator[Progress]:
    if files.find(name):
        return
    reference = files.HUB_REFERENCE.fullmatch(reference_for(name))
    if not reference:
        raise ModelUnavailableError(f"There is no file {name}.")
    listing = await hub.list_files(reference["repository"])
    folder = files.folder_for(name)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / "download.lock", blocking=False):
            if any(file.path.endswith(".gguf") for file in listing):
                steps = _download_all(name, choose_gguf(listing, reference["choice"]), folder)
            else:
                steps = _convert(name, listing, folder)
            async with aclosing(steps):
                async for progress in steps:
                    yield progress
    except Timeout as error:
        raise DownloadError(f"Another Sidelight process is downloading {name}. Wait for it to finish.") from error


def choose_gguf(listing: Sequence[hub.HubFile], choice: str | None) -> list[hub.HubFile]:
    """The files of one model. The first part of a split model comes last, as it marks the download complete."""
    models = sorted(
        (file for file in listing if file.path.endswith(".gguf") and "mmproj" not in file.path.lower()),
        key=lambda file: file.size,
    )
    for wanted in [choice] if choice else [*_QUANTISATIONS, ""]:
        if first := next((file for file in models if wanted.lower() in file.path.lower()), None):
            stem = _PART_NUMBER.sub("", first.path)
            parts = (file for file in models if _PART_NUMBER.sub("", file.path) == stem)
            return sorted(parts, key=lambda file: file.path, reverse=True)
    offered = ", ".join(file.path for file in models[:12]) or "none"
    raise ModelUnavailableError(f"{listing[0].repository} has no chat model matching {choice}. It has: {offered}.")


async def _download_all(name: str, wanted: Sequence[hub.HubFile], folder: Path) -> AsyncGenerator[Progress]:
    total, done = sum(file.size for file in wanted), 0
    for file in wanted:
        async with aclosing(hub.download(file, folder / PurePosixPath(file.path).name)) as sizes:
            async for size in sizes:
                yield Progress("downloading", f"Downloading {name} ({total / 1e6:,.0f} MB)", (done + size) / total)
        done += file.size


async def _convert(name: str, listing: Sequence[hub.HubFile], folder: Path) -> AsyncGenerator[Progress]:
    descriptions = [file for file in listing if file.path in DESCRIPTION_FILES]
    weights = [file for file in listing if re.fullmatch(r"model[\w-]*\.safetensors", file.path)]
    originals = folder / "originals"
    originals.mkdir(exist_ok=True)
    async for _ in _download_all(name, descriptions, originals):
        pass
    check_convertible(name, originals, has_weights=bool(weights))
    async for progress in _download_all(name, weights, originals):
        yield progress
    draft = folder / "model-Q8_0.gguf.part"
    async with run_child("native_host.llm.convert", {"source": str(originals), "target": str(draft)}) as converter:
        while (reply := await converter.receive()) != "done":
            if reply is None:
                cause = (await converter.last_words()).strip().rpartition("\n")[2]
                raise ModelUnavailableError(f"{name} could not be converted to GGUF: {cause}")
            yield Progress("converting", f"Converting {name} to GGUF", reply)
    draft.replace(draft.with_suffix(""))
    shutil.rmtree(originals)
