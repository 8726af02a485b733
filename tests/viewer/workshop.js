import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** A region of every synthetic run. tests/bench/synthetic_run.cpp gives their figures. */
export const MARKUP = "</script><img src=x onerror=alert(1)>{{nonce}}";

/** A scratch directory, and the programs of a build that make runs and pages in it. */
export class Workshop {
  directory = mkdtempSync(join(tmpdir(), "stepprof-test-"));
  #made = new Set();
  #pages = 0;

  constructor(build) {
    this.command = resolve(build, "bin/stepprof");
    this.stepper = resolve(build, "tests/viewer/viewer-stepper");
    this.scripter = resolve(build, "tests/viewer/viewer-scripted-run");
    this.minimal = resolve(build, "examples/minimal");
    this.writer = resolve(build, "tests/bench/bench-synthetic-run");
  }

  /** Runs `stepprof`, which may fail. */
  attempt(words, input = "") {
    return spawnSync(this.command, words, { cwd: this.directory, input, encoding: "utf8" });
  }

  stepprof(words, input) {
    const { status, stdout, stderr } = this.attempt(words, input);
    assert.equal(status, 0, stderr);
    return stdout;
  }

  /** The name of a synthetic run. */
  synthetic({ ranks = 4, steps = 10, kernels = 0, series = "steps" } = {}) {
    const name = `${ranks}x${steps}x${kernels}-${series}`;
    if (!this.#made.has(name)) {
      const words = [join(this.directory, name), ranks, steps, kernels, series].map(String);
      assert.equal(spawnSync(this.writer, words, { stdio: "inherit" }).status, 0);
      this.#made.add(name);
    }
    return name;
  }

  /** The name of a run with a scripted trace. scripted_run.cpp gives the scenarios. */
  scripted(...scenario) {
    const name = scenario.join("-");
    if (!this.#made.has(name)) {
      const words = [join(this.directory, name), ...scenario.map(String)];
      assert.equal(spawnSync(this.scripter, words, { stdio: "inherit" }).status, 0);
      this.#made.add(name);
    }
    return name;
  }

  /** The URL of the page that `stepprof view` writes, given these words. */
  page(...words) {
    const file = join(this.directory, `page-${++this.#pages}.html`);
    this.stepprof(["view", ...words, "-o", file]);
    return pathToFileURL(file).href;
  }

  remove() {
    rmSync(this.directory, { recursive: true });
  }
}
