"""How fast a model reads on this machine, and the sizes that follow from that."""

import json
import time
from contextlib import suppress
from pathlib import Path

from native_host import paths
from native_host.llm.runtime import Launch, Server, library_file
from native_host.settings import ModelSettings

# A request can be stopped only between batches.
_SECONDS_PER_BATCH = 0.5
_SMALLEST_BATCH, _LARGEST_BATCH = 8, 2048
MEASURING_BATCH = 64
_SECONDS_TO_READ_PACK = 2
_CHARS_PER_TOKEN = 4
_SMALLEST_PACK, _LARGEST_PACK = 2000, 24_000


def recorded(launch: Launch) -> float | None:
    """Tokens a second, if this model was measured in this runtime with these settings."""
    return _records().get(_key(launch))


async def measure(server: Server) -> float:
    from native_host.llm.client import stream_chat

    async def seconds_to_read(prompt: str) -> float:
        start = time.perf_counter()
        async for _ in stream_chat(server.endpoint, ModelSettings(max_tokens=1), [{"role": "user", "content": prompt}]):
            pass
        return time.perf_counter() - start

    await seconds_to_read("Hello")  # pages the weights in
    words = MEASURING_BATCH * 2
    speed = words / await seconds_to_read("the " * words)
    paths.write_private(_file(), json.dumps(_records() | {_key(server.launch): speed}))
    return speed


def batch_size(speed: float) -> int:
    fitting = max(int(speed * _SECONDS_PER_BATCH) // _SMALLEST_BATCH, 1) * _SMALLEST_BATCH
    return min(fitting, _LARGEST_BATCH)


def pack_chars(speed: float) -> int:
    return min(max(int(speed * _SECONDS_TO_READ_PACK * _CHARS_PER_TOKEN), _SMALLEST_PACK), _LARGEST_PACK)


def _key(launch: Launch) -> str:
    # The library's date changes when a GPU build replaces it.
    build = library_file(launch.runtime).stat().st_mtime_ns
    return f"{launch.file}|{Path(launch.file).stat().st_size}|{launch.threads}|{launch.gpu_layers}|{build}"


def _file() -> Path:
    return paths.home() / "reading-speeds.json"


def _records() -> dict[str, float]:
    with suppress(FileNotFoundError, ValueError):
        return dict(json.loads(_file().read_bytes()))
    return {}
