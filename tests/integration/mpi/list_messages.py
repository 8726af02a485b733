"""Lists a run's messages from its files alone, summed over intervals and threads.

Usage: list_messages.py RUN. Prints lines such as "halo 0>1 2x 16B" for what rank 0 sent and
"halo 1<0 2x 16B" for what rank 1 received, under the outermost region.
"""

import sys
from collections import Counter
from pathlib import Path

import h5py

counts, sizes = Counter(), Counter()
for file in Path(sys.argv[1]).glob("interval-*.h5"):
    with h5py.File(file, locking=False) as snapshot:
        paths = snapshot["paths"][:]
        for row in snapshot["messages"][:] if "messages" in snapshot else []:
            path = paths[row["path"]]
            while path["parent"] > 0:
                path = paths[path["parent"]]
            arrow = ">" if row["direction"] == b"sent" else "<"
            key = f"{path['name'].decode()} {row['rank']}{arrow}{row['peer']}"
            counts[key] += row["messages"]
            sizes[key] += row["bytes"]
for key in sorted(counts):
    print(f"{key} {counts[key]}x {sizes[key]}B")
