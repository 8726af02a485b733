#!/usr/bin/env python3
"""Measures what stepprof costs, as ratios within one run. docs/performance.md gives the method.

Usage: tests/bench/run.py BUILD_DIR [PART ...]
The parts are pairs, instructions, counters, stall, memory, solver, mpi, scale, budget, hooks,
selection, sampling, tracing, view, reading, ranks, steps, switching, policy, crowds and delay.

It fails if a recorded call count is wrong. A missed target is only marked, since a busy machine
can miss any.
"""

import ctypes
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable

from crowds import crowds, delay
from harness import LONE_RANK, SHAPES, Bench, Launch, show, show_pairs
from instructions import instructions
from large_runs import ranks, reading, steps
from steering import policy, switching
from unedited import budget, hooks, sampling, selection
from viewer import view

PR_SET_CHILD_SUBREAPER = 36
PATHS = 10_000
# TAU's quickest way to time every call. By default it drops a short region after 100,000.
QUICK_TAU = {"TAU_LITE": "1", "TAU_METRICS": "LINUX_TIMERS", "TAU_THROTTLE": "0"}


def pairs(bench: Bench) -> None:
    count, rounds = 20_000, 31
    for label, program in [("pair", "bench-pairs"), ("pair with OpenMP", "bench-pairs-openmp")]:
        launches = [bench.launch(f"tests/bench/{program}", count, rounds, *SHAPES, **QUICK_TAU)
                    for _ in range(5)]
        for launch in launches:
            bench.check_calls(launch, count * rounds * (len(SHAPES) + 1))
        for shape in SHAPES:
            show_pairs(label, launches, shape, 1.25)


def tracing(bench: Bench) -> None:
    count, rounds = 20_000, 31
    launches = [bench.launch("tests/bench/bench-pairs", count, rounds, *SHAPES, STEPPROF_TRACE="1")
                for _ in range(5)]
    calls = count * rounds * (len(SHAPES) + 1)
    for launch in launches:
        bench.check_calls(launch, calls)
        if bench.stepprof("waits", launch.run)["summary"]["events"] != 2 * calls:
            sys.exit("the trace lacks events")
    for shape in SHAPES:
        show_pairs("traced pair", launches, shape, 1.6)
    hot = [time for launch in launches for time in launch.figures["hot stepprof"]]
    show("    with the stalls, one region", f"{statistics.mean(hot):.0f} ns in the mean round")
    cpu = statistics.median(launch.collector_cpu_s for launch in launches)
    size = sum(file.stat().st_size for file in launches[0].run.glob("trace/*"))
    show("    for each event", f"{cpu * 1e9 / (2 * calls):.0f} ns in the collector, "
         f"{size / (2 * calls):.1f} B on disk")


def counters(bench: Bench) -> None:
    working = {row["name"] for row in bench.stepprof("counters")["rows"]}
    for events in [("PAPI_TOT_INS", "PAPI_TOT_CYC"), ("perf::TASK-CLOCK", "perf::PAGE-FAULTS")]:
        if not working.issuperset(events):
            show(f"pair with {events[0]}, ...", "not measured: these events do not work here")
            continue
        count, rounds, shapes = 5_000, 31, ["hot", "deep", "wide"]
        launches = [bench.launch("tests/bench/bench-pairs-papi", count, rounds, *shapes,
                                 STEPPROF_COUNTERS=",".join(events)) for _ in range(3)]
        for launch in launches:
            bench.check_calls(launch, count * rounds * len(shapes) + 1)
        for shape in shapes:
            show_pairs(f"pair with {events[0]}, ...", launches, shape, 1.15)


def stall(bench: Bench) -> None:
    for mode in ["idle", "busy"]:
        launch = bench.launch("tests/bench/bench-dumps", mode, 8, 41, 250)
        bench.check_calls(launch, launch.figures["calls"][0])
        waited = statistics.median(launch.figures["stall_ns"])
        printing = statistics.median(launch.figures["print_ns"])
        show(f"dump stall, 8 x 10,000 paths, cores {mode}",
             f"1/{printing / waited:.0f}  ({waited / 1e3:.1f} us, "
             f"printing {printing / 1e6:.1f} ms)", 500 * waited <= printing, "1/500")


def memory(bench: Bench) -> None:
    for threads in [1, 8]:
        few, many = (bench.launch("tests/bench/bench-dumps", "idle", threads, dumps, 0)
                     for dumps in [20, 200])
        bench.check_calls(many, many.figures["calls"][0])
        added = [size / (threads * PATHS) for size in many.figures["added_bytes"]]
        show(f"memory per path and thread, {threads} x 10,000",
             f"{added[0]:.0f} B after 1 dump, {added[-1]:.0f} B after 200", max(added) <= 160,
             "160 B")
        show("    the collector's peak", f"{few.collector_peak_bytes / 1e6:.1f} MB after 20 dumps, "
             f"{many.collector_peak_bytes / 1e6:.1f} MB after 200")


def solver(bench: Bench) -> None:
    steps = 200
    stalls = bench.launch("tests/bench/bench-dumps", "idle", 1, 21, 100).figures["stall_ns"]
    start_s = bench.launch("examples/heat", "--size", 1, "--steps", 1, OMP_NUM_THREADS="1").cpu_s

    def heat(size: int, threads: int) -> tuple[Launch, Any]:
        launch = bench.launch("examples/heat", "--size", size, "--steps", steps,
                              "--checkpoint-every", steps + 1, OMP_NUM_THREADS=str(threads))
        return launch, bench.stepprof("info", launch.run)

    for threads in [2, 1]:
        trial_step_s = heat(500, threads)[1]["elapsed_ns"] / 1e9 / steps
        launch, info = heat(round(500 * (0.1 / trial_step_s) ** 0.5), threads)
        recording_s = start_s + (bench.calls(launch) * info["timer_cost_outer_ns"] +
                                 steps * statistics.mean(stalls)) / 1e9
        # The size gives steps of about 100 ms. What is added to a step does not depend on its
        # length, so the solver's own CPU time is scaled to exactly that.
        step_s = info["elapsed_ns"] / 1e9 / steps
        solver_s = (launch.cpu_s - recording_s) * 0.1 / step_s
        added = (recording_s + launch.collector_cpu_s) / solver_s
        show(f"CPU added at 100 ms steps, OMP_NUM_THREADS={threads}",
             f"{100 * added:.2f}%  (recording {1e3 * recording_s / steps:.2f} ms, collector "
             f"{1e3 * launch.collector_cpu_s / steps:.2f} ms, in steps of {1e3 * step_s:.0f} ms)",
             added <= 0.02, "2%")


def mpi(bench: Bench) -> None:
    # Each call, the lap that differs from its own only in not wrapping it, and its target.
    calls = [("Iprobe", "bare-probe", 2), ("Send", "bare-receive", 3), ("Isend", "bare-send", 3),
             ("Recv", "bare-send", 3), ("Irecv", "bare-receive", 3), ("Wait", "Irecv", 3)]
    laps, rounds = 5_000, 31
    for program in sorted(bench.build.glob("tests/bench/bench-mpi-*")):
        preload = next(bench.build.glob("lib*/libstepprof-preload.so"))
        launches = [bench.launch(str(program), laps, rounds, LD_PRELOAD=str(preload), **LONE_RANK)
                    for _ in range(5)]
        for launch in launches:
            bench.check_calls(launch, 2 * laps * rounds * 7 + 1)
            if bench.stepprof("comm", launch.run)["rows"][0]["messages"] != 2 * laps * rounds * 2:
                sys.exit("the recorded messages are not those that were sent")

        def times(name: str) -> list[float]:
            return [time for launch in launches for time in launch.figures[name]]

        for comm in ["world", "split"]:
            floor = times(f"{comm} floor")
            for call, base, target in calls:
                added = [a - b for a, b in zip(times(f"{comm} {call}"), times(f"{comm} {base}"))]
                ratio = statistics.median(time / least for time, least in zip(added, floor))
                show(f"added to MPI_{call}, {program.name.split('-')[-1]}, {comm}",
                     f"{ratio:.2f} x  ({statistics.median(added):.1f} ns, "
                     f"floor {statistics.median(floor):.1f} ns)", ratio <= target, f"{target} x")


def scale(bench: Bench) -> None:
    def costs(paths: int, threads: int, dumps: int) -> dict[str, float]:
        launch = bench.launch("tests/bench/bench-scale", paths, threads, dumps)
        bench.check_calls(launch, paths * threads * dumps)
        if len(list(launch.run.glob("interval-*"))) != dumps + 1:
            sys.exit("intervals have been merged")
        # As a child of ours it would start with our peak of memory, so a shell leaves it to us.
        subprocess.run(["sh", "-c", '"$0" report "$1" >/dev/null &', bench.build / "bin/stepprof",
                        launch.run], check=True)
        _, status, reading = os.wait4(-1, 0)
        if status != 0:
            sys.exit("the report failed")
        return {"application, CPU s": launch.cpu_s,
                "application, added MB": launch.figures["added_bytes"][0] / 1e6,
                "collector, CPU s": launch.collector_cpu_s,
                "collector, peak MB": launch.collector_peak_bytes / 1e6,
                "report, CPU s": reading.ru_utime + reading.ru_stime,
                "report, peak MB": reading.ru_maxrss * 1024 / 1e6}

    for what, usual, larger in [("paths", (PATHS, 8, 20), (10 * PATHS, 8, 20)),
                                ("threads", (PATHS, 8, 20), (PATHS, 80, 20)),
                                ("dumps", (100, 2, 10_000), (100, 2, 100_000))]:
        small, large = costs(*usual), costs(*larger)
        print(f"ten times the {what}: paths, threads and dumps from {usual} to {larger}")
        for cost in small:
            ratio = large[cost] / small[cost]
            show(f"    {cost}", f"{ratio:.1f} x  ({small[cost]:.2f} to {large[cost]:.2f})",
                 ratio <= 15, "15 x")


def main() -> None:
    parts: dict[str, Callable[[Bench], None]] = {
        part.__name__: part for part in [pairs, instructions, counters, stall, memory, solver, mpi,
                                         scale, budget, hooks, selection, sampling, tracing, view,
                                         reading, ranks, steps, switching, policy, crowds, delay]}
    if len(sys.argv) < 2 or not parts.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    # A collector is an orphan. Adopting it lets us wait for it and learn what it used.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[2:] or parts:
            parts[name](Bench(Path(sys.argv[1]).resolve(), Path(scratch)))


if __name__ == "__main__":
    main()
