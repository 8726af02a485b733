"""Runs the stepprof command, so that there is one reader of each format and one set of checks."""

from __future__ import annotations

import json
import subprocess
import tempfile
import warnings
from collections.abc import Generator, Sequence
from typing import Any

Json = dict[str, Any]


class Error(Exception):
    """The library or the command is missing, or the command has refused a run or an option."""


class RunWarning(UserWarning):
    """What the command says beside a result, such as that ranks are missing."""


def _messages(text: bytes) -> list[str]:
    return [line.removeprefix("stepprof: ") for line in text.decode(errors="replace").splitlines()]


def objects(command: Sequence[str]) -> Generator[Json, None, None]:
    """The JSON object of each line, as it comes. Closing the generator ends the command."""
    # A second pipe could fill up while the first is being read.
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors)
        except OSError as error:
            raise Error(f"cannot run {command[0]}: {error.strerror}; put it on the PATH, or give "
                        "its place as Run(path, command=...)") from error
        with process:
            try:
                yield from (json.loads(line) for line in process.stdout or ()
                            if line.endswith(b"\n"))
                status = process.wait()
            finally:
                process.kill()
        errors.seek(0)
        messages = _messages(errors.read())
    if status != 0:
        raise Error("; ".join(messages) or f"{command[0]} ended with status {status}")
    for message in messages:
        warnings.warn(message, RunWarning, stacklevel=3)
