"""Tests of the Python package. Each runs in a directory of its own, with `subject` on the PATH."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import stepprof


def start(*scenario, **variables):
    return subprocess.Popen(["subject", *scenario], stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL,
                            env={**os.environ, "STEPPROF_OUTPUT": "run", **variables})


class Package(unittest.TestCase):
    def setUp(self):
        os.chdir(tempfile.mkdtemp(dir="."))
        self.addCleanup(os.chdir, "..")
        self.run_ = stepprof.Run("run")

    def test_frames_hold_what_the_command_gives(self):
        start("steps", "3").wait()
        report = self.run_.report(["interval", "rank"], phase="solve", steps=(2, 3), ranks=[0],
                                  metrics={"twice": "2*calls"})
        sweeps = report.rows[report.rows.region == "sweep"]
        self.assertEqual(list(sweeps.path), [("main", "sweep")] * 2)
        self.assertEqual(list(sweeps.step), [2, 3])
        self.assertEqual(list(sweeps["metrics.twice.exclusive"]), [4, 4])
        self.assertEqual(list(report.values["max"]), [2, 3])
        given = json.loads(subprocess.check_output(
            "stepprof report run --steps 2:3 --flat --format json".split()))["rows"][0]
        self.assertEqual(sweeps.exclusive_ns.sum(), given["exclusive_ns"])
        self.assertEqual(self.run_.info()["metadata"], {"mesh": "256x256"})

    def test_what_was_not_measured_is_missing_and_the_rest_stays_whole(self):
        start("steps", "1", STEPPROF_COUNTERS="NO_SUCH").wait()
        report = self.run_.report("interval")
        self.assertEqual(report.rows.step.dtype, "Int64")
        self.assertEqual(report.rows.calls.dtype, "int64")
        self.assertTrue(report.rows["counters.NO_SUCH.inclusive"].isna().all())
        self.assertEqual(self.run_.report(steps=0).values["count"].sum(), 0)

    def test_watch_gives_an_interval_while_the_program_waits(self):
        with start("paused", "2") as subject:
            periods = self.run_.watch(start_timeout=60)
            first = next(periods)
            self.assertIsNone(subject.poll())
            for name in "ready", "dumped", "flushed":
                Path(name).touch()
            labels = [(period.phase, period.step) for period in (first, *periods)]
        self.assertEqual(labels, [("first", 0), ("second", 1), ("second", 2), (None, None)])
        self.assertIn("calls", first.rows)

    def test_leaving_a_watch_ends_its_command(self):
        with start("paused", "2") as subject:
            for _ in self.run_.watch():
                break
            children = Path(f"/proc/self/task/{os.getpid()}/children")
            if children.exists():
                self.assertEqual(children.read_text().split(), [str(subject.pid)])
            subject.kill()
        self.assertEqual(len(list(self.run_.watch(timeout=0.5))), 2)

    def test_faults_are_errors_and_remarks_are_warnings(self):
        with self.assertRaisesRegex(stepprof.Error, "run: No such file"):
            self.run_.report()
        with self.assertRaisesRegex(stepprof.Error, "cannot run ./nowhere"):
            stepprof.Run("run", command="./nowhere").info()
        start("steps", "2").wait()
        next(Path("run").glob("interval-000001.*")).write_text("damaged")
        with self.assertRaisesRegex(stepprof.Error, "interval-000001"):
            self.run_.report()
        with self.assertWarnsRegex(stepprof.RunWarning, "interval-000001"):
            self.assertFalse(stepprof.Run("run", skip_damaged=True).report().rows.empty)


if __name__ == "__main__":
    unittest.main()
