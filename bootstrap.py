"""What `install.py` and `run_tests.py` share: a private environment, made with nothing but Python."""

import subprocess
import sys
from pathlib import Path

from native_host import paths

CHECKOUT = Path(__file__).resolve().parent


def run(*command: object) -> None:
    """Runs a program that explains its own failures, and stops here if it fails."""
    if status := subprocess.call([str(word) for word in command]):
        sys.exit(status)


def prepare_environment(folder: Path, *requirements: str) -> Path:
    """Returns the environment's Python, with the requirements installed."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs on whatever Python the user has)
        sys.exit("Sidelight needs Python 3.11 or later. The README has a `uv` line that brings its own.")
    python = paths.program_in(folder, "python")
    if not _works(python, "-m", "pip", "--version") and not _works(sys.executable, "-m", "venv", "--clear", folder):
        sys.exit(
            f"Cannot make an environment in {folder}. On Debian or Ubuntu, run `sudo apt install python3-venv`; "
            "or use the README's `uv` line."
        )
    print(f"Installing into {folder}", flush=True)
    run(
        python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary", *requirements
    )
    return python


def _works(*command: object) -> bool:
    try:
        return subprocess.run([str(word) for word in command], capture_output=True).returncode == 0
    except OSError:
        return False
