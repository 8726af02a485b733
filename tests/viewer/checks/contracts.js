// The views of clusters and contracts, against the figures of a synthetic run.

import assert from "node:assert/strict";

const KEPT = "rgb(0, 114, 178)";
const SYSTEM = "rgb(213, 94, 0)";

export const contractChecks = {
  async "the clusters have their members, and a signature for each"(viewer, workshop) {
    const run = workshop.synthetic({ ranks: 2 });
    await viewer.open(workshop.page(run), { view: "clusters" });
    assert.deepEqual(await viewer.rows("2 ranks in 2 classes"), [
      ["0", "0", "1", "rank 0", "0.0%", "5", "2", "1.00 kB"], ["1", "1", "1", "rank 1", "0.0%", "5", "2", "2.00 kB"]]);
    assert.equal((await viewer.rows("Metrics that matter"))[0][0], "bytes");
    for (viewer.chart of ["Signature", "Principal components"]) {
      assert.deepEqual(await viewer.tooltipAt(1),
        ["rank 1, class 1", "calls", "5", "messages", "2", "bytes", "2.00 kB"]);
      assert.ok((await viewer.pixels(KEPT)).across < 0.5);
    }
    await viewer.click("steps");
    assert.equal((await viewer.rows("10 steps in 1 class"))[0][1], "solve 1-10");
  },

  async "the grade falls where the last rank slows down"(viewer, workshop) {
    const run = workshop.synthetic({ ranks: 2 });
    const earlier = workshop.synthetic({ ranks: 2, steps: 4 });
    workshop.stepprof(["contract", "learn", earlier, "--steps", "1:2", "-o", "early.toml"]);
    await viewer.open(workshop.page(run, "--contract", "early.toml"), { view: "contract" });
    assert.match((await viewer.texts(".lead"))[0], /violated: 5 violations in a row\. 5 of 10 .* 5 by the system/);
    viewer.chart = "Grade";
    const [kept, violated] = [await viewer.pixels(KEPT), await viewer.pixels(SYSTEM)];
    assert.ok(kept.across < violated.across && kept.down < violated.down);
    viewer.chart = "Time";
    assert.deepEqual((await viewer.tooltipAt(5)).slice(0, 11), ["step 6 (solve)", "grade", "0.00", "cause", "system",
      "evidence", "rank 1 was busy for 52.5 ms, not 28.5 ms", "time", "54.5 ms", "predicted", "30.5 ms"]);
    await viewer.click("log");
    await viewer.remembers("scale", "log");
    assert.ok((await viewer.labels()).includes("elapsed time (ms, log scale)"));
  },
};
