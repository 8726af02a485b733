"""The promises, checked against what each process itself wrote down and what h5py finds."""

import json
import signal
import subprocess
import time
from collections import Counter, defaultdict

import h5py

# The stated bounds in seconds, and an allowance for a machine that is busy with other trials.
BOUNDS = {"dump": 2, "flush": 30, "exit": 42}
ALLOWANCE = 5
# For so long, a run that has had no collector yet is taken to be starting.
START_UP = 30


class Published:
    """One series of one rank, added up."""

    def __init__(self):
        self.calls, self.work_ns, self.values = Counter(), Counter(), Counter()
        self.periods, self.elapsed_ns = [], 0

    def ended(self):
        return any(period["ending"] in (b"exit", b"death") for period in self.periods)

    def totals(self):
        return self.calls, self.work_ns, self.elapsed_ns


def read_series(directory, series):
    ranks = defaultdict(Published)
    for path in sorted(directory.glob(f"{series}*.h5")):
        with h5py.File(path, locking=False) as file:
            tables = {name: file[name][:] for name in file}
        for row in tables["processes"]:
            ranks[row["rank"]].periods.append(row)
        for row in tables["samples"]:
            rank = ranks[row["rank"]]
            rank.elapsed_ns += row["exclusive_ns"] if row["thread"] == 0 else 0
            if tables["paths"][row["path"]]["name"] == b"work":
                rank.calls[row["thread"]] += row["calls"]
                rank.work_ns[row["thread"]] += row["exclusive_ns"]
        for row in tables["values"]:
            ranks[row["rank"]].values.update(count=row["count"], sum=row["sum"])
    return ranks


def check_program(rank, output):
    """Returns how long it has waited."""
    status, truth = rank.process.returncode, rank.truth()
    printed = rank.files["out"].read_bytes()
    if rank.killed and status == -signal.SIGKILL:
        assert printed in (b"", output), "the output has changed"
    else:
        assert (status, printed) == (7, output), f"status {status} and output {printed}"
    exit_ns = rank.ended_ns - truth.exit_began_ns if truth.exit_began_ns else 0
    waits = {"dump": truth.dump_ns / 1e9, "flush": truth.flush_ns / 1e9, "exit": exit_ns / 1e9}
    for what, seconds in waits.items():
        assert seconds < BOUNDS[what] + ALLOWANCE, f"a {what} has taken {seconds:.1f} s"
    return Counter(waits)


def check_series(rank, published, exact):
    periods, truth = published.periods, rank.truth()
    for earlier, later in zip(periods, periods[1:]):
        assert later["first_index"] == earlier["index"] + 1, "a period is missing or repeated"
        assert later["begin_ns"] == earlier["end_ns"], "time is missing or repeated"
    # A process that is killed may be between an event and its own note of it.
    slack = 1 if rank.killed else 0
    for thread, made in enumerate([truth.calls, truth.other_calls]):
        least = made if exact else 0
        assert least <= published.calls[thread] <= made + slack, \
            f"thread {thread} made {made} calls, and {published.calls[thread]} are published"
    if exact and not rank.scribbled:
        assert 0 <= published.values["count"] - truth.values <= slack, "values are missing"
        assert abs(published.values["sum"] - 2 * published.values["count"]) <= 2 * slack, "a sum"
    if exact and not rank.scribbled and not rank.killed:
        assert published.work_ns[0] == truth.work_ns, "the time of a region is wrong"
        assert published.elapsed_ns == periods[-1]["end_ns"] - periods[0]["begin_ns"], "elapsed"


def info_of(job):
    info = subprocess.run([job.build / "bin/stepprof", "info", job.run_directory, "--format=json"],
                          capture_output=True, text=True)
    if info.returncode != 0 and not any(job.run_directory.glob("*.h5")):
        return {"state": "incomplete", "warnings": []}
    assert info.returncode == 0, info.stderr
    return json.loads(info.stdout)


def check(job, output):
    """Returns counts of what has happened, and the longest waits."""
    seen, longest = Counter(job.struck), Counter()
    info = info_of(job)
    if info["state"] == "running" and not any(job.run_directory.glob(".collector.*")):
        seen["jobs killed before they had a collector"] += 1
        time.sleep(START_UP)
        info = info_of(job)
    read_series(job.run_directory, "open")
    intervals = read_series(job.run_directory, "interval")
    ticks = read_series(job.run_directory, "tick")
    errors = job.errors()
    gave_up = "does not answer" in errors or "cannot write" in errors
    assert "nothing more is published" not in errors, "a collector was not replaced"

    undisturbed = True
    for number, rank in enumerate(job.ranks):
        longest |= check_program(rank, output)
        own = "" if len(job.ranks) == 1 else str(number)
        signs = ["shared memory is damaged", "never came out of an event"]
        warned = any(sign in text and own in text.partition(":")[0].replace("0-2", "0,1,2")
                     for text in info["warnings"] for sign in signs)
        # With no collector left to store a warning, the run says that the end is missing.
        if rank.scribbled and (warned or rank.maybe_orphaned and not intervals[number].ended()):
            seen["ranks whose damage was reported"] += 1
            undisturbed = False
            continue
        assert not warned, f"rank {number} is taken for damaged"

        outlived = not rank.maybe_orphaned or not (rank.killed or gave_up)
        unborn = rank.killed and rank.truth().calls + rank.truth().other_calls == 0
        series = [intervals[number], *([ticks[number]] if job.plan.ticks else [])]
        for published in series:
            assert published.ended() or unborn or not outlived, f"rank {number} has no end"
            check_series(rank, published, exact=published.ended())
        exact = all(published.ended() for published in series)
        if exact and not rank.killed:
            assert series[0].totals() == series[-1].totals(), "ticks and intervals differ"
        seen["ranks with exact totals" if exact else "ranks that outlived their collector"] += 1
        undisturbed &= exact and not (rank.killed or rank.scribbled or gave_up)

    assert info["state"] != "running", "the run is over and reads as running"
    assert info["state"] == "complete" or not undisturbed, f"incomplete: {info['warnings']}"
    return seen, longest
