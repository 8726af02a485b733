"""Completion, in real shells, from where an installation puts the scripts."""

import os
import pty
import select
import subprocess
import tempfile
import unittest
from pathlib import Path

from product import BUILD, ENVIRONMENT, commands, stepprof

# What is typed before the tab key, and the last word of the line after it.
CASES = {
    "stepprof rep": "report",
    "~/tools/stepprof spe": "speedup",
    "stepprof contract ch": "check",
    "stepprof help effi": "efficiency",
    "stepprof help --check report --fl": "--flat",
    "stepprof report base --ski": "--skip-damaged",
    "stepprof report base --format j": "json",
    "stepprof report base --format=j": "--format=json",
    "stepprof report base --by rank,thr": "rank,thread",
    "stepprof report --steps 1:5 bas": "baseline/",
    "stepprof report base --top n": "n",
    "stepprof rules not": "notes.txt",
    "stepprof run -o n": "nest/",
    "stepprof run --output=n": "--output=nest/",
    "stepprof ctl --timeout 1s base sta": "stacks",
    "stepprof run --param a=1 -- stepprof wai": "waits",
    "stepprof run --steps 1:5 -- only-progr": "only-program",
}


class Completion(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name)
        for folder in ("baseline", "nest", "tools"):
            (self.home / folder).mkdir()
        (self.home / "notes.txt").touch()
        (self.home / "tools/only-program").touch(0o755)
        (self.home / "tools/stepprof").symlink_to(BUILD / "bin/stepprof")
        subprocess.run(
            ["cmake", "--install", BUILD / "utils/cli/help", "--prefix", self.home / "usr"],
            stdout=subprocess.DEVNULL, check=True,
        )
        self.environment = {
            "HOME": str(self.home),
            "PATH": f"{self.home}/tools:/usr/bin:/bin",
            "LD_LIBRARY_PATH": ENVIRONMENT.get("LD_LIBRARY_PATH", ""),
            "TERM": "vt100",
            "XDG_DATA_DIRS": f"{self.home}/usr/share",
        }

    def type_into(self, shell: list[str], setup: str) -> list[str]:
        """The lines of CASES as the tab key leaves them, in a terminal."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen(
            ["setsid", "--ctty", *shell], stdin=theirs, stdout=theirs, stderr=theirs,
            cwd=self.home, env=self.environment,
        ) as process:
            try:
                # The prompt differs from the echo of the line that sets it.
                lines = [f"{setup}; PS1=READY''%%"]
                lines += [f"{case}\t\x01echo >>lines " for case in CASES]
                for line in lines:
                    os.write(ours, f"{line}\n".encode())
                    seen = b""
                    while b"READY%" not in seen.partition(b"\n")[2]:
                        self.assertTrue(select.select([ours], [], [], 60)[0], seen)
                        seen += os.read(ours, 4096)
            finally:
                process.kill()
                os.close(theirs)
        return (self.home / "lines").read_text("utf-8").splitlines()

    def check(self, lines: list[str]) -> None:
        """Shells differ in whether they keep the slash of a folder."""
        self.assertEqual(
            [line.split()[-1].rstrip("/") for line in lines],
            [word.rstrip("/") for word in CASES.values()],
        )

    def test_bash(self) -> None:
        setup = ". /usr/share/bash-completion/bash_completion"
        self.check(self.type_into(["bash", "--norc", "--noprofile", "-i"], setup))

    def test_zsh(self) -> None:
        setup = "fpath+=~/usr/share/zsh/site-functions; autoload compinit; compinit -uD; bindkey -e"
        self.check(self.type_into(["zsh", "-f", "-i"], setup))

    def test_fish(self) -> None:
        script = "for line in $argv; echo (complete -C $line | string split -f1 \\t); end"
        offers = subprocess.check_output(
            ["fish", "-c", script, *CASES], cwd=self.home, env=self.environment, encoding="utf-8"
        ).splitlines()
        self.assertEqual(offers, [word if word != "n" else "" for word in CASES.values()])

    def test_every_command_and_option_is_offered(self) -> None:
        for command in commands():
            reply = stepprof("help", "--complete", "--", *command.words, "--").stdout
            self.assertEqual(
                reply.splitlines(),
                ["words", *(f"{option.name}\t{option.help}" for option in command.options)],
            )


if __name__ == "__main__":
    unittest.main()
