"""A job of `subject victim` processes that share a collector, and the faults that can befall it."""

import contextlib
import os
import random
import resource
import signal
import struct
import subprocess
import tempfile
import time
from collections import Counter, namedtuple
from pathlib import Path

from plan import STEPS

PROGRAMS = "tests/integration/programs"
Truth = namedtuple("Truth", "pid calls other_calls values work_ns dump_ns flush_ns exit_began_ns")
TRUTH = struct.Struct("8q")


def expected_output(build):
    with tempfile.NamedTemporaryFile() as truth:
        truth.truncate(TRUTH.size)
        return subprocess.run([build / PROGRAMS / "subject", "victim", str(STEPS)],
                              env={"STEPPROF_ENABLE": "0", "TRUTH": truth.name},
                              stdout=subprocess.PIPE).stdout


def read(path):
    """Nothing if the process has gone."""
    with contextlib.suppress(OSError):
        return Path(path).read_text(errors="replace")
    return ""


def descendants(pid):
    with contextlib.suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in read(task / "children").split():
                yield int(child)
                yield from descendants(child)


def send(pid, number):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def reap_orphans():
    """Returns whether none is left. A killed one may have a thread in the kernel for a while."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0] != 0:
            pass
    except ChildProcessError:
        return True
    return False


class Rank:
    def __init__(self, job, number):
        self.files = {name: job.scratch / f"{name}.{number}" for name in ["truth", "out", "err"]}
        self.files["truth"].write_bytes(bytes(TRUTH.size))
        self.killed = self.scribbled = False
        # Whether a collector has died since this process was last seen to have one.
        self.maybe_orphaned = False
        self.ended_ns = None

        faulty = job.build / PROGRAMS / "faulty"
        launcher = [faulty / "bin/stepprof", "run", "--"] if job.plan.launcher else []
        size = 128 << 10 if job.plan.cramped else resource.getrlimit(resource.RLIMIT_FSIZE)[0]
        with self.files["out"].open("w") as out, self.files["err"].open("w") as err:
            self.process = subprocess.Popen(
                [*launcher, job.build / PROGRAMS / "subject", "victim", str(STEPS)],
                env={"LD_LIBRARY_PATH": next(faulty.rglob("libstepprof.so*")).parent,
                     "FAULTY_DISK": job.scratch / "disk", "TRUTH": self.files["truth"],
                     "PMI_RANK": str(number), "PMI_SIZE": str(job.plan.ranks),
                     "STEPPROF_OUTPUT": job.run_directory, "STEPPROF_RUN_ID": "job",
                     "STEPPROF_EVERY": "50ms" if job.plan.ticks else "", "STEPPROF_MPI": "0"},
                stdout=out, stderr=err,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))

    def truth(self):
        return Truth(*TRUTH.unpack(self.files["truth"].read_bytes()))

    def live_pid(self):
        pid = self.truth().pid
        ours = pid in descendants(os.getpid())
        return pid if ours and read(f"/proc/{pid}/cmdline") else None

    def arena(self):
        """The path through which its shared memory can be opened."""
        with contextlib.suppress(OSError):
            for link in Path(f"/proc/{self.live_pid()}/fd").iterdir():
                if os.readlink(link).startswith("/memfd:stepprof"):
                    return link
        return None

    def note_end(self):
        if self.ended_ns is None and self.truth().pid and not self.live_pid():
            self.ended_ns = time.monotonic_ns()


class Job:
    def __init__(self, build, scratch, plan):
        self.build, self.scratch, self.plan = build, scratch, plan
        self.run_directory = scratch / "run"
        self.struck = Counter()
        self.ranks = []

    def run(self):
        self.ranks = [Rank(self, number) for number in range(self.plan.ranks)]
        start = time.monotonic()
        for moment, action, *arguments in self.plan.events:
            self.wait(lambda: time.monotonic() >= start + moment)
            getattr(self, action)(*arguments)
        self.wait(lambda: all(rank.process.poll() is not None for rank in self.ranks))
        self.wait(reap_orphans)

    def wait(self, is_over):
        deadline = time.monotonic() + 120
        while True:
            over = is_over()
            for rank in self.ranks:
                rank.note_end()
            if over:
                return
            assert time.monotonic() < deadline, "a process hangs"
            time.sleep(0.005)

    def clean_up(self):
        for pid in list(descendants(os.getpid())):
            send(pid, signal.SIGKILL)
        for rank in self.ranks:
            rank.process.wait()
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()

    def errors(self):
        return "".join(read(rank.files["err"]) for rank in self.ranks)

    def collectors(self):
        return [pid for pid in descendants(os.getpid())
                if read(f"/proc/{pid}/cmdline").split("\0")[0].endswith("stepprof-collector")]

    def kill_rank(self, number):
        rank = self.ranks[number]
        if pid := rank.live_pid():
            with contextlib.suppress(OSError, TypeError):
                mapped = f" {os.stat(rank.arena()).st_ino} "
                if any(mapped in read(f"/proc/{each}/maps") for each in self.collectors()):
                    rank.maybe_orphaned = False
            send(pid, signal.SIGKILL)
            rank.killed = True
            self.struck["ranks killed"] += 1

    def kill_collector(self):
        for pid in self.collectors():
            send(pid, signal.SIGKILL)
            self.wait(lambda: pid not in self.collectors())
            self.struck["collectors killed"] += 1
            for rank in self.ranks:
                rank.maybe_orphaned = True

    def kill_all(self):
        for number in range(len(self.ranks)):
            self.kill_rank(number)
        self.kill_collector()

    def stop_collector(self):
        for pid in self.collectors():
            send(pid, signal.SIGSTOP)
            self.struck["collectors stopped"] += 1

    def resume_collector(self):
        for pid in self.collectors():
            send(pid, signal.SIGCONT)

    def spoil_disk(self, state):
        (self.scratch / f"disk.{state}").touch()
        self.struck[f"spells of a {state} disk"] += 1

    def mend_disk(self, state):
        (self.scratch / f"disk.{state}").unlink(missing_ok=True)

    def scribble(self, number, seed):
        """Overwrites a few runs of bytes within the part that is in use."""
        choose, rank = random.Random(seed), self.ranks[number]
        with contextlib.suppress(OSError, TypeError), open(rank.arena(), "r+b", 0) as arena:
            used = len(arena.read(1 << 16).rstrip(b"\0")) + 1
            rank.scribbled = True
            for _ in range(choose.choice([1, 1, 4, 32])):
                size = choose.choice([1, 4, 8, 8, 64, 512])
                data = choose.choice([bytes(size), b"\xff" * size, choose.randbytes(size)])
                os.pwrite(arena.fileno(), data, choose.randrange(choose.choice([1024, used, used])))
            self.struck["arenas scribbled on"] += 1
