// What goes into `stepprof view`, and what comes out of its page for the next run.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Saves the ticked regions, records with that file, and gives the regions that were recorded. */
async function recordSelected(viewer, workshop, run) {
  const [download] = await Promise.all([viewer.page.waitForEvent("download"), viewer.click("Save selection")]);
  await download.saveAs(join(workshop.directory, download.suggestedFilename()));
  workshop.stepprof(["run", "-o", run, "--select", "selection.toml", "--", workshop.stepper], "\n");
  const { rows } = JSON.parse(workshop.stepprof(["report", run, "--format", "json"]));
  return rows.flatMap(({ path }) => path).sort();
}

export const commandChecks = {
  async "ticked regions make a file that --select takes"(viewer, workshop) {
    workshop.stepprof(["run", "-o", "all", "--", workshop.stepper], "\n");
    await viewer.open(workshop.page("all"), { view: "tree" });
    for (const name of ["a*b", 'say "x", \\ #1 ]', "naïve 計算", "bad\\xff\\tbytes", "</script><!--"]) {
      await viewer.page.getByLabel(`Select ${name}`, { exact: true }).check();
    }
    assert.deepEqual(await recordSelected(viewer, workshop, "without"), ["a-b", "plain"]);
    await viewer.click("include");
    assert.deepEqual(await recordSelected(viewer, workshop, "only"),
      ["</script><!--", "a*b", "bad\ufffd\tbytes", "naïve 計算", 'say "x", \\ #1 ]']);
  },

  async "the selection flags choose what the page holds"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic(), "--steps", "6:7", "--ranks", "1,3"));
    assert.deepEqual((await viewer.rows("Costliest"))[0].slice(0, 3), ["force", "4", "72.0 ms"]);
    await viewer.click("Heat map");
    assert.deepEqual(await viewer.tooltipAt(0, 1), ["rank 3, step 6 (solve)", "computation time", "28.5 ms"]);
  },

  async "a profile of TAU's gets the views that it allows"(viewer, workshop) {
    workshop.stepprof(["export", workshop.synthetic(), "--to", "tau", "-o", "tau"]);
    await viewer.open(workshop.page("tau"));
    assert.deepEqual(await viewer.texts("nav button"),
      ["Summary", "Call tree", "Flame graph", "Landscape", "Clusters"]);
    assert.deepEqual((await viewer.rows("Costliest"))[0], ["force", "40", "540 ms", "55.1%"]);
  },

  async "a flat profile with only a counter is shown by that"(viewer, workshop) {
    mkdirSync(join(workshop.directory, "counted"));
    writeFileSync(join(workshop.directory, "counted/profile.0.0.0"), [
      "2 templated_functions_MULTI_PAPI_TOT_INS", "# Name Calls Subrs Excl Incl ProfileCalls #",
      '"main" 1 5 1000 4000 0 GROUP="TAU_USER"', '"dot" 5 0 3000 3000 0 GROUP="TAU_USER"', "0 aggregates", "",
    ].join("\n"));
    await viewer.open(workshop.page("counted", "counted/"), { view: "tree" });
    assert.deepEqual((await viewer.rows("Regions")).slice(0, 2),
      [["", "dot", "5", "3,000", "3,000"], ["", "main", "1", "4,000", "1,000"]]);
    await viewer.click("Flame graph");
    assert.deepEqual(await viewer.texts(".frame"), ["all", "dot3,000", "main1,000"]);
    assert.equal((await viewer.texts("nav button")).at(-1), "Landscape");
  },

  async "a damaged run is refused, or shown with a warning"(viewer, workshop) {
    const run = join(workshop.directory, "damaged");
    cpSync(join(workshop.directory, workshop.synthetic()), run, { recursive: true });
    truncateSync(join(run, readdirSync(run).sort()[2]), 100);
    assert.match(workshop.attempt(["view", "damaged", "-o", "x.html"]).stderr, /interval-000002.*--skip-damaged/);
    await viewer.open(workshop.page("damaged", "--skip-damaged"));
    assert.match((await viewer.texts(".warning")).join(), /interval-000002/);
  },

  "bad usage gets an error that says what to do"(_, workshop) {
    const run = workshop.synthetic();
    for (const [words, message] of [
      [[run], /either -o FILE.html or --serve/],
      [[run, "-o", "x.html", "--serve"], /either -o/],
      [[run, "-o", "x.html", "--port", "8000"], /--port goes with --serve/],
      [[run, "--serve", "--port", "70000"], /not a port/],
      [["nowhere", "-o", "x.html"], /nowhere/],
      [[run, "-o", "nowhere/x.html"], /nowhere/],
      [[run, "-o", "x.html", "--phase", "io"], /no phase 'io'; its phases are 'solve'/],
      [[run, "-o", "x.html", "--weak"], /two numbers of workers/],
    ]) {
      const { status, stderr } = workshop.attempt(["view", ...words]);
      assert.match(stderr, message);
      assert.equal(status, 2);
    }
  },
};
