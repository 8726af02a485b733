#!/usr/bin/env python3
"""Runs jobs under random faults and checks stepprof's promises. docs/reliability.md has the method.

A trial's number is its seed, so `--first N --trials 1` plans the same faults again.
"""

import argparse
import ctypes
import sys
import tempfile
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

from checks import check
from job import Job, expected_output
from plan import plan_of

PR_SET_CHILD_SUBREAPER = 36


def trial(arguments):
    seed, build, output = arguments
    # Collectors are orphans. Adopting them lets us find, signal and reap our own and no others.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    plan = plan_of(seed)
    with tempfile.TemporaryDirectory() as scratch:
        job = Job(build, Path(scratch), plan)
        try:
            job.run()
            return seed, None, *check(job, output)
        except AssertionError as failure:
            return seed, f"{failure}\n{plan}\n{job.errors()}", Counter(), {}
        finally:
            job.clean_up()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda text: Path(text).resolve())
    parser.add_argument("--trials", type=int, default=500)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()

    output = expected_output(options.build)
    seeds = range(options.first, options.first + options.trials)
    counts, longest, failed = Counter(), Counter(), 0
    with Pool(options.jobs) as pool:
        for seed, failure, seen, waits in pool.imap_unordered(
                trial, [(seed, options.build, output) for seed in seeds]):
            if failure:
                failed += 1
                print(f"trial {seed} failed: {failure}", flush=True)
            counts += seen
            longest |= Counter(waits)

    for what, count in sorted(counts.items()):
        print(f"{count:6}  {what}")
    for what, seconds in sorted(longest.items()):
        print(f"{seconds:6.2f}  s, the longest {what}")
    print(f"{options.trials - failed} of {options.trials} trials passed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
