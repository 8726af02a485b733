"""Checks a run of `subject never_pausing` from its files alone, without stepprof's reader.

Usage: check_sums.py RUN. Prints the number of intervals and the calls of "inner".
"""

import sys
from collections import Counter
from pathlib import Path

import h5py

files = sorted(Path(sys.argv[1]).glob("interval-*.h5"))
calls = Counter()
ends = {}
for file in files:
    with h5py.File(file, locking=False) as snapshot:
        samples, threads, paths = (snapshot[name][:] for name in ["samples", "threads", "paths"])
    assert set(samples["thread"]) <= set(threads["thread"]), file
    for row in threads:
        thread = row["thread"]
        own = samples[samples["thread"] == thread]
        assert own["exclusive_ns"].sum() == row["elapsed_ns"], (file, thread)
        if row["late"] and row["elapsed_ns"] == 0:
            continue
        # Each interval of a thread starts exactly where its previous one ended.
        start = row["end_ns"] - row["elapsed_ns"]
        assert start == ends.get(thread, start), (file, thread)
        ends[thread] = row["end_ns"]
        for sample in own:
            calls[thread, paths["name"][sample["path"]]] += sample["calls"]
        assert calls[thread, b"outer"] - calls[thread, b"inner"] in (0, 1), (file, thread)
print(len(files), sum(count for (_, name), count in calls.items() if name == b"inner"))
