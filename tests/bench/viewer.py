"""The size of the viewer's page for a large job, and how quickly it draws."""

import os
import subprocess
import sys
from pathlib import Path

from harness import Bench, show

SOURCE = Path(__file__).resolve().parents[2]


def view(bench: Bench) -> None:
    ranks, steps, kernels = 512, 1000, 15
    run, page = bench.scratch / "large", bench.scratch / "large.html"
    subprocess.run([bench.build / "tests/bench/bench-synthetic-run", run,
                    *map(str, [ranks, steps, kernels]), "steps"], check=True)
    command = subprocess.Popen([bench.build / "bin/stepprof", "view", run, "-o", page])
    _, command.returncode, used = os.wait4(command.pid, 0)
    if command.returncode != 0:
        sys.exit("the view failed")

    megabytes = page.stat().st_size / 1e6
    show(f"page of {ranks} ranks x {steps} steps", f"{megabytes:.1f} MB", megabytes <= 25, "25 MB")
    show("    writing it",
         f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss * 1024 / 1e6:.0f} MB")
    subprocess.run([SOURCE / "utils/packages/node_tools.sh"], check=True)
    timings = subprocess.run(["node", SOURCE / "tests/viewer/time_views.js", page], check=True,
                             stdout=subprocess.PIPE, text=True)
    for line in timings.stdout.splitlines():
        what, _, time = line.rpartition(" ")
        limit = 2000 if what == "opening" else 200
        show(f"    {what}", f"{time} ms", float(time) <= limit, f"{limit} ms")
