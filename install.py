"""Installs or upgrades Sidelight, sets it up, and summarises a sample. Arguments go to `sidelight setup`."""

import contextlib
import os
import shutil
import sys
from pathlib import Path

from bootstrap import CHECKOUT, prepare_environment, run
from native_host import paths


def link_command(command: Path) -> None:
    if sys.platform != "win32" and "SIDELIGHT_HOME" not in os.environ:
        with contextlib.suppress(OSError):  # whatever has the name already stays
            paths.command_link().parent.mkdir(parents=True, exist_ok=True)
            paths.command_link().symlink_to(command)


def main() -> None:
    paths.home().mkdir(parents=True, exist_ok=True, mode=0o700)
    prepare_environment(paths.environment_dir(), str(CHECKOUT))
    command = paths.program_in(paths.environment_dir(), "sidelight")
    link_command(command)
    run(command, "setup", *sys.argv[1:])
    print("\nMeanwhile, here is a summary of the sample document:\n", flush=True)
    run(command, "summarize", paths.SAMPLE)
    if Path(shutil.which("sidelight") or "").resolve() != command.resolve():
        print(f"\nThe `sidelight` command is not on your PATH. Its full name is {command}")


if __name__ == "__main__":
    main()
