"""The Windows and macOS branches, against fakes of those systems. test_registration.py has the registry and folders."""

import asyncio
import ctypes
import importlib.util
import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import manifest_installer
from native_host import paths
from native_host.cli import arguments
from native_host.llm import priority
from native_host.system import hardware, pip
from tests.support.programs import is_gone

JOB, PROCESS, NO_WINDOW = 2**40 + 1, 2**40 + 2, 0x08000000


@pytest.fixture
def pretend(monkeypatch):
    """Only the given module is deceived, since the standard library would believe it too."""
    return lambda module, platform: monkeypatch.setattr(
        module, "sys", SimpleNamespace(platform=platform, executable=sys.executable)
    )


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes a shell script, in the only folder on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def make(name, script):
        file = tmp_path / "bin" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"#!/bin/sh\n{script}\n")
        file.chmod(0o700)
        return file

    return make


class Kernel:
    """kernel32, as far as Job Objects go."""

    def __init__(self):
        self.pids, self.assigned, self.closed, self.limits = [], [], [], b""
        self.CreateJobObjectW = lambda *_: JOB
        self.OpenProcess = lambda access, inherit, pid: self.pids.append(pid) or PROCESS

    def SetInformationJobObject(self, job, kind, limits, size):
        self.limits = (kind, ctypes.string_at(limits, size))
        return True

    def AssignProcessToJobObject(self, job, process):
        self.assigned.append((job.value, process.value))
        return True

    def CloseHandle(self, handle):
        self.closed.append(handle.value)


@pytest.fixture
def windows(monkeypatch):
    """Fresh copies of the modules that choose their system as they load."""
    loaded = SimpleNamespace(kernel=Kernel())
    monkeypatch.setattr(ctypes, "WinDLL", lambda *_, **__: loaded.kernel, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", NO_WINDOW, raising=False)
    monkeypatch.setattr(subprocess, "STARTUPINFO", SimpleNamespace, raising=False)
    with monkeypatch.context() as loading:
        loading.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=lambda descriptor: descriptor))
        loading.setattr(sys, "platform", "win32")
        for name in ("windows_job", "children", "chrome"):
            spec = importlib.util.spec_from_file_location(name, Path(hardware.__file__).with_name(f"{name}.py"))
            setattr(loaded, name, module := importlib.util.module_from_spec(spec))
            loading.setitem(sys.modules, f"native_host.system.{name}", module)
            spec.loader.exec_module(module)
    return loaded


def test_a_windows_child_has_no_console_and_is_in_a_job_that_kills_it(windows, monkeypatch):
    start, flags, kernel = asyncio.create_subprocess_exec, [], windows.kernel

    def without_flags(*command, creationflags, **options):
        flags.append(creationflags)
        return start(*command, **options)

    async def use():
        request = {"file": {"password": None, "is_picture": False}, "task": "describe", "arguments": {}}
        async with windows.children.run_child("native_host.reading.pdf_worker", request, b"no PDF") as child:
            assert (await child.receive())["code"] == "bad_pdf"
            assert (kernel.assigned, kernel.closed) == ([(JOB, PROCESS)], [])
            return psutil.Process(*kernel.pids)

    monkeypatch.setattr(asyncio, "create_subprocess_exec", without_flags)
    assert is_gone(asyncio.run(use()))
    assert (flags, kernel.closed) == ([NO_WINDOW], [PROCESS, JOB])
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE alone
    assert kernel.limits == (9, bytes(16) + (0x2000).to_bytes(4, "little") + bytes(124))


def test_windows_chrome_is_found_and_inherits_only_its_two_pipes(windows, program, tmp_path, monkeypatch):
    chrome = program("Program Files/Google/Chrome/Application/chrome.exe", "exec /bin/cat")
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "bin/Program Files"))
    monkeypatch.setattr(windows.chrome, "_MAC_APPS", ())
    monkeypatch.setattr(os, "set_handle_inheritable", os.set_inheritable, raising=False)
    start = subprocess.Popen

    def echoing(command, *, startupinfo, creationflags, **_):
        commands, replies = startupinfo.lpAttributeList["handle_list"]
        assert (command[0], creationflags) == (str(chrome), NO_WINDOW)
        assert f"--remote-debugging-io-pipes={commands},{replies}" in command
        assert os.get_inheritable(commands) and os.get_inheritable(replies)
        return start(command, stdin=commands, stdout=replies)

    async def use():
        with windows.chrome.run_chrome("") as pipe:
            await pipe.send("Grüße\r\n\x1a")
            return await pipe.recv()

    monkeypatch.setattr(windows.chrome.subprocess, "Popen", echoing)
    assert asyncio.run(use()).decode() == "Grüße\r\n\x1a"
    assert windows.kernel.assigned == [(JOB, PROCESS)]


def test_nothing_else_can_touch_the_browsers_pipe():
    script = (
        "import os, sys; from native_host.system.stdio import claim_stdin; source = claim_stdin(); "
        "print(os.read(0, 9), os.get_inheritable(source.fileno()), source.read())"
    )
    done = subprocess.run([sys.executable, "-c", script], input=b"\r\n\x1a", capture_output=True)
    assert done.stdout.strip() == rb"b'' False b'\r\n\x1a'"


def test_output_is_utf8_under_a_legacy_code_page(tmp_path):
    (file := tmp_path / "Привет é.txt").write_text("Привет, “мир”.", "utf-8")
    command = [sys.executable, "-m", "native_host.cli", "read", file]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert done.stdout.decode().strip() == "Привет, “мир”."


def test_windows_expands_the_sources_and_leaves_questions_and_passwords(pretend, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", "/users/me")
    for name in ("b [1].pdf", "a.pdf"):
        Path(name).touch()
    assert arguments.expanded(["read", "*.pdf"]) == ["read", "*.pdf"]
    pretend(arguments, "win32")
    assert arguments.expanded(["read", "*.pdf", "b [1].*", "*.png"])[1:] == ["a.pdf", "b [1].pdf", "b [1].pdf", "*.png"]
    assert arguments.expanded(["ask", "~/a.pdf", "*"]) == ["ask", "/users/me/a.pdf", "*"]
    for untouched in ([], ["search", "Is $$x$$ in $HOME or %HOME%?"], ["read", "--password", "*"]):
        assert arguments.expanded(untouched) == untouched


@pytest.mark.parametrize(("refusals", "expected"), [(3, "new"), (1000, "old")])
def test_windows_waits_a_while_for_a_file_that_is_open(pretend, tmp_path, monkeypatch, refusals, expected):
    (file := tmp_path / "settings.toml").write_text("old")
    replace, attempts = Path.replace, []

    def refusing(draft, target):
        attempts.append(target)
        if len(attempts) <= refusals:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    pretend(paths, "win32")
    monkeypatch.setattr(paths, "time", SimpleNamespace(sleep=lambda _: None))
    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises(PermissionError) if expected == "old" else nullcontext():
        paths.write_private(file, "new")
    assert file.read_text() == expected


@pytest.mark.parametrize(
    ("platform", "python"),
    [
        ("win32", "Local/Sidelight/environment/Scripts/python.exe"),
        ("darwin", "Library/Application Support/Sidelight/environment/bin/python"),
    ],
)
def test_the_default_folder(pretend, tmp_path, monkeypatch, platform, python):
    monkeypatch.delenv("SIDELIGHT_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    pretend(paths, platform)
    assert paths.program_in(paths.environment_dir(), "python") == tmp_path / python


def test_the_macos_launcher_runs_with_only_the_desktops_path(pretend, program, tmp_path):
    python = program("Application Support/Zoë's $HOME/python", 'printf "%s\\n" "$SIDELIGHT_HOME" "$PATH" "$@"')
    pretend(manifest_installer, "darwin")
    manifest_installer.install(tmp_path / "profile", str(python))
    output = subprocess.check_output([manifest_installer.launcher_path(), "origin"], env={"PATH": "/usr/bin:/bin"})
    home, path, *words = output.decode().splitlines()
    assert (home, words) == (str(paths.home()), ["-I", "-m", "native_host.messaging", "origin"])
    assert path.startswith("/usr/bin:/bin:/opt/homebrew/bin")


@pytest.mark.parametrize(("sysctl", "cores"), [('[ "$2" = hw.perflevel0.physicalcpu ] && echo 4', 4), ("exit 1", 10)])
def test_a_mac_counts_its_performance_cores(pretend, program, monkeypatch, request, sysctl, cores):
    program("sysctl", sysctl)
    pretend(hardware, "darwin")
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 10)
    hardware._performance_cores.cache_clear()
    request.addfinalizer(hardware._performance_cores.cache_clear)
    assert hardware.physical_cores() == cores


def test_windows_names_a_graphics_card_whatever_the_consoles_code_page(pretend, program):
    program("powershell", r"printf 'Carte vid\202o de base\r\nAMD Radeon RX 7600\r\n'")
    pretend(hardware, "win32")
    assert hardware.graphics_card() == hardware.GraphicsCard("AMD Radeon RX 7600", nvidia=False)


def test_windows_lowers_priority_by_class(pretend, monkeypatch):
    chosen = []
    pretend(priority, "win32")
    fake = SimpleNamespace(BELOW_NORMAL_PRIORITY_CLASS=0x4000, Process=lambda: SimpleNamespace(nice=chosen.append))
    monkeypatch.setattr(priority, "psutil", fake)
    priority.lower_priority()
    assert chosen == [0x4000]


def test_a_command_to_paste_is_quoted_for_powershell(pretend):
    pretend(pip, "win32")
    pip.sys.executable = r"C:\Users\O'Brien $\python.exe"
    command = pip.pip_install_command("a[b]")
    assert command.startswith("& '") and command.endswith(" 'a[b]'")
    assert r"'C:\Users\O''Brien $\python.exe'" in command
