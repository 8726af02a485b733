"""Regions for stepprof to time; and its runs, and other tools' profiles, as pandas data frames."""

from typing import TYPE_CHECKING

from .command import Error, RunWarning
from .recording import Status, actuator, dump, flush, metadata, stop_requested, value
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

__all__ = ["Error", "Period", "Region", "Report", "Run", "RunWarning", "Status", "actuator", "dump",
           "flush", "metadata", "region", "stop_requested", "value"]
