"""From the rows of the command's JSON to data frames."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas

from .command import Json

_NESTED = ("counters", "metrics")
_TEXTS = ("path", "region", "phase", "name")
_FRACTIONS = ("imbalance", "sum", "min", "max", "last")


def _flattened(row: Json) -> Json:
    flat: Json = {}
    for key, value in row.items():
        if key == "path":
            flat.update(path=tuple(value), region=value[-1] if value else None)
        elif key in _NESTED:
            for name, figures in value.items():
                for part in ("inclusive", "exclusive"):
                    flat[f"{key}.{name}.{part}"] = figures[part] if figures else None
        else:
            flat[key] = value
    return flat


def _column(name: str, cells: list[Any]) -> pandas.Series:
    if name in _FRACTIONS or name.startswith("metrics."):
        return pandas.Series(cells, dtype="float64")
    if name not in _TEXTS and all(cell is None or type(cell) is int for cell in cells):
        # With a gap among them, pandas would by itself round the others to floats.
        return pandas.Series(cells, dtype="Int64" if None in cells else "int64")
    return pandas.Series(cells, dtype=None if cells else object)


def frame_of(rows: list[Json], columns_if_empty: Sequence[str]) -> pandas.DataFrame:
    flat = [_flattened(row) for row in rows]
    names = dict.fromkeys(name for row in flat for name in row) or columns_if_empty
    return pandas.DataFrame(
        {name: _column(name, [row.get(name) for row in flat]) for name in names})
