"""Runs Sidelight where it cannot write, without a mount and whoever runs the tests.

As a program: `disks.py BYTES ARGUMENT...` runs Python with those arguments, where no file can grow past BYTES.
"""

import ctypes
import os
import resource
import stat
import subprocess
import sys
from contextlib import contextmanager

_NO_NEW_PRIVILEGES, _CAPABILITIES_VERSION = 38, 0x20080522


def python(room=resource.RLIM_INFINITY):
    """A command in Python's place, which permissions bind. Files cannot grow past `room`."""
    return [sys.executable, "-I", __file__, str(room), "-I"]


@contextmanager
def unwritable(fault, *folders):
    """Gives the command to run in Python's place, for a disk that is `full` or folders that are `read-only`."""
    places = [each for folder in folders for each in (folder, *folder.rglob("*")) if not each.is_symlink()]
    modes = {each: stat.S_IMODE(each.stat().st_mode) for each in places if fault == "read-only"}
    for each, mode in modes.items():
        each.chmod(mode & 0o555)
    try:
        yield python(0) if fault == "full" else python()
    finally:
        for each, mode in modes.items():
            each.chmod(mode)


def sidelight_in(command, *arguments, status=0, stdout=subprocess.PIPE):
    command = [*command, "-m", "native_host.cli", *map(str, arguments)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8")
    assert done.returncode == status and "Traceback" not in done.stderr, f"{done.stdout}{done.stderr}"
    return done


def contents(folder):
    """Without locks and databases that were never begun, which are empty."""
    return {file: data for file in folder.rglob("*") if file.is_file() and (data := file.read_bytes())}


def _give_up_roots_powers():
    """Any process may do so. It still owns its files, and their modes now bind it."""
    libc = ctypes.CDLL(None)
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()
    assert libc.prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0) == libc.capset(header, none) == 0


if __name__ == "__main__":
    if os.geteuid() == 0:
        _give_up_roots_powers()
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]), resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
    os.execv(sys.executable, [sys.executable, *sys.argv[2:]])
