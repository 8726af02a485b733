"""Finds libstepprof, at the first call that records."""

from __future__ import annotations

import ctypes
import functools
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from .command import Error

_SONAME = "libstepprof.so.1"
_VARIABLE = "STEPPROF_LIBRARY"


class Library:
    """The functions of stepprof.h. Only those that may wait let go of the interpreter's lock."""

    def __init__(self, path: str) -> None:
        quick, waiting = ctypes.PyDLL(path), ctypes.CDLL(path)
        self.begin, self.end = quick.stepprof_begin, quick.stepprof_end
        self.value, self.metadata = quick.stepprof_value, quick.stepprof_metadata
        self.dump, self.flush = waiting.stepprof_dump, waiting.stepprof_flush
        self.value.argtypes = [ctypes.c_char_p, ctypes.c_double]
        self.dump.argtypes = [ctypes.c_char_p, ctypes.c_int64]
        self.actuator, self.stop_requested = quick.stepprof_actuator, quick.stepprof_stop_requested
        self.actuator.argtypes = [ctypes.c_char_p, *3 * [ctypes.c_double]]
        self.actuator.restype = ctypes.c_double
        for function in (self.begin, self.end, self.value, self.metadata):
            function.restype = None


def _installed_under(prefix: Path) -> list[str]:
    return [str(file) for folder in ("lib", "lib64", "lib/*-linux-*")
            for file in prefix.glob(f"{folder}/{_SONAME}")]


def _is_loaded() -> bool:
    try:
        ctypes.CDLL(_SONAME, mode=os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def _candidates() -> Iterator[str]:
    # A second copy in the process would keep call trees of its own.
    if _is_loaded():
        yield _SONAME
    if chosen := os.environ.get(_VARIABLE):
        yield chosen
        return
    package = Path(__file__).resolve().parent
    if package.match("stepprof/python/stepprof"):
        yield from _installed_under(package.parents[3])
    if command := shutil.which("stepprof"):
        yield from _installed_under(Path(command).resolve().parent.parent)
    yield _SONAME


@functools.cache
def library() -> Library:
    failures = []
    for path in _candidates():
        try:
            return Library(path)
        except (OSError, AttributeError) as error:
            failures.append(str(error))
    way_out = (f"correct {_VARIABLE}" if os.environ.get(_VARIABLE) else
               f"put the stepprof command on the PATH, or set {_VARIABLE} to the library's file")
    raise Error(f"cannot load stepprof's library ({'; '.join(failures)}); {way_out}")


def c_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"a name has to be a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{text!r} has a null character in it")
    return text.encode(errors="backslashreplace")
