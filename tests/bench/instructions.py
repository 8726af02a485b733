"""Counts the instructions of a start/stop pair, which a busy machine does not change."""

import os
import re
import shutil
import subprocess
import tempfile

from harness import SHAPES, Bench, show

# Each is on, or ready to be, and has no part in the pairs that are counted.
IDLE_FEATURES = {"STEPPROF_TRACE_LATER": "1", "STEPPROF_EXCLUDE_NAME": "other",
                 "STEPPROF_SAMPLE": "1", "STEPPROF_EVERY": "1h"}
CASES: list[tuple[str, str, dict[str, str]]] = [
    ("", "bench-pairs", {}),
    (", idle features", "bench-pairs", IDLE_FEATURES),
    (", OpenMP", "bench-pairs-openmp", {}),
    (", --dump-after", "bench-pairs", {"STEPPROF_DUMP_AFTER": "other"}),
    (", traced", "bench-pairs", {"STEPPROF_TRACE": "1"}),
    (", budget", "bench-pairs", {"STEPPROF_BUDGET": "2%"}),
]


def per_pair(bench: Bench, program: str, shape: str, **variables: str) -> float:
    """Two launches differ only in their number of pairs, so start-up and first visits cancel."""

    def in_library(pairs: int) -> int:
        folder = tempfile.mkdtemp(dir=bench.scratch)
        subprocess.run(["valgrind", "--tool=callgrind", "--toggle-collect=stepprof_site_*",
                        "--quiet", "--log-file=log", "--callgrind-out-file=counts",
                        bench.build / "tests/bench" / program, str(pairs), "1", shape],
                       check=True, capture_output=True, cwd=folder,
                       env={**os.environ, "STEPPROF_OUTPUT": "run", **variables})
        os.wait4(-1, 0)  # The collector.
        with open(f"{folder}/counts") as counts:
            return int(re.findall(r"^totals: (\d+)", counts.read(), re.MULTILINE)[0])

    # The budget thins a path after 512 calls, and there may be 1,000 paths.
    pairs = 600_000 if "STEPPROF_BUDGET" in variables else 50_000
    return (in_library(2 * pairs) - in_library(pairs)) / pairs


def instructions(bench: Bench) -> None:
    if shutil.which("valgrind") is None:
        return show("instructions", "not measured: valgrind is not installed")
    for label, program, variables in CASES:
        counts = [f"{SHAPES[shape]} {per_pair(bench, program, shape, **variables):.0f}"
                  for shape in ["hot", "wide"]]
        show(f"instructions of a pair{label}", "; ".join(counts))
