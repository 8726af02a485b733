"""Prints the attributes, tables and columns of a run's files that docs/format.md does not name.

Usage: undocumented_names.py RUN
"""

import sys
from pathlib import Path

import h5py

page = (Path(__file__).parents[2] / "docs/format.md").read_text(encoding="utf-8")
with h5py.File(min(Path(sys.argv[1]).glob("*.h5"))) as snapshot:
    names = {*snapshot.attrs, *snapshot}.union(*(table.dtype.names for table in snapshot.values()))
for name in sorted(names):
    if f"`{name}`" not in page:
        print(name)
