"""The built command, and what its --help says. The variable BUILD names the build tree."""

import functools
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"]).resolve()

ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("STEPPROF_", "OMP_", "OMPI_", "PMI_", "SLURM_", "COLUMNS"))
}
ENVIRONMENT.update(
    SOURCE=str(SOURCE), BUILD=str(BUILD), PATH=f"{BUILD}/bin:{os.environ['PATH']}"
)


@dataclass(frozen=True)
class Option:
    letter: str
    name: str
    value: str
    help: str


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]  # Those after "stepprof".
    options: list[Option]
    examples: list[str]

    @property
    def name(self) -> str:
        return " ".join(("stepprof", *self.words))


def stepprof(*words: str, folder: Optional[Path] = None) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [BUILD / "bin/stepprof", *words],
        env=ENVIRONMENT, cwd=folder, capture_output=True, encoding="utf-8", check=False,
    )


def _entries(text: str, title: str) -> list[str]:
    """Those of a section of --help, with their wrapped lines joined by two blanks."""
    section = re.search(rf"^{title}:\n((?:  .*\n)+)", text, re.MULTILINE)
    unwrapped = re.sub(r"\n {3,}", "  ", section[1] if section else "")
    return [line.strip() for line in unwrapped.splitlines()]


def _option(entry: str) -> Option:
    parts = re.fullmatch(r"(?:(-\w), )?(--\S+)(?: (\S+))?  +(.+)", entry)
    assert parts, entry
    return Option(parts[1] or "", parts[2], parts[3] or "", " ".join(parts[4].split()))


@functools.cache
def commands(*words: str) -> list[Command]:
    """The command with these words, and all under it."""
    result = stepprof(*words, "--help")
    assert result.returncode == 0, result.stderr
    text = result.stdout
    found = [
        Command(words, [_option(e) for e in _entries(text, "Options")], _entries(text, "Examples"))
    ]
    for entry in _entries(text, "Commands"):
        found += commands(*words, entry.split()[0])
    return found
