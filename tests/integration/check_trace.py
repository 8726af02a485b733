"""Checks a run's trace against its profile, from the files alone.

Usage: check_trace.py RUN. Fails unless each thread has the same calls and exclusive times in both,
in each interval that it has segments of. Prints what the trace holds.
"""

import sys
from collections import Counter
from pathlib import Path

import h5py

ENTER, EXIT, GHOST_ENTER, GHOST_EXIT, SEND, RECEIVE, COLLECTIVE = range(7)


def names_of(file):
    names = [()]
    for path in file["paths"][1:]:
        names.append(names[path["parent"]] + (path["name"],))
    return names


def thread_of(row):
    return row["rank"], row["process"], row["thread"]


def add_transfer(rank, kind, row):
    if kind == COLLECTIVE:
        parts[row["communicator"], row["number"], row["peer"], row["members"]] += 1
    else:
        ranks = (rank, row["peer"]) if kind == SEND else (row["peer"], rank)
        ends[kind][ranks, row["communicator"], row["tag"], row["number"], row["bytes"]] += 1


def add_segment(segment, names, events, transfers):
    key = segment["interval"], thread_of(segment)
    covered.add(key)
    stack, time = [0], segment["begin_ns"]
    transfers = iter(transfers[segment["first_transfer"]:][:segment["transfers"]])
    for now, kind, path, site in events[segment["first_event"]:][:segment["events"]].tolist():
        traced[key, names[stack[-1]], "time"] += now - time
        time = now
        traced[key, names[path], "calls"] += kind == ENTER
        if kind in (ENTER, GHOST_ENTER):
            stack.append(path)
        elif kind in (EXIT, GHOST_EXIT):
            assert stack.pop() == path
        elif kind <= COLLECTIVE:
            assert site >= 0
            add_transfer(segment["rank"], kind, next(transfers))
    assert stack == [0]
    traced[key, (), "time"] += segment["end_ns"] - time


run = Path(sys.argv[1])
traced, profiled, parts, covered = Counter(), Counter(), Counter(), set()
ends = {SEND: Counter(), RECEIVE: Counter()}
for name in run.glob("trace/*.h5"):
    with h5py.File(name, locking=False) as file:
        tables = names_of(file), file["events"][:], file["transfers"][:]
        for segment in file["segments"][:]:
            add_segment(segment, *tables)
for name in run.glob("interval-*.h5"):
    with h5py.File(name, locking=False) as file:
        names = names_of(file)
        for row in file["samples"][:]:
            key = file["run"][0]["index"], thread_of(row)
            if key in covered:
                profiled[key, names[row["path"]], "time"] += row["exclusive_ns"]
                profiled[key, names[row["path"]], "calls"] += row["calls"]
assert +traced == +profiled, (traced - profiled, profiled - traced)
assert all(count == key[-1] for key, count in parts.items()), parts

matched = sum((ends[SEND] & ends[RECEIVE]).values())
print("intervals", *sorted({interval for interval, _ in covered}))
print("ranks", *sorted({thread[0] for _, thread in covered}))
print(sum(count for key, count in traced.items() if key[-1] == "calls"), "calls")
print(matched, "messages,", sum(sum(end.values()) for end in ends.values()) - 2 * matched,
      "unmatched,", len(parts), "collectives")
