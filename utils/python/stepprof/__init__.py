"""stepprof's runs, and other tools' profiles, as pandas data frames."""

from .command import Error, RunWarning
from .run import Period, Report, Run

__all__ = ["Error", "Period", "Report", "Run", "RunWarning"]
