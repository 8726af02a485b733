"""The planted faults, and what a diagnosis has to say of each."""

import json
import os
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

# For each pattern its fault, and whether the culprit, the others or all are behind it.
AMONG_RANKS = {
    "late-sender": ("late-sender", "culprit"),
    "late-receiver": ("late-receiver", "culprit"),
    "polled-sender": ("late-sender", "culprit"),
    "straggler": ("load-imbalance", "culprit"),
    "straggler-at-all-to-all": ("load-imbalance", "culprit"),
    "rising-work": ("load-imbalance", "culprit"),
    "late-broadcast": ("late-sender", "culprit"),
    "late-scatter": ("late-sender", "culprit"),
    "early-reduce": ("late-sender", "others"),
    "early-gather": ("late-sender", "others"),
    "chain": ("serialization", "all"),
    "moving-straggler": ("load-imbalance", "all"),
    "tiny-messages": ("small-messages", "culprit"),
    "huge-messages": ("large-transfer", "culprit"),
    "server": ("serialization", "culprit"),
    "serial-section": ("serialization", "culprit"),
    "tiny-writes": ("small-io", "culprit"),
    "huge-writes": ("io-bound", "culprit"),
    "slowing": ("slowdown-over-time", "all"),
    "tiny-regions": ("profiler-overhead", "culprit"),
    "repeated-work": ("poor-scaling", "all"),
}
IN_ANY_THREADS = [
    "straggler",
    "rising-work",
    "moving-straggler",
    "serial-section",
    "tiny-writes",
    "slowing",
]
PATTERNS = {
    **AMONG_RANKS,
    **{
        f"{kind}-{name}": AMONG_RANKS[name]
        for kind in ("omp", "pthread")
        for name in IN_ANY_THREADS
    },
    "omp-chain": ("serialization", "all"),
    "omp-critical": ("lock-contention", "all"),
    "pthread-mutex": ("lock-contention", "all"),
}
SYLLABLES = ["ka", "lo", "mir", "sen", "tu", "vex", "dor", "pha", "ni", "gru"]


@dataclass
class Plan:
    pattern: str
    workers: int = 3
    culprit: int = 1
    steps: int = 12
    base_us: int = 10_000
    extra_us: int = 30_000
    names: tuple = ("step", "work", "guilty")
    dumps: bool = True

    @staticmethod
    def at_random(pattern, seed):
        draw = random.Random(f"{pattern} {seed}")
        workers = draw.randint(3, 6)
        names = [
            f"{''.join(draw.sample(SYLLABLES, 3))}{number}" for number in draw.sample(range(99), 3)
        ]
        return Plan(
            pattern,
            workers,
            draw.randrange(workers),
            draw.randint(10, 14),
            draw.randint(20_000, 40_000),
            draw.randint(30_000, 75_000),
            tuple(names),
        )

    @property
    def is_threaded(self):
        return self.pattern not in AMONG_RANKS

    @property
    def region(self):
        return "tiny" if self.pattern == "tiny-regions" else self.names[2]

    def command(self, form="faulty", ranks=None):
        words = [
            self.pattern,
            form,
            self.workers,
            self.culprit,
            self.steps,
            self.base_us,
            self.extra_us,
            *self.names,
            *([] if self.dumps else ["nodump"]),
        ]
        launcher = ["mpirun", "-np", ranks or self.workers, "planted-ranks"]
        return [
            str(word) for word in (["planted-threads"] if self.is_threaded else launcher) + words
        ]


class Bench:
    """A directory in which the commands of a build run."""

    def __init__(self, build, directory):
        folders = [Path(build, folder) for folder in ("bin", "examples", "tests/diagnosis")]
        self.directory = Path(directory)
        self.environment = {
            **os.environ,
            "OMP_WAIT_POLICY": "passive",
            "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
        }

    def start(self, *words, **options):
        return subprocess.Popen(
            [str(word) for word in words],
            cwd=self.directory,
            text=True,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **options,
        )

    def attempt(self, *words):
        process = self.start(*words)
        out, err = process.communicate()
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def run(self, *words):
        result = self.attempt(*words)
        assert result.returncode == 0, f"{words}: {result.stderr}"
        return result.stdout

    def json(self, command, *words):
        return json.loads(self.run("stepprof", command, "--format", "json", *words))

    def record(self, name, plan, form="faulty", options=(), ranks=None):
        runtimes = ["--io", "--locks"] + (["--openmp"] if plan.pattern.startswith("omp") else [])
        self.run(
            "stepprof", "run", "-o", name, *runtimes, *options, "--", *plan.command(form, ranks)
        )
        return name

    def diagnose(self, name, plan, form="faulty", options=()):
        """Poor scaling shows only beside a run on one rank."""
        runs = [self.record(name, plan, form, options)]
        if plan.pattern == "repeated-work":
            runs.append(self.record(name + "-alone", plan, form, ranks=1))
        return self.json("diagnose", *runs)

    def mistakes(self, finding, plan, run):
        """In which of its fault, region and workers a finding differs from what was planted."""
        fault, behind = PATTERNS[plan.pattern]
        culprit = plan.culprit
        if plan.is_threaded:
            values = self.json("report", run, "--by", "thread")["values"]
            culprit = next(value["thread"] for value in values if value["name"] == "culprit")
        everyone = list(range(plan.workers))
        expected = {
            "culprit": [culprit],
            "all": everyone,
            "others": [worker for worker in everyone if worker != culprit],
        }[behind]
        # A finding about the initial thread alone is one about its process.
        named = (finding["threads"] or [0]) if plan.is_threaded else finding["ranks"]
        is_right = {
            "fault": finding["fault"] == fault,
            "region": finding["path"][-1:] == [plan.region],
            "workers": named == expected,
        }
        return [what for what, right in is_right.items() if not right]
