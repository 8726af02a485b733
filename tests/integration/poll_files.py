"""Opens each interval file of a run with h5py the moment that it appears.

Usage: poll_files.py RUN COUNT. Prints the calls in each of the first COUNT intervals.
"""

import sys
import time
from pathlib import Path

import h5py

run, count = Path(sys.argv[1]), int(sys.argv[2])
calls = {}
print("polling", flush=True)
deadline = time.monotonic() + 300
while len(calls) < count:
    assert time.monotonic() < deadline
    # The newest file is the one most likely to be caught half written.
    newest = max((file for file in run.glob("interval-*.h5") if file not in calls), default=None)
    if newest:
        with h5py.File(newest, locking=False) as snapshot:
            calls[newest] = int(snapshot["samples"]["calls"].sum())
print(*(calls[file] for file in sorted(calls)))
