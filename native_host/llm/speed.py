"""How fast a model reads on this machine, and the sizes that follow from that."""

import json
import time
from contextlib import suppress
from pathlib import Path
from statistics import harmonic_mean

from native_host import paths
from native_host.errors import SidelightError
from native_host.llm.runtime import Launch, Server, library_file
from native_host.settings import ModelSettings

# A request can be stopped only between batches.
_SECONDS_PER_BATCH = 0.5
_SMALLEST_BATCH, _LARGEST_BATCH = 8, 2048
MEASURING_BATCH = 64
_CHARS_PER_TOKEN = 4
_ASSUMED_TOKENS_PER_SECOND = 250
_FEWEST_CHARS_TO_TIME = 300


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
    _record(_key(server.launch), speed)
    return speed


def note_reading(model: ModelSettings, chars: int, seconds: float) -> None:
    """Learns another server's speed from its answers. One that had the prompt cached can at most double the figure."""
    if chars >= _FEWEST_CHARS_TO_TIME:
        speeds = (chars_per_second(model), chars / max(seconds, 0.001))
        _record(_server_key(model), harmonic_mean(speeds) / _CHARS_PER_TOKEN)


def chars_per_second(model: ModelSettings) -> float:
    speed = None
    with suppress(SidelightError):  # a pack can be made with no model at all
        speed = _records().get(_server_key(model) if model.url else _key(Launch.of(model)))
    return (speed or _ASSUMED_TOKENS_PER_SECOND) * _CHARS_PER_TOKEN


def batch_size(speed: float) -> int:
    fitting = max(int(speed * _SECONDS_PER_BATCH) // _SMALLEST_BATCH, 1) * _SMALLEST_BATCH
    return min(fitting, _LARGEST_BATCH)


def _record(key: str, speed: float) -> None:
    with suppress(OSError):  # the figure is not worth an answer
        paths.write_private(_file(), json.dumps(_records() | {key: speed}))


def _server_key(model: ModelSettings) -> str:
    return f"{model.url}|{model.remote_name}"


def _key(launch: Launch) -> str:
    # The library's date changes when a GPU build replaces it.
    build = library_file(launch.runtime).stat().st_mtime_ns
    return f"{launch.file}|{Path(launch.file).stat().st_size}|{launch.threads}|{launch.gpu_layers}|{build}"


def _file() -> Path:
    return paths.home() / "reading-speeds.json"


def _records() -> dict[str, float]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_file().read_bytes()))
    return {}
