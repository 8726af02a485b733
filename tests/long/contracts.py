#!/usr/bin/env python3
"""Learns a contract from the LU example and holds other runs against it.

Usage: contracts.py BUILD_DIR

docs/contracts.md has the method. It fails if a target is missed.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

LEARNT_RUNS = 5
HELD_OUT_RUNS = 10
FAULTY_RUNS = 5
FIRST_SLOW_PANEL = 16

Report = dict[str, Any]


class Laboratory:
    def __init__(self, build: Path, folder: Path) -> None:
        self.folder = folder
        self.helpers = build / "tests" / "contracts"
        path = f"{build / 'bin'}:{build / 'examples'}:{self.helpers}:{os.environ['PATH']}"
        self.environment = {**os.environ, "PATH": path, "OMP_NUM_THREADS": "1",
                            "OPENBLAS_NUM_THREADS": "1"}
        self.missed = 0

    def call(self, *words: str) -> str:
        result = subprocess.run(words, cwd=self.folder, env=self.environment, text=True,
                                capture_output=True, check=False)
        verdict = "check" in words and result.returncode in (1, 3)
        if result.returncode != 0 and not verdict:
            sys.exit(result.stdout + result.stderr)
        return result.stdout

    def slowed_from(self, step: int) -> list[str]:
        return ["env", f"LD_PRELOAD={self.helpers / 'libslow-machine.so'}",
                f"SLOW_FROM_STEP={step}"]

    def record(self, name: str, runs: int, *program: str) -> list[str]:
        names = [f"{name}-{number}" for number in range(runs)]
        for run in names:
            self.call("stepprof", "run", "-o", run, "--counters", "perf::TASK-CLOCK", "--",
                      "mpirun", "-np", "4", *program)
        return names

    def probe(self, *prefix: str) -> float:
        lines = self.call(*prefix, "stepprof", "contract", "probe").splitlines()
        return next(float(line.split("=")[1]) for line in lines if line.startswith("flops"))

    def describe(self, flops_per_second: float) -> str:
        (self.folder / "machine.toml").write_text(f"flops_per_second = {flops_per_second:e}\n")
        return "machine.toml"

    def learn(self, runs: list[str], flops_per_second: float) -> None:
        self.call("stepprof", "contract", "learn", *runs, "--clock", "perf::TASK-CLOCK",
                  "--machine", self.describe(flops_per_second), "-o", "lu.toml")

    def report(self, *words: str) -> Report:
        report: Report = json.loads(self.call("stepprof", *words, "--format", "json"))
        return report

    def check(self, contract: str, runs: list[str]) -> list[Report]:
        return [self.report("contract", "check", contract, run, "--phase", "factor")
                for run in runs]

    def project(self, flops_per_second: float, *options: str) -> str:
        self.call("stepprof", "contract", "project", "lu.toml", "--machine",
                  self.describe(flops_per_second), *options, "-o", "projected.toml")
        return "projected.toml"

    def score(self, text: str, met: bool) -> None:
        print(f"{'met   ' if met else 'MISSED'}  {text}", flush=True)
        self.missed += not met


def verdicts(reports: list[Report], first_step: int = 1) -> Counter[str]:
    return Counter(row["cause"] or row["verdict"] for report in reports for row in report["rows"]
                   if row["step"] >= first_step)


def tally(counts: Counter[str]) -> str:
    parts = ", ".join(f"{count} {word}" for word, count in counts.most_common())
    return f"of {sum(counts.values())} panels {parts}"


def outcomes(reports: list[Report]) -> str:
    violated = sum(report["outcome"] == "violated" for report in reports)
    return f"{violated} of {len(reports)} runs violate it"


def mean_of(reports: list[Report], field: str) -> float:
    return statistics.fmean(report[field] for report in reports)


def score_fault(lab: Laboratory, title: str, reports: list[Report], cause: str) -> None:
    """Every run has to fail, with most of its violations put down to the cause."""
    met = all(report["outcome"] == "violated" and 2 * report["causes"][cause] > report["violated"]
              for report in reports)
    lab.score(f"{title}: {outcomes(reports)}; {tally(verdicts(reports))}", met)


def late_time(reports: list[Report]) -> float:
    return statistics.median(float(sum(row["observed"]["time_ns"] for row in report["rows"]
                                       if row["step"] >= FIRST_SLOW_PANEL)) for report in reports)


def score_slowdown(lab: Laboratory, held_out: list[Report]) -> None:
    runs = lab.record("slowed", FAULTY_RUNS, *lab.slowed_from(FIRST_SLOW_PANEL), "lu")
    reports = lab.check("lu.toml", runs)
    flagged = [min((row["step"] for row in report["rows"]
                    if row["cause"] == "system" and row["step"] >= FIRST_SLOW_PANEL), default=0)
               for report in reports]
    lab.score(f"{late_time(reports) / late_time(held_out):.1f} times slower from panel "
              f"{FIRST_SLOW_PANEL}: flagged as system at panels {flagged}; "
              f"from there {tally(verdicts(reports, FIRST_SLOW_PANEL))}",
              all(0 <= panel - FIRST_SLOW_PANEL < 2 for panel in flagged))


def score_projection(lab: Laboratory, title: str, rate: float, runs: list[str]) -> None:
    by_phase = lab.check(lab.project(rate), runs)
    single = lab.check(lab.project(rate, "--single"), runs)
    print(f"        onto {title}: {outcomes(by_phase)}; {tally(verdicts(by_phase))}")
    ours, theirs = (mean_of(reports, "mean_error") for reports in (by_phase, single))
    lab.score(f"onto {title}, a panel's mean error: {ours:.1%} per phase, {theirs:.1%} by one "
              f"figure of merit (weighted by time, {mean_of(by_phase, 'error'):.1%} and "
              f"{mean_of(single, 'error'):.1%})", ours < theirs)


def score_projections(lab: Laboratory) -> None:
    """The launches take turns, or a drift of the machine's speed would swamp both errors."""
    learnt, same, slow, rates, slow_rates = [], [], [], [], []
    for turn in range(LEARNT_RUNS):
        learnt += lab.record(f"source{turn}", 1, "lu")
        same += lab.record(f"same{turn}", 1, "lu")
        slow += lab.record(f"slow{turn}", 1, *lab.slowed_from(1), "lu")
        rates.append(lab.probe())
        slow_rates.append(lab.probe(*lab.slowed_from(0)))
    lab.learn(learnt, statistics.median(rates))
    score_projection(lab, "the same machine", statistics.median(rates), same)
    score_projection(lab, "a slower machine", statistics.median(slow_rates), slow)


def score_clusters(lab: Laboratory) -> None:
    for shape, wanted in (("master", [1, 63]), ("ring", [64])):
        lab.call("stepprof", "run", "-o", shape, "--", "mpirun", "-np", "64", "farm", shape, "5")
        sizes = [row["size"] for row in lab.report("clusters", shape)["rows"]]
        lab.score(f"64 ranks, {shape}: classes of {sizes}", sizes == wanted)


def score_all(lab: Laboratory) -> None:
    rate = lab.probe()
    lab.learn(lab.record("learnt", LEARNT_RUNS, "lu"), rate)
    held_out = lab.record("held-out", HELD_OUT_RUNS, "lu")
    reports = lab.check("lu.toml", held_out)
    counts = verdicts(reports)
    inside = sum(row["expected"]["low_ns"] <= row["observed"]["time_ns"]
                 <= row["expected"]["high_ns"] for report in reports for row in report["rows"])
    lab.score(f"held out: {outcomes(reports)}; {tally(counts)}; {inside} within the 95% bounds",
              counts["kept"] >= 0.9 * sum(counts.values()))

    score_slowdown(lab, reports)
    narrow = lab.record("narrow", FAULTY_RUNS, "lu", "2000", "8")
    score_fault(lab, "NB 8", lab.check("lu.toml", narrow), "application")
    for title, factor in (("three times too fast", 3), ("three times too slow", 1 / 3)):
        reports = lab.check(lab.project(rate * factor), held_out)
        score_fault(lab, f"a machine described {title}", reports, "model")
    score_projections(lab)
    score_clusters(lab)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        lab = Laboratory(Path(sys.argv[1]).resolve(), Path(scratch))
        score_all(lab)
    sys.exit(f"missed targets: {lab.missed}" if lab.missed else 0)


if __name__ == "__main__":
    main()
