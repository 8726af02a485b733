"""Launches the benchmark's programs, and prints their figures against the targets."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SHAPES = {"hot": "one region", "deep": "depth 10", "wide": "1,000 siblings", "threads": "2 threads"}
# An MPI process with no launcher, no daemon and no network.
LONE_RANK = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self",
             "UCX_TLS": "self,sm"}


@dataclass
class Launch:
    """One recorded program, and what it and its collector used."""

    figures: dict[str, list[float]]
    run: Path
    cpu_s: float
    collector_cpu_s: float
    collector_peak_bytes: int


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.build = build
        self.scratch = scratch

    def launch(self, program: str, *arguments: object, **variables: str) -> Launch:
        """The program prints lines that end in a number, and the rest of a line is its name."""
        run = Path(tempfile.mkdtemp(dir=self.scratch))
        process = subprocess.Popen(
            [self.build / program, *map(str, arguments)],
            env={**os.environ, "STEPPROF_OUTPUT": str(run), **variables},
            cwd=self.scratch, stdout=subprocess.PIPE, text=True)
        assert process.stdout is not None
        figures: dict[str, list[float]] = defaultdict(list)
        for line in process.stdout:
            name, _, number = line.rpartition(" ")
            if re.fullmatch(r"-?[0-9.]+(e[-+][0-9]+)?\n", number):
                figures[name].append(float(number))
        _, process.returncode, own = os.wait4(process.pid, 0)
        if process.returncode != 0:
            sys.exit(f"{program} failed")
        _, _, collector = os.wait4(-1, 0)
        return Launch(figures, run, own.ru_utime + own.ru_stime,
                      collector.ru_utime + collector.ru_stime, 1024 * collector.ru_maxrss)

    def stepprof(self, *arguments: object) -> Any:
        command = [str(self.build / "bin/stepprof"), *map(str, arguments), "--format", "json"]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    def calls(self, launch: Launch) -> int:
        return sum(row["calls"] for row in self.stepprof("report", launch.run)["rows"])

    def check_calls(self, launch: Launch, expected: float) -> None:
        if (recorded := self.calls(launch)) != expected:
            sys.exit(f"{recorded} calls were recorded, and {expected:.0f} were made")


def show(what: str, figure: str, within: bool | None = None, target: str = "") -> None:
    verdict = "" if within is None else f"{'ok' if within else 'MISSED'} (at most {target})"
    print(f"{what:44} {figure:50} {verdict}".rstrip(), flush=True)


def show_pairs(label: str, launches: list[Launch], shape: str, target: float) -> None:
    def rounds(timer: str) -> list[float]:
        return [time for launch in launches for time in launch.figures[f"{shape} {timer}"]]

    floor = rounds("floor")
    timers = {name.split()[1] for name in launches[0].figures} - {"floor", "stepprof"}
    for timer in ["stepprof", *sorted(timers)]:
        ratio = statistics.median(time / base for time, base in zip(rounds(timer), floor))
        figure = (f"{ratio:.2f} x  ({statistics.median(rounds(timer)):.1f} ns, "
                  f"floor {statistics.median(floor):.1f} ns)")
        if timer == "stepprof":
            show(f"{label}, {SHAPES[shape]}", figure, ratio <= target, f"{target} x")
        else:
            show(f"    {timer}", figure)
