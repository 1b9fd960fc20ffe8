"""Things about this machine that `setup` and `doctor` point out, though nothing is broken."""

from dataclasses import dataclass
from pathlib import Path

from native_host.llm.discovery import running_servers
from native_host.llm.runtime import usable_gpu
from native_host.settings import Settings
from native_host.system import hardware
from native_host.system.pip import pip_install_command

_GPU_WHEELS = "https://xorbitsai.github.io/xllamacpp/whl"
_SANDBOXED_PROFILES = (
    "snap/chromium",
    "snap/brave",
    "snap/vivaldi",
    ".var/app/com.google.Chrome",
    ".var/app/org.chromium.Chromium",
    ".var/app/com.microsoft.Edge",
    ".var/app/com.brave.Browser",
    ".var/app/com.vivaldi.Vivaldi",
)


@dataclass(frozen=True, slots=True)
class Advice:
    topic: str
    text: str


async def gather_advice(settings: Settings) -> list[Advice]:
    advice = []
    model = settings.model
    if (
        not model.url
        and model.gpu_layers
        and (card := hardware.graphics_card())
        and not await usable_gpu(model.runtime)
    ):
        command = _gpu_build_command(card, model.runtime)
        advice.append(Advice("gpu", f"The installed build cannot use your {card.name}. To fix that, run: {command}"))
    for server in await running_servers(settings.discovery.ports):
        if f":{server.port}/" not in model.url:
            how = f"To use it instead, run: sidelight config set model.url {server.url}"
            advice.append(Advice("other servers", f"{server.name} is running. {how}"))
    if sandboxed := [profile for profile in _SANDBOXED_PROFILES if (Path.home() / profile).is_dir()]:
        text = (
            f"A Snap or Flatpak browser (~/{sandboxed[0]}) cannot start Sidelight. Use one from a deb or rpm package."
        )
        advice.append(Advice("browser", text))
    return advice


def _gpu_build_command(card: hardware.GraphicsCard, runtime: str) -> str:
    if runtime == "embedded":
        index = f"{_GPU_WHEELS}/{'cu128' if card.nvidia else 'vulkan'}"
        return pip_install_command("--force-reinstall", "--no-deps", "xllamacpp", "--index-url", index)
    backend = f"-Ccmake.args=-DGGML_{'CUDA' if card.nvidia else 'VULKAN'}=on"
    return pip_install_command("--force-reinstall", "--no-deps", "--no-cache-dir", "llama-cpp-python", backend)
