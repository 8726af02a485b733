#!/usr/bin/env python3
"""Large jobs in simulated nodes, which dump while `stepprof watch` follows.

Usage: tests/bench/crowds.py BUILD_DIR mpi|alone RANKS NODES DUMPS [REDUCTION]
It fails unless every interval is shown once, in order and with exact counts. run.py has the full
sizes.
"""

import ctypes
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from harness import Bench, show

PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Job:
    mpi: bool
    ranks: int
    nodes: int
    dumps: int = 20
    reduction: str = "off"
    paths: int = 100

    def node_of(self, rank: int) -> str:
        return f"node{rank * self.nodes // self.ranks}"

    def variables(self, run: Path) -> dict[str, str]:
        return {**os.environ, "STEPPROF_OUTPUT": str(run), "STEPPROF_RUN_ID": str(run),
                "STEPPROF_REDUCE": self.reduction}


@dataclass
class Costs:
    """Those of the collectors are sums over the nodes."""

    collector_cpu_s: float
    collector_peak_bytes: int
    files: int
    disk_bytes: int
    ranks_per_pool: float


def run_under_mpi(bench: Bench, job: Job, variables: dict[str, str]) -> None:
    # Open MPI, if it is there: MPICH's ranks never yield their cores.
    program = max(bench.build.glob("tests/bench/bench-crowd-*"))
    mpirun = bench.build / "tests/integration/mpi" / program.name.split("-")[-1] / "mpirun"
    script = (f"STEPPROF_NODE=node$((${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}} * {job.nodes} / "
              f'{job.ranks})) exec "$0" {job.dumps} {job.paths}')
    subprocess.run([mpirun, "-n", str(job.ranks), "sh", "-c", script, program], check=True,
                   env=variables, stdin=subprocess.DEVNULL)


def run_alone(bench: Bench, job: Job, variables: dict[str, str],
              on_dump: Callable[[int, float], None] = lambda interval, began: None) -> None:
    """We are the ranks' barrier, and they dump as they leave it."""
    command = [str(bench.build / "tests/bench/bench-crowd"), str(job.dumps), str(job.paths)]
    arrivals, arrive = os.pipe()
    ranks = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=arrive, bufsize=0, env={
        **variables, "PMI_RANK": str(rank), "PMI_SIZE": str(job.ranks),
        "STEPPROF_NODE": job.node_of(rank)}) for rank in range(job.ranks)]
    os.close(arrive)
    with os.fdopen(arrivals) as lines:
        for interval in range(job.dumps):
            for _ in ranks:
                lines.readline()
            began = time.perf_counter()
            for process in ranks:
                assert process.stdin is not None
                process.stdin.write(b".")
            on_dump(interval, began)
    for process in ranks:
        process.communicate()
    if any(process.returncode != 0 for process in ranks):
        sys.exit("a rank has failed")


def calls_of(rows: list[Any]) -> dict[str, int]:
    return {"/".join(row["path"]): row["calls"] for row in rows if row["path"][:1] == ["step"]}


def calls_made(job: Job, ranks: range, steps: int) -> dict[str, int]:
    each = sum(1 + rank % 3 for rank in ranks)
    calls = {f"step/region_{path}": each for path in range(job.paths)}
    calls |= {"step": len(ranks), "step/output": sum(rank % 16 == 0 for rank in ranks)}
    return {path: count * steps for path, count in calls.items() if count > 0}


def check(bench: Bench, job: Job, run: Path, shown: list[Any]) -> None:
    if [period["step"] for period in shown] != [*range(1, job.dumps + 1), None]:
        sys.exit(f"watch has shown the steps {[period['step'] for period in shown]}")
    in_a_step = calls_made(job, range(job.ranks), 1)
    for period in shown[:-1]:
        if period["missing_ranks"] or calls_of(period["rows"]) != in_a_step:
            sys.exit(f"watch has wrong counts in step {period['step']}")
    info = bench.stepprof("info", run)
    if (info["state"], info["ranks"], len(info["hosts"])) != ("complete", job.ranks, job.nodes):
        sys.exit(f"the run is not whole: {info['warnings']}")
    if job.reduction != "nodes":
        by_rank: list[list[Any]] = [[] for _ in range(job.ranks)]
        for row in bench.stepprof("report", run, "--by", "rank")["rows"]:
            by_rank[row["rank"]].append(row)
        for rank, rows in enumerate(by_rank):
            if calls_of(rows) != calls_made(job, range(rank, rank + 1), job.dumps):
                sys.exit(f"rank {rank} has wrong counts")


def follow(bench: Bench, job: Job) -> Costs:
    """For a process that adopts orphans, as the collectors are."""
    run = Path(tempfile.mkdtemp(dir=bench.scratch)) / "run"
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen([str(bench.build / "bin/stepprof"), "watch", str(run), "--format",
                               "json", "--timeout", "2min", "--start-timeout", "10min"],
                              stdout=output, stderr=subprocess.DEVNULL) as watch:
            try:
                if job.mpi:
                    run_under_mpi(bench, job, job.variables(run))
                else:
                    run_alone(bench, job, job.variables(run))
            except BaseException:
                watch.kill()
                raise
        if watch.returncode != 0:
            sys.exit("watch has failed")
        output.seek(0)
        shown = [json.loads(line) for line in output]
    collectors = [os.wait4(-1, 0)[2] for _ in list(run.glob(".collector.*"))]
    check(bench, job, run, shown)
    files = list(run.glob("*.h5"))
    reduced = bench.stepprof("info", run)["reduced"] or {"ranks_per_pool": 1}
    return Costs(sum(usage.ru_utime + usage.ru_stime for usage in collectors),
                 sum(1024 * usage.ru_maxrss for usage in collectors), len(files),
                 sum(file.stat().st_size for file in files), reduced["ranks_per_pool"])


def measure(bench: Bench, job: Job, launches: int) -> tuple[float, float]:
    """Returns the collectors' CPU time for each rank and dump, and their memory for each rank."""
    all_costs = [follow(bench, job) for _ in range(launches)]
    cpu = statistics.median(costs.collector_cpu_s for costs in all_costs) / job.ranks / job.dumps
    memory = statistics.median(costs.collector_peak_bytes for costs in all_costs) / job.ranks
    show(f"{job.ranks} {'MPI ranks' if job.mpi else 'processes'} on {job.nodes}, "
         f"{job.paths} paths, {job.reduction}",
         f"{cpu * 1e6:.0f} us a rank and dump, {memory / 1e6:.2f} MB a rank, "
         f"{max(costs.files for costs in all_costs)} files, "
         f"{statistics.median(costs.disk_bytes for costs in all_costs) / 1e6:.2f} MB on disk, "
         f"{statistics.median(costs.ranks_per_pool for costs in all_costs):.1f} ranks a pool")
    return cpu, memory


def delay(bench: Bench) -> None:
    """From the first rank's dump until the node's file is there, and the size of that file."""
    for reduction in ["off", "classes", "nodes"]:
        job = Job(False, 64, 1, reduction=reduction, paths=200)
        run = Path(tempfile.mkdtemp(dir=bench.scratch)) / "run"
        delays: list[float] = []
        sizes: list[int] = []

        def await_file(interval: int, began: float) -> None:
            while not (files := list(run.glob(f"interval-{interval:06}.*.h5"))):
                if time.perf_counter() - began > 60:
                    sys.exit(f"interval {interval} was not published")
                time.sleep(0.001)
            delays.append(time.perf_counter() - began)
            sizes.append(files[0].stat().st_size)

        run_alone(bench, job, job.variables(run), await_file)
        os.wait4(-1, 0)
        show(f"a dump of {job.ranks} processes, {job.paths} paths, {reduction}",
             f"published after {statistics.median(delays) * 1e3:.0f} ms, "
             f"{statistics.median(sizes) / 1e3:.0f} kB")


def crowds(bench: Bench) -> None:
    for nodes in [8, 1]:
        few, many = (measure(bench, Job(True, ranks, nodes), 3) for ranks in [16, 128])
        for what, before, after in zip(["time", "memory"], few, many):
            show(f"    the collectors' {what} a rank, 16 to 128", f"{after / before:.2f} x",
                 after <= 1.25 * before, "1.25 x")
    measure(bench, Job(False, 512, 1), 3)
    for reduction in ["off", "classes", "nodes"]:
        measure(bench, Job(False, 512, 8, reduction=reduction), 3)
        measure(bench, Job(False, 128, 1, reduction=reduction, paths=1000), 3)


def main() -> None:
    if len(sys.argv) not in (6, 7) or sys.argv[2] not in ("mpi", "alone"):
        sys.exit(__doc__)
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    ranks, nodes, dumps = map(int, sys.argv[3:6])
    with tempfile.TemporaryDirectory() as scratch:
        measure(Bench(Path(sys.argv[1]).resolve(), Path(scratch)),
                Job(sys.argv[2] == "mpi", ranks, nodes, dumps, [*sys.argv, "off"][6]), 1)


if __name__ == "__main__":
    main()
