"""A run, finished or live."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

import pandas

from .command import Json, objects
from .frames import frame_of


@dataclass(frozen=True, eq=False)
class Report:
    """`rows` has a row for each path and group, and `values` one for each user value and group."""

    rows: pandas.DataFrame
    values: pandas.DataFrame


@dataclass(frozen=True, eq=False)
class Period(Report):
    """An interval with its phase and step, or a tick."""

    interval: int | None
    phase: str | None
    step: int | None
    tick: int | None
    elapsed_ns: int
    missing_ranks: list[int]
    files: list[str]


def _frames(result: Json) -> tuple[pandas.DataFrame, pandas.DataFrame]:
    return (frame_of(result["rows"], ("path", "region", "calls", "inclusive_ns", "exclusive_ns")),
            frame_of(result["values"], ("name", "count", "sum", "min", "max", "last")))


def _listed(items: str | Iterable[object] | None) -> str | None:
    return items if items is None or isinstance(items, str) else ",".join(map(str, items))


def _range(steps: str | int | tuple[int, int] | None) -> str | None:
    if steps is None or isinstance(steps, str):
        return steps
    first, last = steps if isinstance(steps, Iterable) else (steps, steps)
    return f"{first}:{last}"


def _seconds(seconds: float | None) -> str | None:
    return None if seconds is None else f"{seconds:f}s"


class Run:
    """Whatever the commands take as RUN. Each call reads it afresh, and raises Error if it is bad.

    The arguments of the methods are the options of the commands that they are named after.
    """

    def __init__(self, path: str | os.PathLike[str], *, skip_damaged: bool = False,
                 command: str | os.PathLike[str] = "stepprof") -> None:
        self.path = os.path.abspath(path)
        self._skip_damaged = skip_damaged
        self._command = os.fspath(command)

    def __repr__(self) -> str:
        return f"Run({self.path!r})"

    def info(self) -> Json:
        (result,) = objects(self._line("info"))
        return result

    def report(self, by: str | Iterable[str] | None = None, *, flat: bool = False,
               callers: bool = False, compensate: bool = False, phase: str | None = None,
               steps: str | int | tuple[int, int] | None = None,
               ranks: str | Iterable[int] | None = None,
               metrics: Mapping[str, str] | None = None) -> Report:
        """`steps` is one step, or the first and the last; `metrics` maps names to formulas."""
        line = self._line(
            "report", by=_listed(by), flat=flat, callers=callers, compensate=compensate,
            phase=phase, steps=_range(steps), ranks=_listed(ranks))
        formulas = [f"--metric={name}={formula}" for name, formula in (metrics or {}).items()]
        (result,) = objects(line + formulas)
        return Report(*_frames(result))

    def watch(self, by: Literal["interval", "tick"] | None = None, *, timeout: float | None = None,
              start_timeout: float | None = None) -> Generator[Period, None, None]:
        """Each period as it is published, until the run ends. The timeouts are in seconds."""
        line = self._line("watch", by=by, timeout=_seconds(timeout),
                          start_timeout=_seconds(start_timeout))
        with closing(objects(line)) as results:
            for result in results:
                yield Period(*_frames(result), result.get("interval"), result.get("phase"),
                             result.get("step"), result.get("tick"), result["elapsed_ns"],
                             result["missing_ranks"], result["files"])

    def _line(self, name: str, **options: str | bool | None) -> list[str]:
        line = [self._command, name, self.path, "--format=json"]
        options["skip_damaged"] = self._skip_damaged
        for option, value in options.items():
            flag = "--" + option.replace("_", "-")
            if isinstance(value, str):
                line += [flag, value]
            elif value:
                line.append(flag)
        return line
