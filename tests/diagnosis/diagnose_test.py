"""diagnose on real programs. The planted faults are large, so a busy machine does not hide them."""

import json
import os
import shutil
import signal
import tempfile
import unittest
from pathlib import Path

from planted import Bench, Plan

BUILD = Path(os.environ["BUILD"])
SOURCE = Path(__file__).resolve().parents[2]
DATA = SOURCE.parent / "shared/data"
IS_OPEN_MPI = (BUILD / "tests/diagnosis/mpirun").resolve().parent.name == "openmpi"
STRAGGLER = Plan("straggler", workers=2, steps=4, base_us=5_000, extra_us=100_000)
NO_DELAYS = "[[rule]]\ngoal = 'confirm'\navoid = 'Perturbation'\n"


class InScratch(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.bench = Bench(BUILD, self.folder)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def assert_found(self, result, plan, run):
        self.assertTrue(result["findings"], result)
        self.assertEqual(self.bench.mistakes(result["findings"][0], plan, run), [], result)


class Stored(InScratch):
    def test_a_late_sender_is_named_with_the_call_that_waits_and_a_command_that_runs(self):
        plan = Plan("late-sender", steps=4, extra_us=150_000)
        result = self.bench.diagnose("run", plan, options=["--trace"])
        self.assert_found(result, plan, "run")
        finding = result["findings"][0]
        self.assertEqual(finding["object"]["path"][-1], "MPI_Recv")
        self.assertEqual(finding["object"]["ranks"], [2])
        self.assertIn("planted_ranks.c", self.bench.run("sh", "-c", finding["command"]))

    def test_classes_keep_a_straggler_and_nodes_say_that_they_hide_it(self):
        plan = Plan("straggler", steps=3, extra_us=150_000)
        self.bench.record("classes", plan, options=["--reduce", "classes"])
        self.bench.run("stepprof", "pack", "classes", "-o", "classes.h5")
        self.assert_found(self.bench.json("diagnose", "classes.h5"), plan, "classes")
        result = self.bench.diagnose("nodes", plan, options=["--reduce", "nodes"])
        self.assertEqual(result["findings"], [])
        self.assertIn("is reduced", result["untested"][0]["reason"])

    def test_threads_that_queue_at_a_mutex_are_named(self):
        plan = Plan("pthread-mutex", steps=3, extra_us=150_000)
        self.assert_found(self.bench.diagnose("run", plan), plan, "run")

    @unittest.skipUnless(shutil.which("lmp") and IS_OPEN_MPI, "it needs LAMMPS and Open MPI")
    def test_lammps_with_most_atoms_on_rank_0(self):
        self.bench.run(
            "stepprof",
            "run",
            "-o",
            "run",
            "--",
            "mpirun",
            "-np",
            2,
            "lmp",
            "-log",
            "none",
            "-var",
            "steps",
            150,
            "-in",
            Path(__file__).with_name("in.lopsided"),
        )
        finding = self.bench.json("diagnose", "run")["findings"][0]
        self.assertEqual((finding["fault"], finding["ranks"]), ("load-imbalance", [0]))
        self.assertEqual(finding["object"]["ranks"], [1])

    @unittest.skipUnless(DATA.is_dir(), "the public profiles are not here")
    def test_the_regions_of_gromacs_that_lose_most_on_256_ranks(self):
        findings = self.bench.json("diagnose", *DATA.glob("tau-gromacs/*.ppk"))["findings"]
        # These are 15.4%, 12.7% and 12.3% of the 49.5 s that the run takes with its start-up.
        self.assertEqual(
            [
                (*finding["path"], round(finding["recoverable_ns"] / 1e9, 1))
                for finding in findings
                if finding["fault"] == "poor-scaling"
            ][:3],
            [("MPI_Sendrecv", 7.6), ("MPI_Bcast", 6.3), ("MPI_Recv", 6.1)],
        )

    def test_the_knowledge_in_the_manual_is_taken(self):
        page = (SOURCE / "docs/diagnosing.md").read_text()
        own = self.write("own.toml", page.split("```toml\n")[1].split("```")[0])
        plan = Plan("pthread-straggler", steps=2, names=("step", "work", "halo"))
        result = self.bench.json("diagnose", self.bench.record("run", plan), "--knowledge", own)
        self.assertIn("unexpected-share", [finding["fault"] for finding in result["findings"]])


class Experiments(InScratch):
    def diagnose(self, *options, command=STRAGGLER.command()):
        result = self.bench.attempt(
            "stepprof", "diagnose", "--format", "json", "-o", "runs", *options, "--", *command
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout), result.stderr.count("of at most")

    def test_a_budget_is_kept_and_a_larger_one_goes_on_from_the_same_runs(self):
        result, launched = self.diagnose("--max-runs", 2)
        self.assertEqual(
            [Path(run).name.split("-")[0] for run in result["runs"]], ["profile", "trace"]
        )
        self.assertEqual(launched, 2)
        self.assertIn("it needs --max-runs 6", json.dumps(result["untested"]))
        self.assertIsNone(result["findings"][0]["sensitivity"])

        result, launched = self.diagnose()
        self.assertEqual((len(result["runs"]), launched), (6, 4))
        self.assertIsNotNone((result["findings"] + result["in_slack"])[0]["sensitivity"])

    def test_an_adviser_launches_nothing_and_goes_on_from_what_was_submitted(self):
        own = self.write("own.toml", NO_DELAYS)
        rounds = []
        while True:
            result, launched = self.diagnose("--advise", "--knowledge", own)
            self.assertEqual(launched, 0)
            if not result["commands"]:
                break
            rounds.append(["--trace" in command for command in result["commands"]])
            self.assertLess(len(rounds), 4)
            self.bench.run("sh", "-ec", "\n".join(result["commands"]))
        self.assertEqual(rounds, [[False], [True]])
        self.assert_found(result, STRAGGLER, result["run"])

    def test_a_changed_program_is_run_again_and_confirms_the_finding(self):
        plan = Plan("late-sender", workers=2, steps=4, base_us=1_000, extra_us=300_000)
        for form in ("faulty", "repaired"):
            self.write("job.sh", " ".join(plan.command(form)))
            result, launched = self.diagnose("--max-runs", 1, command=["sh", "job.sh"])
            self.assertEqual(launched, 1)
        self.assertEqual(
            (result["checks"][0]["finding"]["fault"], result["checks"][0]["verdict"]),
            ("late-sender", "confirmed"),
        )

    def test_a_program_that_a_script_names_belongs_to_the_build(self):
        plan = Plan("pthread-straggler", steps=1)
        shutil.copy(BUILD / "tests/diagnosis/planted-threads", self.folder / "app")
        self.write("job.sh", "exec ./app " + " ".join(plan.command()[1:]))
        launches = []
        for addition in (b"", b"", b"rebuilt"):
            with open(self.folder / "app", "ab") as program:
                program.write(addition)
            launches.append(self.diagnose("--max-runs", 1, command=["sh", "job.sh"])[1])
        self.assertEqual(launches, [1, 0, 1])

    def test_an_interrupted_diagnosis_keeps_its_runs(self):
        os.mkfifo(self.folder / "reached")
        self.write(
            "job.sh",
            'if [ -n "$STEPPROF_TRACE" -a -p reached ]; then\n'
            "    echo >reached; exec sleep 600\nfi\n" + " ".join(STRAGGLER.command()),
        )
        first = self.bench.start("stepprof", "diagnose", "-o", "runs", "--", "sh", "job.sh")
        (self.folder / "reached").read_text()
        first.send_signal(signal.SIGTERM)
        self.assertIn("the same command goes on", first.communicate()[1])
        (self.folder / "reached").unlink()
        result, launched = self.diagnose("--max-runs", 2, command=["sh", "job.sh"])
        self.assertEqual((len(result["runs"]), launched), (2, 1))

    def test_the_neural_net_has_one_sweep_for_all_its_parts(self):
        shutil.copy(SOURCE / "examples/nnet/nnet.toml", self.folder)
        result, launched = self.diagnose(
            "--knowledge",
            "nnet.toml",
            "--explain",
            "--sweep",
            "1,2",
            command=["OMP_NUM_THREADS={p} nnet 2000 2"],
        )
        chosen = [
            move["text"] for move in result["trace"] if move["kind"] == "method" and move["done"]
        ]
        self.assertEqual(
            chosen[:4], ["Establish-Refine", "Speedup", "CreateSpeedup", "RefineComponent"]
        )
        self.assertEqual(chosen.count("CreateSpeedup"), 1)
        self.assertGreaterEqual(chosen.count("ExtendSpeedup"), 3)
        self.assertEqual(
            [Path(run).name for run in sorted(result["runs"])][-2:], ["profile-p1", "profile-p2"]
        )

    def test_a_program_that_fails_ends_the_diagnosis_and_names_its_output(self):
        result = self.bench.attempt("stepprof", "diagnose", "--", "planted-threads")
        self.assertEqual(result.returncode, 2)
        self.assertIn("planted-threads ended with status 2; its output is in", result.stderr)


class Live(InScratch):
    def test_each_live_policy_reports_while_the_job_runs(self):
        plan = Plan("straggler", workers=2, steps=-1, base_us=2_000, extra_us=60_000)
        for policy in ("paradyn", "chaosmon"):
            with self.subTest(policy):
                job = self.bench.start(
                    "stepprof", "run", "-o", policy, "--poll", "20ms", "--", *plan.command()
                )
                watcher = self.bench.start(
                    "stepprof", "diagnose", policy, "--policy", policy, "--format", "json"
                )
                results = map(json.loads, watcher.stdout)
                # A busy machine may give another finding first.
                result = next(
                    (
                        one
                        for one in results
                        if one["findings"] and one["findings"][0]["path"][-1:] == ["guilty"]
                    ),
                    None,
                )
                was_running = job.poll() is None
                self.bench.run("stepprof", "ctl", policy, "stop")
                job.communicate()
                watcher.communicate()
                self.assertTrue(was_running and result["running"])
                self.assert_found(result, plan, policy)
                self.assertEqual((job.returncode, watcher.returncode), (0, 0))


class Delay(InScratch):
    def test_a_delay_is_added_to_each_call_of_its_region_on_its_ranks(self):
        plan = Plan("straggler", workers=2, steps=3, base_us=0, extra_us=0)
        self.bench.record("run", plan, options=["--delay", "work=20ms@1"])
        report = self.bench.json("report", "run", "--by", "rank")
        self.assertEqual(
            [
                (value["rank"], value["name"], value["count"])
                for value in report["values"]
                if value["name"].startswith("delay")
            ],
            [(1, "delay:work", 3)],
        )
        work = next(
            row for row in report["rows"] if row["rank"] == 1 and row["path"][-1:] == ["work"]
        )
        self.assertGreaterEqual(work["shortest_ns"], 19_000_000)

    def test_a_wrong_delay_is_refused(self):
        for delay in ("work", "=1ms", "work=soon", "work=1ms@first"):
            result = self.bench.attempt("stepprof", "run", "--delay", delay, "--", "true")
            self.assertEqual(result.returncode, 2, delay)
            self.assertIn("--delay", result.stderr)


if __name__ == "__main__":
    unittest.main()
