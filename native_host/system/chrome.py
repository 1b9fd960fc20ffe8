"""Starts a headless Chrome that has a throwaway profile, reaches no network by itself, and ends with the host."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from native_host.errors import RenderError
from native_host.system.children import APART, ends_with_host

LOOPBACK_NAME = "gateway.invalid"
"""The one name that this Chrome resolves, to 127.0.0.1. It is for a page's proxy."""

_FLAGS = [
    # With no name or address that resolves, and a proxy that does not exist, nothing gets past a page's own proxy.
    f"--host-resolver-rules=MAP {LOOPBACK_NAME} 127.0.0.1, MAP * ~NOTFOUND",
    "--proxy-server=socks5://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-features=AutofillServerCommunication,MediaRouter,WebRtcHideLocalIpsWithMdns,OptimizationHints,Translate",
    *"--headless --remote-debugging-pipe --no-startup-window --no-first-run --window-size=1280,1024 --mute-audio "
    "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync "
    "--disable-extensions --disable-default-apps --disable-breakpad --no-pings --deny-permission-prompts "
    "--password-store=basic --use-mock-keychain".split(),
]
_COMMANDS = "google-chrome google-chrome-stable chromium chromium-browser microsoft-edge brave-browser".split()
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
_WINDOWS_PROGRAMS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
_LONGEST_MESSAGE = 2**28


class Pipe:
    """DevTools messages, each ended by a zero byte. Threads do the waiting: on Windows, asyncio cannot."""

    def __init__(self, reading: int, writing: int) -> None:
        self._writer = os.fdopen(writing, "wb")
        self._incoming = asyncio.StreamReader(_LONGEST_MESSAGE)
        threading.Thread(target=self._read, args=(reading, asyncio.get_running_loop()), daemon=True).start()

    async def send(self, message: str) -> None:
        await asyncio.to_thread(self._write, message.encode() + b"\0")

    async def recv(self) -> bytes:
        return (await self._incoming.readuntil(b"\0"))[:-1]

    def close(self) -> None:
        with suppress(OSError):
            self._writer.close()

    def _write(self, data: bytes) -> None:
        with suppress(OSError, ValueError):  # `recv` reports that Chrome has gone
            self._writer.write(data)
            self._writer.flush()

    def _read(self, descriptor: int, loop: asyncio.AbstractEventLoop) -> None:
        with os.fdopen(descriptor, "rb", 0) as pipe, suppress(RuntimeError):  # the loop may close first
            while chunk := pipe.read(2**16):
                loop.call_soon_threadsafe(self._incoming.feed_data, chunk)
            loop.call_soon_threadsafe(self._incoming.feed_eof)


@contextmanager
def run_chrome(path: str) -> Iterator[Pipe]:
    program = _find(path)
    with ExitStack() as stack:
        profile = Path(tempfile.mkdtemp(prefix="sidelight-chrome-"))
        stack.callback(_remove, profile)
        (commands, writing), (reading, replies) = os.pipe(), os.pipe()
        pipe = Pipe(reading, writing)
        stack.callback(pipe.close)
        try:
            process = _start([program, *_FLAGS, f"--user-data-dir={profile}"], profile, commands, replies)
        finally:
            os.close(commands)
            os.close(replies)
        stack.callback(process.wait)
        stack.callback(_kill, process)
        stack.enter_context(_tie(process, profile))
        yield pipe


def _find(path: str) -> str:
    folders = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    installed = [
        *_COMMANDS,
        *(f"/Applications/{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS),
        *(str(Path(folder, program)) for folder in folders for program in _WINDOWS_PROGRAMS),
    ]
    if program := next(filter(None, map(shutil.which, [path] if path else installed)), None):
        return program
    raise RenderError(f"{path or 'Chrome'} was not found. Install Chrome, or give its program in `fetch.chrome_path`.")


def _remove(profile: Path) -> None:
    with suppress(OSError):  # a Chrome that is killed leaves this socket's folder behind
        socket = (profile / "SingletonSocket").readlink()
        for name in (socket.name, "SingletonCookie"):
            socket.with_name(name).unlink(missing_ok=True)
        socket.parent.rmdir()
    shutil.rmtree(profile, ignore_errors=True)


if sys.platform == "win32":
    import msvcrt

    def _start(command: list[str], profile: Path, commands: int, replies: int) -> subprocess.Popen[bytes]:
        handles = [msvcrt.get_osfhandle(commands), msvcrt.get_osfhandle(replies)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        command = [*command, f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"]
        inherited, null = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}), subprocess.DEVNULL
        return subprocess.Popen(command, stdin=null, stdout=null, stderr=null, startupinfo=inherited, **APART)

    def _kill(process: subprocess.Popen[bytes]) -> None:
        process.kill()

    def _tie(process: subprocess.Popen[bytes], profile: Path) -> AbstractContextManager[None]:
        return ends_with_host(process.pid)

else:

    def _start(command: list[str], profile: Path, commands: int, replies: int) -> subprocess.Popen[bytes]:
        # Chrome refuses to start as root with its sandbox. It takes the pipe as descriptors 3 and 4.
        command = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 <&2 >&2', "sh", *command]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        environment = os.environ | {"XDG_CONFIG_HOME": str(profile)}  # or crash reports go to the user's own Chrome
        null = subprocess.DEVNULL
        return subprocess.Popen(command, stdin=commands, stdout=replies, stderr=null, env=environment, **APART)

    def _kill(process: subprocess.Popen[bytes]) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)

    def _tie(process: subprocess.Popen[bytes], profile: Path) -> AbstractContextManager[None]:
        return ends_with_host(process.pid, then=[sys.executable, "-I", "-m", __name__, str(profile)])


if __name__ == "__main__":  # after a host that was killed
    _remove(Path(sys.argv[1]))
