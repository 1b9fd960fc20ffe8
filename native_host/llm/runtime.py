"""Starts a local model server, in either runtime, on loopback with a random key."""

import importlib.util
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from native_host.errors import MissingLibraryError, ModelLoadError
from native_host.llm import files
from native_host.llm.catalogue import require_chat_model
from native_host.llm.messages import Endpoint
from native_host.settings import ModelSettings
from native_host.system.children import Child, run_child
from native_host.system.hardware import GB, physical_cores, usable_memory
from native_host.system.pip import pip_install_command

_SERVERS = {"embedded": "native_host.llm.embedded_server", "llama-cpp-python": "native_host.llm.compiled_server"}
_LIBRARIES = {"embedded": "xllamacpp", "llama-cpp-python": "llama_cpp"}
_OUT_OF_MEMORY = re.compile(r"(?:failed to|unable to|cannot) allocate|out of memory|bad_alloc", re.IGNORECASE)
_MISSING_LIBRARY = re.compile(r"^ImportError: (.*(?:\.so\b|DLL load failed).*?)\.?\s*$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Launch:
    """Everything that a server is started with; a change to any of it needs a new server."""

    runtime: str
    file: str
    context_size: int
    threads: int
    gpu_layers: int
    scores_pairs: bool = False
    projector: str = ""

    @classmethod
    def of(cls, model: ModelSettings) -> "Launch":
        require_chat_model(model.name)
        file = str(files.require(model.name))
        return cls(model.runtime, file, model.context_size, model.threads or physical_cores(), model.gpu_layers)


@dataclass(frozen=True, slots=True)
class Server:
    launch: Launch
    endpoint: Endpoint
    process: Child


@dataclass(frozen=True, slots=True)
class Gpu:
    name: str
    memory: int


def library_file(runtime: str) -> Path:
    spec = importlib.util.find_spec(_LIBRARIES[runtime])
    if not spec or not spec.origin:
        package = "xllamacpp" if runtime == "embedded" else "llama-cpp-python[server]"
        raise ModelLoadError(f"The {runtime} runtime is not installed. Run `{pip_install_command(package)}`.")
    return Path(spec.origin)


async def usable_gpu(runtime: str) -> Gpu | None:
    async with run_child(_SERVERS[runtime], {"list_gpus": True}) as child:
        return max((Gpu(**gpu) for gpu in await child.receive() or ()), key=lambda gpu: gpu.memory, default=None)


@asynccontextmanager
async def run_server(launch: Launch, batch: int) -> AsyncIterator[Server]:
    _check_memory(Path(launch.file))
    key = secrets.token_urlsafe(32)
    async with run_child(_SERVERS[launch.runtime], asdict(launch) | {"key": key, "batch": batch}) as child:
        if not (address := await child.receive()):
            raise _load_failure(Path(launch.file), await child.last_words())
        yield Server(launch, Endpoint(f"{address}/v1", key, owned=True), child)


def last_error(log: str) -> str:
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    errors = (line.partition("error loading model: ")[2] for line in lines)
    return next(filter(None, errors), lines[-1] if lines else "the server ended without a word")[:200]


def _load_failure(file: Path, log: str) -> ModelLoadError:
    if missing := _MISSING_LIBRARY.search(log):
        return MissingLibraryError(
            f"The model's runtime lacks a system library ({missing[1]}). It needs libgomp1 on Debian and Ubuntu, "
            "libgomp on Fedora, the Visual C++ Redistributable on Windows, and for a GPU build the card's driver."
        )
    if not log.strip() or _OUT_OF_MEMORY.search(log):  # the system kills without a word
        return ModelLoadError(
            f"{file.name} did not load, most likely for lack of memory. Close other programs, "
            "lower model.context_size, or pick a smaller model from `sidelight models`."
        )
    return ModelLoadError(f"{file.name} did not load ({last_error(log)}). {files.how_to_mend(file)}")


def _check_memory(file: Path) -> None:
    """A lone model may push idle programs into swap; a second copy of it must fit in what is free."""
    needed, memory = file.stat().st_size * 1.2, usable_memory()
    if needed > memory.total or (needed > memory.available and _another_server_runs()):
        raise ModelLoadError(
            f"{file.name} needs {needed / GB:.1f} GB of memory and {memory.available / GB:.1f} GB is free. "
            "Close other programs, or pick a smaller model from `sidelight models`."
        )


def _another_server_runs() -> bool:
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if set(_SERVERS.values()).intersection(process.cmdline()):
                return True
    return False
