"""Prints the attributes, tables and columns of a run's files that docs/format.md does not name.

Usage: undocumented_names.py RUN
"""

import sys
from pathlib import Path

import h5py

page = (Path(__file__).parents[2] / "docs/format.md").read_text(encoding="utf-8")
names = set()
for file in Path(sys.argv[1]).glob("*.h5"):
    with h5py.File(file) as snapshot:
        names.update(snapshot.attrs, snapshot, *(table.dtype.names for table in snapshot.values()))
for name in sorted(names):
    if f"`{name}`" not in page:
        print(name)
