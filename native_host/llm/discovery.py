"""Notices model servers that already run on this machine. It only ever reports them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from native_host.errors import SidelightError
from native_host.llm.messages import Endpoint
from native_host.llm.served_models import list_models

USUAL_PORTS = {
    11434: "Ollama",
    1234: "LM Studio",
    9931: "llama-server",
    8080: "llama-server",
    5000: "text-generation-webui",
}


@dataclass(frozen=True, slots=True)
class RunningServer:
    name: str
    port: int
    url: str


async def running_servers(ports: Sequence[int]) -> list[RunningServer]:
    return [server for server in await asyncio.gather(*map(_server_on, ports)) if server]


async def _server_on(port: int) -> RunningServer | None:
    url = f"http://127.0.0.1:{port}/v1"
    try:
        await list_models(Endpoint(url), seconds=1)
    except SidelightError:
        return None
    return RunningServer(USUAL_PORTS.get(port, "An OpenAI-compatible server"), port, url)
