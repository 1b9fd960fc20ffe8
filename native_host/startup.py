"""Holds the garbage collector back while a process imports: there is none, and looking takes a sixth of the time."""

import gc


def begin() -> None:
    gc.disable()


def end() -> None:
    gc.freeze()
    gc.enable()
