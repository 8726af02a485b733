#!/usr/bin/env python3
"""Puts real pairs of the heat solver through a 5% gate. docs/comparing.md has the method.

Usage: scorecard.py BUILD_DIR

A noisy machine may leave any number inconclusive, but no answer may be wrong.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

PAIRS = 20
SOLVER = "heat --size 160 --steps 30 --checkpoint-every "
USUAL = SOLVER + "6"
PLANTED = SOLVER + "5"  # Six checkpoints in place of five.


def answer(after, environment):
    with tempfile.TemporaryDirectory() as scratch:
        result = subprocess.run(
            ["stepprof", "diff", "--launch", "--fail-above", "5%", "--format", "json", USUAL,
             after], cwd=scratch, env=environment, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1, 3):
        sys.exit(result.stderr)
    diff = json.loads(result.stdout)
    named = ["/".join(row["path"]) for row in diff["rows"] if row["gate"] == "fail"]
    return " ".join([diff["gate"]["outcome"], *named])


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    environment = {**os.environ, "OMP_NUM_THREADS": "1",
                   "PATH": f"{build / 'bin'}:{build / 'examples'}:{os.environ['PATH']}"}
    wrong = 0
    for title, after, right in (("identical", USUAL, "pass"),
                                ("20% planted", PLANTED, "fail write_checkpoint")):
        for text, count in Counter(answer(after, environment) for _ in range(PAIRS)).items():
            print(f"{title}: {count} of {PAIRS} {text}", flush=True)
            wrong += count if text not in (right, "inconclusive") else 0
    sys.exit(f"{wrong} answers are wrong" if wrong else 0)


if __name__ == "__main__":
    main()
