"""Analysing and packing large synthetic runs. docs/scale.md gives the method."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, show

ONE_CORE = ["taskset", "-c", min(os.sched_getaffinity(0))]


@dataclass
class Cost:
    seconds: float
    cpu_s: float
    peak_mb: float


def peaks_under(pid: int, peaks: dict[int, int]) -> None:
    """Notes the most memory that a process and each of its children has had so far, in kB."""
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                peaks[pid] = int(line.split()[1])
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            peaks_under(int(child), peaks)


def cost_of(*command: object, with_memory: bool = False) -> Cost:
    """The memory is the sum of the peaks of the leader and of as many workers as there are cores,
    so what they share counts several times. Watching it takes time."""
    began = time.perf_counter()
    process = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL)
    peaks: dict[int, int] = {}
    while True:
        pid, status, used = os.wait4(process.pid, os.WNOHANG if with_memory else 0)
        if pid != 0:
            break
        peaks_under(process.pid, peaks)
        time.sleep(0.005)
    process.returncode = status
    if status != 0:
        sys.exit(f"{' '.join(map(str, command[:3]))} failed")
    leader = max(peaks.pop(process.pid, 0), used.ru_maxrss)
    workers = sorted(peaks.values())[-len(os.sched_getaffinity(0)):]
    return Cost(time.perf_counter() - began, used.ru_utime + used.ru_stime,
                (leader + sum(workers)) * 1024 / 1e6)


def in_turns(rounds: int, *commands: list[object]) -> list[list[Cost]]:
    costs = [[cost_of(*command) for command in commands] for _ in range(rounds)]
    return [list(each) for each in zip(*costs)]


def seconds(costs: list[Cost]) -> float:
    return statistics.median(cost.seconds for cost in costs)


def ratio(costs: list[Cost], bases: list[Cost]) -> float:
    return statistics.median(cost.seconds / base.seconds for cost, base in zip(costs, bases))


def synthetic(bench: Bench, ranks: int, steps: int, paths: int) -> Path:
    """Fails unless `report` gives back exactly the calls and the time that were written."""
    run = bench.scratch / f"noisy-{ranks}-{steps}-{paths}"
    line = [bench.build / "tests/bench/bench-noisy-run", run, ranks, steps, paths]
    written = subprocess.run([*map(str, line)], check=True, stdout=subprocess.PIPE).stdout
    rows = bench.stepprof("report", run)["rows"]
    read = [sum(row[field] for row in rows) for field in ["calls", "exclusive_ns"]]
    if read != [json.loads(number) for number in written.split()]:
        sys.exit(f"{run.name}: {read} was read, and {written.decode()} written")
    return run


def show_size(run: Path, rows: int) -> None:
    size = sum(file.stat().st_size for file in run.iterdir()) / rows
    show("    bytes per path, thread and interval", f"{size:.1f} B  ({size * rows / 1e6:.0f} MB)",
         size <= 10, "10 B")


def reading(bench: Bench) -> None:
    ranks, paths = 4096, 1000
    run = synthetic(bench, ranks, 1, paths)
    report: list[object] = [bench.build / "bin/stepprof", "report", run]
    bare, whole, alone, flat = in_turns(
        9, [*ONE_CORE, bench.build / "tests/bench/bench-bare-read", *run.glob("*.h5")],
        report, [*ONE_CORE, *report], [*report, "--flat"])
    print(f"{ranks} ranks x {paths} paths, which bare libhdf5 reads in {seconds(bare):.2f} s")
    for what, costs in [("report", whole), ("report on one core", alone), ("report --flat", flat)]:
        show(f"    {what}", f"{ratio(costs, bare):.2f} x  ({seconds(costs):.2f} s)",
             ratio(costs, bare) <= 1.3, "1.3 x")
    show_size(run, ranks * paths)


def growth(bench: Bench, large: tuple[int, int, int], small: tuple[int, int, int],
           *selection: str) -> Path:
    """`diff` is given the same run twice, and reads it twice."""
    print("{} ranks x {} steps x {} paths".format(*large), "against {} x {} x {}".format(*small))
    stepprof = bench.build / "bin/stepprof"
    runs = [synthetic(bench, *shape) for shape in [large, small]]
    for name, operands in [("report", 1), ("diff", 2)]:
        lines: list[list[object]] = [[stepprof, name, *[run] * operands] for run in runs]
        slow, quick = in_turns(3, *lines)
        show(f"    {name}", f"{ratio(slow, quick):.1f} x  ({seconds(quick):.2f} to "
             f"{seconds(slow):.2f} s, {slow[0].cpu_s:.1f} s of CPU)", ratio(slow, quick) <= 12,
             "12 x")
        peak = cost_of(*lines[0], with_memory=True).peak_mb
        show("        memory", f"{peak:.0f} MB", peak <= 512, "512 MB")
    [part] = in_turns(3, [stepprof, "report", runs[0], *selection])
    show(f"    report {' '.join(selection)}", f"{seconds(part):.2f} s")
    show_size(runs[0], large[0] * large[1] * large[2])
    shutil.rmtree(runs[1])
    return runs[0]


def ranks(bench: Bench) -> None:
    stepprof = bench.build / "bin/stepprof"
    run = growth(bench, (100_000, 3, 200), (10_000, 3, 200), "--ranks", "0-63")
    watch = cost_of(stepprof, "watch", run)
    show("    watch", f"{watch.seconds / 3:.1f} s a step, {watch.peak_mb:.0f} MB")
    packed = run.with_suffix(".h5")
    packing = cost_of(stepprof, "pack", run, "-o", packed, with_memory=True)
    show("    pack", f"{packing.seconds:.1f} s, {packing.peak_mb:.0f} MB")
    began = time.perf_counter()
    from_pack = bench.stepprof("report", packed)
    show("    report of the packed run", f"{time.perf_counter() - began:.1f} s")
    if from_pack != bench.stepprof("report", run):
        sys.exit("the packed run gives another report")
    packed.unlink()
    shutil.rmtree(run)


def steps(bench: Bench) -> None:
    shutil.rmtree(growth(bench, (64, 10_000, 200), (64, 1000, 200), "--steps", "5001:5010"))
