"""Lets a model that reads pages in the background give way to the one that answers."""

import sys

import psutil

_NICENESS = 5


def lower_priority() -> None:
    """Call it before any thread starts: on Linux each thread has its own priority."""
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(process.nice(), _NICENESS))
