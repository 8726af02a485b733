"""What live control costs, and what the example of a policy gains."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from threading import Thread

from harness import Bench, show, show_pairs

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/balance"


def switching(bench: Bench) -> None:
    run = bench.scratch / "switched"

    def disable_all() -> None:
        command = [str(bench.build / "bin/stepprof"), "ctl", str(run), "disable", "*"]
        while subprocess.run(command, capture_output=True).returncode != 0:
            time.sleep(0.01)

    switcher = Thread(target=disable_all, daemon=True)
    switcher.start()
    count, rounds = 20_000, 2_000
    launch = bench.launch("tests/bench/bench-pairs", count, rounds, "hot",
                          STEPPROF_OUTPUT=str(run), STEPPROF_POLL="10ms")
    launch.run = run
    if bench.calls(launch) > count * rounds / 4:
        sys.exit("the region was not switched off in time")
    show_pairs("pair that is switched off", [launch], "hot", 1)


def policy(bench: Bench) -> None:
    steps = 400
    stepprof, run = str(bench.build / "bin/stepprof"), str(bench.scratch / "rod")
    job = [str(bench.build / "tests/contracts/mpirun"), "-n", "2",
           str(bench.build / "examples/balance"), str(steps)]
    plain = subprocess.check_output(job, env={**os.environ, "STEPPROF_ENABLE": "0"})
    with subprocess.Popen([stepprof, "policy", str(EXAMPLE / "balance.toml"), run]):
        steered = subprocess.check_output([stepprof, "run", "-o", run, "--", *job])
    if steered != plain:
        sys.exit("the policy has changed the answer")

    step_ns = [0] * (steps + 1)
    for row in bench.stepprof("report", run, "--by", "interval", "--ranks", "1")["rows"]:
        step_ns[row["step"] or 0] += row["exclusive_ns"]
    due = [action["due_interval"] for action in bench.stepprof("info", run)["actions"]
           if action["due_interval"] is not None]
    before, after = statistics.median(step_ns[2:due[0] + 2]), statistics.median(step_ns[-100:])
    show("step time under the policy", f"{after / before:.2f} x  ({before / 1e6:.1f} to "
         f"{after / 1e6:.1f} ms, in {len(due)} changes)", after <= 0.75 * before, "0.75 x")
