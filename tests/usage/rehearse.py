"""Runs the commands that pages show, in order, as a reader would.

Usage: BUILD=DIR rehearse.py [PAGE...]

Without a page it runs all, and then each example of --help. Whatever a command takes for granted,
such as ./solver or the run "base", is made from props.txt when it is first named.
"""

import contextlib
import re
import select
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator

from pages import Shown, in_help, in_page, page_names
from product import BUILD, ENVIRONMENT, stepprof

CANNOT_BE_HAD = 77


class Failure(Exception):
    pass


class Unavailable(Exception):
    pass


def read_props() -> dict[str, str]:
    lines = Path(__file__).with_name("props.txt").read_text("utf-8").splitlines()
    rows = [line.partition("  ") for line in lines if line and not line.startswith("#")]
    return {name: recipe.strip() for names, _, recipe in rows for name in names.split()}


class Stage:
    """An empty directory, in which one page or one example is played."""

    props = read_props()

    def __init__(self, folder: Path, scope: str, prefix: Path) -> None:
        self.folder = folder
        self.scope = scope
        self.jobs: list["subprocess.Popen[bytes]"] = []
        path = f"{prefix}/bin:{BUILD}/examples:{BUILD}/tests/usage/mpi:{ENVIRONMENT['PATH']}:."
        self.environment = {
            **ENVIRONMENT,
            "PATH": path,
            "PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig"))),
            "OMP_WAIT_POLICY": "passive",
        }

    def start(self, script: str, *words: str, **streams: int) -> "subprocess.Popen[bytes]":
        with (self.folder / ".log").open("ab") as log:
            return subprocess.Popen(
                ["bash", "-o", "pipefail", "-c", script, "bash", *words],
                cwd=self.folder, env=self.environment,
                stdin=subprocess.DEVNULL, stdout=streams.get("stdout", log), stderr=log,
            )

    def require(self, status: int, what: str, allowed: tuple[int, ...] = (0,)) -> None:
        if status not in allowed:
            log = (self.folder / ".log").read_text("utf-8", "replace")
            raise Failure(f"`{what}` has ended with status {status}:\n{log[-1500:]}")

    def provide(self, script: str) -> None:
        """Makes the props that the script names, other than as its output or as a command."""
        inputs = re.sub(r"(-o|--output|stepprof( contract)?) \S+| #.*|\"\$\w+[^\"]*\"", "", script)
        for name in re.findall(r"(?<![^\s'])(?:\./)?([\w.-]+)", inputs):
            recipe = self.props.get(f"{self.scope}:{name}", self.props.get(name))
            if recipe and not (self.folder / name).exists():
                self.provide(recipe.replace(name, ""))
                status = self.start(recipe, name).wait()
                if status == CANNOT_BE_HAD:
                    raise Unavailable(name)
                self.require(status, recipe)

    @contextlib.contextmanager
    def live(self, run: str) -> Iterator[None]:
        launch = f"UNTIL_STOPPED=1 stepprof run --poll 50ms -o {run} -- mpirun -np 4 ./solver"
        self.provide(launch)
        job = self.start(launch)
        try:
            while job.poll() is None and not list(self.folder.glob(f"{run}/interval-000001.*")):
                time.sleep(0.05)
            yield
        finally:
            stepprof("ctl", run, "stop", folder=self.folder)
            job.wait()

    def serve(self, script: str) -> None:
        with self.start(f"exec {script}", stdout=subprocess.PIPE) as server:
            assert server.stdout
            has_spoken = select.select([server.stdout], [], [], 60)[0]
            line = server.stdout.readline() if has_spoken else b""
            server.terminate()
        self.require(0 if b"http://127.0.0.1:" in line else server.returncode or 1, script)

    def play(self, shown: Shown) -> None:
        words, script = shown.arguments(), shown.text
        with self.live(words[1]) if words[:1] == ["ctl"] else contextlib.nullcontext():
            if not self.jobs:  # Otherwise the job is making its run itself.
                self.provide(script)
            else:
                self.provide(" ".join(word for word in words if "." in word))
            if script.endswith("&"):
                self.jobs.append(self.start(script[:-1]))
            elif "--serve" in words:
                self.serve(script)
            else:
                # What a gate finds depends on the machine's load.
                is_gate = "--fail-above" in words or words[:2] == ["contract", "check"]
                self.require(self.start(script).wait(), script, (0, 1, 3) if is_gate else (0,))

    def finish(self) -> None:
        for status in [job.wait() for job in self.jobs]:
            self.require(status, "the job in the background")


def is_playable(shown: Shown) -> bool:
    """A script is run whole by a test of its own, and `ssh` needs another machine."""
    calls_us = bool(shown.arguments()) or "pkg-config" in shown.text
    return calls_us and shown.stands_alone and not shown.is_in_script and not shown.is_form()


def rehearse(lines: list[Shown], scope: str, prefix: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(Path(folder), scope, prefix)
        try:
            with contextlib.ExitStack() as ending:
                ending.callback(stage.finish)
                for shown in lines:
                    print(shown, flush=True)
                    try:
                        stage.play(shown)
                    except Unavailable as missing:
                        print(f"  left out, since there is no {missing} here")
        except Failure as failure:
            print(f"FAILED: {failure}")
            return False
    return True


def main(pages: list[str]) -> int:
    scenes = [(page, in_page(page)) for page in pages or page_names()]
    if not pages:
        examples = {shown.text: shown for shown in in_help()}.values()
        scenes += [(shown.arguments()[0], [shown]) for shown in examples]
    failures = played = 0
    with tempfile.TemporaryDirectory() as prefix:
        subprocess.run(
            ["cmake", "--install", BUILD, "--prefix", prefix], stdout=subprocess.DEVNULL, check=True
        )
        for scope, lines in scenes:
            playable = [shown for shown in lines if is_playable(shown)]
            played += len(playable)
            failures += not rehearse(playable, scope, Path(prefix))
    print(f"{played} commands, {failures} failures")
    return 1 if failures or not played else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
