"""The parts of the benchmark for programs that have not been edited."""

import os
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from harness import LONE_RANK, SHAPES, Bench, Launch, show, show_pairs

SOURCE = Path(__file__).resolve().parents[2]
MELT = Path("/usr/share/lammps/examples/melt/in.melt")


def output_of(bench: Bench, *command: object, **variables: str) -> str:
    return subprocess.run([*map(str, command)], check=True, text=True, stdout=subprocess.PIPE,
                          cwd=bench.scratch, env={**os.environ, **variables}).stdout


def instrument(bench: Bench, source: str, name: str, *options: object) -> str:
    output_of(bench, bench.build / "bin/stepprof", "cc", *options, "--", "g++", "-std=c++20", "-O2",
              SOURCE / source, "-o", name)
    return str(bench.scratch / name)


def full_and_thinned(bench: Bench, launch: Launch, *options: str) -> tuple[int, int]:
    times = {row["estimated"]: row["inclusive_ns"]
             for row in bench.stepprof("report", launch.run, *options)["rows"] if row["path"]}
    if len(times) != 2:
        sys.exit("the budget has thinned nothing")
    return times[False], times[True]


def budget(bench: Bench) -> None:
    count, rounds = 100_000, 31
    launches = [bench.launch("tests/bench/bench-pairs", count, rounds, *SHAPES,
                             STEPPROF_BUDGET="2%") for _ in range(5)]
    for launch in launches:
        bench.check_calls(launch, count * rounds * (len(SHAPES) + 1))
    for shape in SHAPES:
        show_pairs("budgeted pair", launches, shape, 0.6)

    for steps in [30, 100, 300]:
        offs, means = [], []
        for _ in range(5):
            launch = bench.launch("tests/bench/bench-estimates", steps, 15_000 // steps)
            bench.check_calls(launch, 2 * launch.figures["calls"][0])
            full, thinned = full_and_thinned(bench, launch)
            net = full_and_thinned(bench, launch, "--compensate")
            bare = launch.figures["bare_ns"][0]
            offs.append((thinned / full - 1, net[0] / bare - 1, net[1] / bare - 1))
            means.append(bare / launch.figures["calls"][0])
        off, *compensated = (statistics.median(column) for column in zip(*offs))
        show(f"estimate against full timing, {statistics.median(means):.0f} ns calls",
             f"{off:+.1%}", abs(off) <= 0.05, "5%")
        show("    compensated, against no timer",
             "full timing {:+.1%}, estimate {:+.1%}".format(*compensated))


def hooks(bench: Bench) -> None:
    count, rounds = 20_000, 31
    program = instrument(bench, "tests/bench/hooks.cpp", "hooks")
    for label, share, target in [("hook pair", "off", 1.4), ("budgeted hook pair", "2%", 0.6)]:
        launches = [bench.launch(program, count, rounds, STEPPROF_BUDGET=share) for _ in range(5)]
        for launch in launches:
            bench.check_calls(launch, count * rounds)
        show_pairs(label, launches, "hot", target)
    if shutil.which("uftrace") is None:
        return show("    uftrace", "not measured: it is not installed")
    times = [float(line.split()[-1]) for _ in range(5) for line in output_of(
        bench, "uftrace", "record", "--no-libcall", "--no-event",
        bench.build / "tests/bench/bench-hooks", count, rounds).splitlines()]
    ratio = statistics.median(time / floor for floor, time in zip(times[::2], times[1::2]))
    show("    uftrace", f"{ratio:.2f} x  ({statistics.median(times[1::2]):.1f} ns)")


def selection(bench: Bench) -> None:
    source, steps, points = "examples/unedited/wave.cpp", 30_000, 20_000
    output_of(bench, "g++", "-std=c++20", "-O2", SOURCE / source, "-o", "plain")
    runs = [bench.launch(instrument(bench, source, "whole"), 100, points).run]
    for basis in ["100 steps", "that and a whole run"]:
        output_of(bench, bench.build / "bin/stepprof", "select", *runs, "-o", "hot.toml")
        selected = instrument(bench, source, "selected", "--select", "hot.toml")
        plain_s, selected_s = [], []
        for _ in range(9):
            start = os.times().elapsed
            output_of(bench, "./plain", steps, points)
            middle = os.times().elapsed
            launch = bench.launch(selected, steps, points)
            plain_s.append(middle - start)
            selected_s.append(os.times().elapsed - middle)
        runs.append(launch.run)
        added = min(selected_s) / min(plain_s) - 1
        show(f"wave solver, selected from {basis}",
             f"{added:+.1%}  (best of 9: {min(selected_s):.2f} s, plain {min(plain_s):.2f} s)",
             added <= 0.1, "10%")


def sampling(bench: Bench) -> None:
    taken: dict[str, list[float]] = {"0": [], "1": []}
    for switch in "01" * 5:
        launch = bench.launch("tests/bench/bench-gaps", STEPPROF_SAMPLE=switch)
        taken[switch] += launch.figures["taken"]
    interrupts = statistics.median(taken["1"]) - statistics.median(taken["0"])
    if (lammps := shutil.which("lmp")) is None or not MELT.exists():
        return show("sampling", "not measured: it needs Debian's lammps and lammps-examples")
    (bench.scratch / "in.melt").write_text(re.sub(r"run\s+250", "run 2500", MELT.read_text()))
    library = next(bench.build.glob("lib*/libstepprof.so"))
    launch = bench.launch(lammps, "-in", "in.melt", "-screen", "none", STEPPROF_SAMPLE="1",
                          LD_PRELOAD=str(library), **LONE_RANK)
    collector = launch.collector_cpu_s / launch.cpu_s
    show("CPU added by sampling LAMMPS", f"{interrupts + collector:.2%}  (interrupts "
         f"{interrupts:.2%}, collector {collector:.2%})", interrupts + collector < 0.02, "2%")

    rows = [row for row in bench.stepprof("report", launch.run, "--flat")["rows"] if row["hits"]]
    if "PairLJCut::compute" not in rows[0]["path"][0]:
        sys.exit(f"sampling has put {rows[0]['path'][0]} first")
    share = 100 * rows[0]["hits"] / sum(row["hits"] for row in rows)
    log = (bench.scratch / "log.lammps").read_text().splitlines()
    printed = float(next(line for line in log if line.startswith("Pair  ")).split()[-1])
    show("    PairLJCut::compute", f"{share:.1f}%  (LAMMPS prints {printed:.1f}%)",
         abs(share - printed) <= 5, "5 points off")
