"""The size of the viewer's page for a large job, and how quickly it draws."""

import os
import subprocess
import sys
from pathlib import Path

from harness import Bench, show

SOURCE = Path(__file__).resolve().parents[2]


def measure_page(bench: Bench, run: Path, title: str) -> None:
    page = run.with_suffix(".html")
    command = subprocess.Popen([bench.build / "bin/stepprof", "view", run, "-o", page])
    _, command.returncode, used = os.wait4(command.pid, 0)
    if command.returncode != 0:
        sys.exit("the view failed")

    megabytes = page.stat().st_size / 1e6
    show(f"page of {title}", f"{megabytes:.1f} MB", megabytes <= 25, "25 MB")
    show("    writing it",
         f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss * 1024 / 1e6:.0f} MB")
    subprocess.run([SOURCE / "utils/packages/node_tools.sh"], check=True)
    timings = subprocess.run(["node", SOURCE / "tests/viewer/time_views.js", page], check=True,
                             stdout=subprocess.PIPE, text=True)
    for line in timings.stdout.splitlines():
        what, _, time = line.rpartition(" ")
        limit = 2000 if what == "opening" else 200
        show(f"    {what}", f"{time} ms", float(time) <= limit, f"{limit} ms")


def view(bench: Bench) -> None:
    ranks, steps, kernels = 512, 1000, 15
    run = bench.scratch / "large"
    subprocess.run([bench.build / "tests/bench/bench-synthetic-run", run,
                    *map(str, [ranks, steps, kernels]), "steps"], check=True)
    measure_page(bench, run, f"{ranks} ranks x {steps} steps")

    events_a_lap = 8
    for ranks in [4, 512]:
        run = bench.scratch / f"ring-{ranks}"
        laps = -(-5_000_000 // (events_a_lap * ranks))
        subprocess.run([bench.build / "tests/viewer/viewer-scripted-run", run, "ring", str(ranks),
                        str(laps)], check=True)
        measure_page(bench, run, f"5 million events on {ranks} ranks")
