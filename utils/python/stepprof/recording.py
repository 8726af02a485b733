"""Values, metadata, dumps and actuators, as in stepprof.h. Any thread may call them."""

from __future__ import annotations

import enum
import operator
from typing import SupportsFloat, SupportsIndex

from .library import c_text, library


class Status(enum.IntEnum):
    """The codes of stepprof.h. They are not raised, so that a full disk ends no simulation."""

    OK = 0
    UNAVAILABLE = 1
    TIMEOUT = 2
    WRITE = 3
    BUSY = 4


def value(name: str, number: SupportsFloat) -> None:
    """Keeps the count, sum, minimum, maximum and last of a number, per interval."""
    if not hasattr(number, "__float__"):
        raise TypeError(f"the value {name!r} has to be a number, not {type(number).__name__}")
    library().value(c_text(name), float(number))


def metadata(key: str, text: object) -> None:
    """Describes the run with `str(text)`. A later value for the same key replaces this one."""
    library().metadata(c_text(key), c_text(str(text)))


def dump(phase: str, step: SupportsIndex) -> Status:
    """Ends the current interval of all threads and labels it. Does not wait for the file."""
    number = operator.index(step)
    if not -2**63 <= number < 2**63:
        raise OverflowError(f"the step {number} does not fit in 64 bits")
    return Status(library().dump(c_text(phase), number))


def flush() -> Status:
    """Waits until the dumps so far are published."""
    return Status(library().flush())


def actuator(name: str, initial: float, least: float, greatest: float) -> float:
    """The value of a parameter that may be set from outside. It changes only within dump()."""
    return float(library().actuator(c_text(name), float(initial), float(least), float(greatest)))


def stop_requested() -> bool:
    """Whether `stepprof ctl stop` has asked the program to finish."""
    return bool(library().stop_requested())
