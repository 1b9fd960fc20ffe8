"""Commands that a user can paste to change Sidelight's own environment."""

import importlib.util
import shlex
import sys


def pip_install_command(*arguments: str) -> str:
    if importlib.util.find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", *arguments]
    else:  # an environment made by uv has no pip
        words = ["uv", "pip", "install", "--python", sys.executable, *arguments]
    if sys.platform == "win32":
        return "& " + " ".join("'" + word.replace("'", "''") + "'" for word in words)
    return shlex.join(words)
