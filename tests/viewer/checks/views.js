// Each view of a synthetic run, against the figures that it was made with.

import assert from "node:assert/strict";
import { MARKUP } from "../workshop.js";

const FORCE = "rgb(0, 114, 178)";
const HOTTEST = "rgb(253, 231, 37)";

function assertHas(texts, ...wanted) {
  assert.deepEqual(wanted.filter((text) => !texts.includes(text)), [], `among ${texts}`);
}

export const viewChecks = {
  async "the summary has the totals and the costliest regions"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic()));
    assert.deepEqual(await viewer.texts(".tiles b"), ["245 ms", "4", "10", "73.5%", "80.0%", "91.8%"]);
    assert.deepEqual((await viewer.rows("Costliest")).slice(0, 3), [
      ["force", "40", "540 ms", "55.1%"], ["MPI_Send", "40", "260 ms", "26.5%"], [MARKUP, "40", "120 ms", "12.2%"]]);
    assert.deepEqual((await viewer.rows("Time by kind"))[1], ["MPI point-to-point", "260 ms", "26.5%"]);
    assert.equal(await viewer.colourOf(".swatch"), FORCE);
  },

  async "the findings head the summary"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic()));
    assert.equal((await viewer.texts("h2"))[0], "Findings");
    assert.deepEqual(await viewer.texts(".finding b"), ["load-imbalance"]);
    assert.match((await viewer.texts(".finding > p"))[0], /ank 3 spends 1\.\d times the mean in 'force'.*about 18%/);
  },

  async "the call tree sorts, folds and searches"(viewer, workshop) {
    const names = () => viewer.texts("td .keyed");
    await viewer.open(workshop.page(workshop.synthetic()), { view: "tree" });
    assert.deepEqual((await viewer.rows("Call tree"))[1],
      ["", "force", "40", "540 ms", "540 ms", "73.5%", "120 ms", "135 ms", "180 ms", "3", "33.3%"]);
    assert.deepEqual(await names(), ["step", "force", "halo", "MPI_Send", MARKUP]);
    await viewer.click("self time");
    assert.deepEqual(await names(), ["step", "force", MARKUP, "halo", "MPI_Send"]);
    await viewer.press("Enter");
    assert.deepEqual(await names(), ["step", "halo", "MPI_Send", MARKUP, "force"]);
    await viewer.click("Regions inside halo");
    assert.deepEqual(await names(), ["step", "halo", MARKUP, "force"]);
    await viewer.search("mpi_");
    assert.deepEqual(await names(), ["step", "halo", "MPI_Send"]);
    await viewer.click("flat");
    assert.deepEqual(await names(), ["MPI_Send"]);
  },

  async "the flame graph is to scale, and zooms by keys"(viewer, workshop) {
    const share = async (name) => {
      const width = async (text) => (await viewer.page.locator(".frame", { hasText: text }).boundingBox()).width;
      return ((await width(name)) / (await width(/^all$/))).toFixed(2);
    };
    await viewer.open(workshop.page(workshop.synthetic()), { view: "flame-graph" });
    assert.equal(await share("force"), (540 / 980).toFixed(2));
    assert.equal(await viewer.colourOf(".frame:has-text('force')"), FORCE);
    assertHas(await viewer.labels(), "total time, summed over threads (ms)", "900");
    await viewer.page.locator(".frame").first().focus();
    await viewer.press("ArrowDown", "ArrowDown", "ArrowRight");
    assert.deepEqual((await viewer.tooltip()).slice(0, 5),
      ["step / halo", "total time", "280 ms", "self time", "20.0 ms"]);
    await viewer.press("Enter");
    assert.deepEqual(await viewer.texts(".frame span"), ["all", "step", "halo", "MPI_Send"]);
    assert.equal(await share("MPI_Send"), (260 / 280).toFixed(2));
    await viewer.search("send");
    assert.deepEqual(await viewer.texts(".frame.faded span"), ["step", "halo"]);
  },

  async "time over steps shows the step at which a rank slows"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic()), { view: "steps" });
    assert.deepEqual((await viewer.tooltipAt(4)).slice(0, 5),
      ["step 5 (solve)", "elapsed", "18.5 ms", "force", "12.0 ms"]);
    assert.deepEqual((await viewer.tooltipUnder(0.56, 0.5)).slice(0, 7),
      ["step 6 (solve)", "elapsed", "30.5 ms", "force", "15.0 ms", "MPI_Send", "11.0 ms"]);
    assertHas(await viewer.labels(), "step", "self time per step, mean over ranks (ms)", "30");
    const [force, send] = [await viewer.pixels(FORCE), await viewer.pixels("rgb(230, 159, 0)")];
    assert.ok(Math.abs(force.count / send.count - 540 / 260) < 0.06);
    await viewer.click("lines");
    assert.ok((await viewer.pixels(FORCE)).count < force.count / 20);
    await viewer.click("force");
    assert.equal((await viewer.pixels(FORCE)).count, 0);
  },

  async "a run without dumps is shown by ticks"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic({ series: "ticks" })), { view: "steps" });
    assert.deepEqual((await viewer.tooltipAt(5)).slice(0, 3), ["tick 5", "elapsed", "30.5 ms"]);
    await viewer.click("Heat map");
    assert.deepEqual(await viewer.tooltipAt(5, 3), ["rank 3, tick 5", "computation time", "28.5 ms"]);
  },

  async "the heat map is brightest at the slow rank's slow steps"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic()), { view: "heat-map" });
    const { across, down } = await viewer.pixels(HOTTEST);
    assert.deepEqual(await viewer.tooltipUnder(across, down),
      ["rank 3, step 8 (solve)", "computation time", "28.5 ms"]);
    assert.equal((await viewer.tooltipAt(4, 3))[2], "16.5 ms");
    assertHas(await viewer.labels(), "rank", "step", "time per step (ms)");
    await viewer.page.getByLabel("Show").selectOption("MPI time");
    await viewer.remembers("layer", "MPI time");
    assert.deepEqual(await viewer.tooltipAt(9, 0), ["rank 0, step 10 (solve)", "MPI time", "14.0 ms"]);
  },

  async "the communication matrix has senders down and receivers across"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic()), { view: "communication" });
    const { across, down } = await viewer.pixels(HOTTEST);
    assert.deepEqual(await viewer.tooltipUnder(across, down),
      ["rank 3 to rank 0", "messages", "20", "bytes", "40.0 kB"]);
    assert.deepEqual(await viewer.tooltipAt(0, 1), ["rank 1 to rank 0", "messages", "0", "bytes", "0"]);
    assert.deepEqual((await viewer.rows("Heaviest"))[1], ["2 → 3", "20", "30.0 kB"]);
    await viewer.click("log");
    await viewer.remembers("scale", "log");
    assertHas(await viewer.labels(), "sending rank", "receiving rank", "sent (kB, log scale)");
  },

  async "the landscape turns, and a bar can be selected"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic()), { view: "landscape" });
    assertHas(await viewer.labels(), "rank", "self time (ms)", "force", "MPI_Send");
    const before = await viewer.pixels(FORCE);
    await viewer.tooltipUnder(0.1, 0.5);
    await viewer.page.mouse.down();
    await viewer.tooltipUnder(0.3, 0.5);
    await viewer.page.mouse.up();
    assert.ok((await viewer.pixels(FORCE)).across < before.across - 0.05);
    await viewer.click("Reset view");
    assert.deepEqual(await viewer.pixels(FORCE), before);

    await viewer.tooltipAt(3, 0);
    await viewer.press("Enter");
    const selection = ["force, rank 3", "self time", "180 ms", "total time", "180 ms", "calls", "10"];
    assert.deepEqual(await viewer.texts("aside :is(strong, dt, dd)"), selection);
    await viewer.click("Reset view");
    await viewer.search("force");
    await viewer.page.evaluate(() => (location.hash = "view=landscape&search=force&turn=0&tilt=90"));
    await viewer.remembers("tilt", "90");
    await viewer.press();
    const { across, down } = await viewer.pixels(FORCE);
    await viewer.tooltipUnder(across + 0.03, down);
    await viewer.page.mouse.down();
    await viewer.page.mouse.up();
    assert.deepEqual(await viewer.texts("aside strong"), ["force, rank 2"]);

    // A finger presses with no move before it.
    await viewer.page.mouse.move(0, 0);
    await viewer.remembers("rank", "2");
    await viewer.page.evaluate(() => (location.hash = "view=landscape&search=force&turn=0&tilt=90"));
    await viewer.page.locator("aside").waitFor({ state: "detached" });
    await viewer.press();
    await viewer.tap(across + 0.03, down);
    await viewer.page.locator("aside").waitFor();
    assert.deepEqual(await viewer.texts("aside strong"), ["force, rank 2"]);
  },

  async "the differential flame graph is blue where time was saved"(viewer, workshop) {
    const runs = [workshop.synthetic({ ranks: 2 }), workshop.synthetic({ kernels: 1 })];
    await viewer.open(workshop.page(...runs), { view: "difference" });
    const changes = await viewer.rows("Largest changes");
    assert.deepEqual(changes[0], ["step / force", "300 ms", "135 ms", "-165 ms (-55.0%)", "inconclusive"]);
    assert.equal(changes.find(([path]) => path === "step / kernel_0")[4], "added");
    assert.equal(await viewer.colourOf(".frame:has-text('force')"), "rgb(0, 114, 178)");
    assert.equal(await viewer.colourOf(".frame:has-text('halo')"), await viewer.colourOf(".frame"));
    await viewer.page.locator(".frame", { hasText: "halo" }).hover();
    assert.deepEqual((await viewer.tooltip()).slice(0, 3), ["step / halo", "total time", "85.0 ms → 70.0 ms"]);
    await viewer.click("before");
    assert.ok(!(await viewer.texts(".frame span")).includes("kernel_0"));
  },

  async "the speedup curves are those of stepprof speedup"(viewer, workshop) {
    const runs = [1, 2, 4].map((ranks) => workshop.synthetic({ ranks }));
    const expected = JSON.parse(workshop.stepprof(["speedup", ...runs, "--format", "json"])).runs;
    await viewer.open(workshop.page(...runs), { view: "speedup" });
    assert.deepEqual((await viewer.rows("Runs")).map((row) => row[2]),
      expected.map(({ speedup }) => `${speedup.toFixed(2)} ×`));
    assert.deepEqual((await viewer.tooltipAt(2)).slice(0, 5),
      ["speedup with workers = 4", "whole run", "3.20 ×", "step / force", "4.00 ×"]);
    assert.ok((await viewer.pixels(FORCE)).count > 100);
    await viewer.click("most loss");
    assert.equal((await viewer.rows("With workers"))[1][0], "halo / MPI_Send");
    await viewer.click("efficiency");
    assert.equal((await viewer.tooltipAt(2))[2], "80.1%");
    await viewer.open(workshop.page(...runs, "--weak"), { view: "speedup" });
    assert.equal((await viewer.rows("Runs"))[2][2], "12.8 ×");
  },
};
