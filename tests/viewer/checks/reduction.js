// A large run loses detail and says so, but keeps what stands out.

import assert from "node:assert/strict";

async function assertSays(viewer, sentence) {
  assert.deepEqual(await viewer.texts(".reduced"), [`Detail is reduced. ${sentence}`]);
}

export const reductionChecks = {
  async "many ranks are joined in blocks"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic({ ranks: 600, steps: 2 })), { view: "heat-map" });
    await assertSays(viewer, "A cell is the largest of 2 ranks.");
    const { across, down } = await viewer.pixels("rgb(253, 231, 37)");
    assert.ok(across > 0.5 && down > 0.85, "the slow rank is in sight");
    await viewer.click("Communication");
    await assertSays(viewer, "A cell is the sum over 3 senders and 3 receivers.");
    assert.deepEqual(await viewer.tooltipAt(0, 0), ["ranks 0–2 to ranks 0–2", "messages", "8", "bytes", "6.00 kB"]);
    await viewer.page.evaluate(() => (location.hash = "view=landscape&region=force&rank=599"));
    await viewer.page.locator("aside").waitFor();
    await assertSays(viewer, "A bar is the largest of 5 ranks.");
    assert.deepEqual((await viewer.texts("aside :is(strong, dd)")).slice(0, 2), ["force, ranks 595–599", "240 µs"]);
  },

  async "many steps are joined in blocks"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic({ ranks: 1, steps: 1002 })), { view: "steps" });
    await assertSays(viewer, "A point is the mean of 2 steps.");
    // The rank slows at step 502.
    assert.deepEqual((await viewer.tooltipUnder(0.5215, 0.5)).slice(0, 5),
      ["steps 501–502 (solve)", "elapsed", "78.5 ms", "force", "72.0 ms"]);
    await viewer.click("Heat map");
    await assertSays(viewer, "A cell is the largest of 2 steps.");
    assert.deepEqual(await viewer.tooltipUnder(0.4865, 0.5),
      ["rank 0, steps 501–502 (solve)", "computation time", "101 ms"]);
  },

  async "of many paths the costliest are kept"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic({ ranks: 1, steps: 1, kernels: 12_100 })), { view: "tree" });
    await assertSays(viewer, "The page holds the 12,000 costliest of 12,105 call paths.");
    assert.deepEqual((await viewer.texts("td .keyed")).slice(0, 2), ["step", "force"]);
    await viewer.click("Show more");
    assert.equal(await viewer.page.locator("tbody tr").count(), 600);
  },
};
