"""What this machine has, whether or not the installed llama.cpp build can use it."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

GB = 10**9
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
_WINDOWS_ADAPTERS = "(Get-CimInstance Win32_VideoController).Name"


@dataclass(frozen=True, slots=True)
class GraphicsCard:
    name: str
    nvidia: bool


@dataclass(frozen=True, slots=True)
class Memory:
    total: int
    available: int


def usable_memory() -> Memory:
    """Within a container's limit, which the machine's own figures ignore."""
    machine = psutil.virtual_memory()
    total = machine.total
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # "max" is no limit
            total = min(total, int(limit.read_text()))
    return Memory(total, min(machine.available, total))


def physical_cores() -> int:
    if sys.platform == "darwin" and (fast := _performance_cores()):
        return fast
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    if sys.platform == "linux":
        cores = min(cores, len(os.sched_getaffinity(0)))
    return cores


def graphics_card() -> GraphicsCard | None:
    """A discrete card, if there is one. Integrated graphics are no faster than the CPU beside them."""
    if names := _output_lines("nvidia-smi", "--query-gpu=name", "--format=csv,noheader"):
        return GraphicsCard(names[0], nvidia=True)
    if sys.platform == "win32":
        for name in _output_lines("powershell", "-NoProfile", "-Command", _WINDOWS_ADAPTERS):
            if any(family in name for family in ("Radeon RX", "Radeon PRO", "Arc(TM) A", "Arc(TM) B")):
                return GraphicsCard(name, nvidia=False)
    for memory in Path("/sys/class/drm").glob("card*/device/mem_info_vram_total"):
        if int(memory.read_text()) >= 4 * GB:
            return GraphicsCard("AMD Radeon", nvidia=False)
    return None


@cache
def _performance_cores() -> int:
    """On Apple silicon, a thread on an efficiency core holds up all the others."""
    return sum(map(int, _output_lines("sysctl", "-n", "hw.perflevel0.physicalcpu")))


def _output_lines(program: str, *arguments: str) -> list[str]:
    if not (found := shutil.which(program)):
        return []
    try:
        return subprocess.run(
            [found, *arguments], capture_output=True, errors="replace", timeout=10, check=True
        ).stdout.splitlines()
    except (OSError, subprocess.SubprocessError):
        return []
