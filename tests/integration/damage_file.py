"""Turns a snapshot into a sound HDF5 file with absurd contents. Usage: damage_file.py FILE HOW"""

import sys

import h5py
import numpy as np

with h5py.File(sys.argv[1], "a") as file:
    how = sys.argv[2]
    name = {"cycle": "paths", "deep": "paths", "ranks": "run"}.get(how, "samples")
    table = file[name][:]
    del file[name]
    if how == "cycle":
        table["parent"][1] = 2
    elif how == "deep":
        table = np.resize(table, 100_000)
        table["parent"] = np.arange(len(table)) - 1
    elif how == "ranks":
        table["ranks"] = 2**31 - 1
    elif how == "time":
        table["exclusive_ns"] = -5
    elif how == "overflow":
        table = np.resize(table, 200)
        table["exclusive_ns"] = 2**56
    elif how == "type":
        table = table.astype([(column, "f8") if column == "calls" else (column, table.dtype[column])
                              for column in table.dtype.names])

    if how == "rows":
        file.create_dataset(name, (10**12,), table.dtype, chunks=(10,))
    elif how == "link":
        file[name] = h5py.ExternalLink("elsewhere.h5", name)
    else:
        file[name] = table
