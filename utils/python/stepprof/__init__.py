"""Regions for stepprof to time; and its runs, and other tools' profiles, as pandas data frames."""

from typing import TYPE_CHECKING

from .command import Error, RunWarning
from .recording import Status, dump, flush, metadata, value
from .regions import Region, region

if TYPE_CHECKING:
    from .run import Period, Report, Run
else:
    def __getattr__(name):
        # A program that only records has no use for pandas, which is slow to load.
        if name not in ("Period", "Report", "Run"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import run
        return getattr(run, name)

    def __dir__():
        return sorted({*globals(), *__all__})

__all__ = ["Error", "Period", "Region", "Report", "Run", "RunWarning", "Status", "dump", "flush",
           "metadata", "region", "value"]
