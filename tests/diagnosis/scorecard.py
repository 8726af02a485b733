#!/usr/bin/env python3
"""Diagnoses each planted fault and its repaired program. docs/diagnosing.md has the method.

Usage: scorecard.py BUILD_DIR [--seeds FIRST:LAST] [--no-dumps] [PATTERN...]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from planted import PATTERNS, Bench, Plan

LEAST_RIGHT = 0.95
LARGEST_ERROR = 0.2
MOST_FALSE_ALARMS = 0.05


def try_case(bench, plan, is_traced):
    """Returns the top finding's mistakes, the error of its time, and the control's findings."""
    options = ["--trace", "--trace-buffer", "32MB"] if is_traced and not plan.is_threaded else []
    faulty = bench.diagnose("faulty", plan, "faulty", options)
    control = bench.diagnose("control", plan, "repaired", options)
    alarms = [f"{finding['fault']} {finding['share']:.0%}" for finding in control["findings"]]
    if not faulty["findings"]:
        return ["no finding"], None, alarms, 0
    top = faulty["findings"][0]
    saved = faulty["elapsed_ns"] - control["elapsed_ns"]
    return (
        bench.mistakes(top, plan, "faulty"),
        top["recoverable_ns"] / saved - 1,
        alarms,
        len(faulty["findings"]),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("patterns", nargs="*", default=list(PATTERNS))
    parser.add_argument("--seeds", default="1:5")
    parser.add_argument("--no-dumps", action="store_true", help="leave the steps unmarked")
    arguments = parser.parse_intermixed_args()
    first, last = map(int, arguments.seeds.split(":"))
    cases = []
    for pattern in arguments.patterns:
        cells = []
        for seed in range(first, last + 1):
            plan = Plan.at_random(pattern, seed)
            plan.dumps = not arguments.no_dumps
            with tempfile.TemporaryDirectory() as scratch:
                bench = Bench(arguments.build.resolve(), scratch)
                cases.append(try_case(bench, plan, is_traced=seed % 5 in (2, 4)))
            mistakes, error, alarms, findings = cases[-1]
            cells.append(
                " ".join(
                    [
                        "" if error is None else f"{error:+.0%}",
                        *(f"WRONG {what}" for what in mistakes),
                        *([f"({findings} findings)"] if findings > 1 else []),
                        *(f"ALARM {alarm}" for alarm in alarms),
                    ]
                )
            )
        print(f"{pattern:26}", "  ".join(f"{cell:>5}" for cell in cells), flush=True)

    right = sum(not case[0] for case in cases)
    near = sum(case[1] is not None and abs(case[1]) <= LARGEST_ERROR for case in cases)
    alarmed = sum(bool(case[2]) for case in cases)
    print(
        f"Of {len(cases)} cases: {right} have the right fault, region and workers; "
        f"{near} are within {LARGEST_ERROR:.0%} of the saving; "
        f"{sum(case[3] == 1 for case in cases)} have one finding; {alarmed} controls have a finding"
    )
    if min(right, near) < LEAST_RIGHT * len(cases) or alarmed > MOST_FALSE_ALARMS * len(cases):
        sys.exit("a target is missed")


if __name__ == "__main__":
    main()
