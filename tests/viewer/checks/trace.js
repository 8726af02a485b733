// The views of a trace, against the times that it was scripted with.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { drawn } from "../browser.js";
import { MARKUP } from "../workshop.js";

/** The point of a chart over time, at fractions of its plot's width and height. */
async function pointAt(viewer, across, down) {
  const { x, y, width, height } = await viewer.canvas.boundingBox();
  return [x + 68 + across * (width - 84), y + 10 + down * (height - 56)];
}

async function hover(viewer, across, down) {
  await viewer.page.mouse.move(...await pointAt(viewer, across, down));
  return viewer.tooltip();
}

async function pick(viewer, across, down) {
  await viewer.page.mouse.click(...await pointAt(viewer, across, down));
  await drawn(viewer.page);
  return viewer.texts(".picked :is(strong, dd)");
}

async function openTrace(viewer, url, state = {}) {
  await viewer.open(url, { view: "trace", ...state });
  viewer.chart = "Overview";
}

function writeSolver(workshop, folder) {
  mkdirSync(join(workshop.directory, folder), { recursive: true });
  const lines = Array.from({ length: 50 }, (_, i) => `line ${i + 1} ${MARKUP}\r\n`);
  writeFileSync(join(workshop.directory, folder, "solver.c"), lines.join(""));
}

const markedLine = (viewer) => viewer.texts(".code [aria-current=true]");
const legendColour = (viewer, name) => viewer.colourOf(`.legend .keyed:has-text("${name}") .swatch`);

export const traceChecks = {
  async "a ring of five ranks draws five lines a lap, and its bars are blank while they wait"(viewer, workshop) {
    await openTrace(viewer, workshop.page(workshop.scripted("ring", 5, 100)), { start: 1.2e6, stop: 4.2e6 });
    const lines = await viewer.page.evaluate(async () => {
      const { stroke } = CanvasRenderingContext2D.prototype;
      let count = 0;
      CanvasRenderingContext2D.prototype.stroke = function () {
        count += this.globalAlpha < 1 ? 1 : 0;
        stroke.call(this);
      };
      dispatchEvent(new Event("hashchange"));
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      return count;
    });
    assert.equal(lines, 15);
    await viewer.click("none");
    const work = await viewer.pixels(await legendColour(viewer, "work"));
    const all = 5 * 26 * ((await viewer.canvas.boundingBox()).width - 84);
    assert.ok(Math.abs(work.count / all - 0.62) < 0.05, `${work.count} of ${all}`);
    await viewer.click("when few");
    await viewer.click("Show all");
    assert.deepEqual(await viewer.texts(".tally"), ["500 messages in view; zoom in to see them"]);
  },

  async "a gap opens the wait and its cause, and a message its send"(viewer, workshop) {
    writeSolver(workshop, "moved");
    await openTrace(viewer, workshop.page(workshop.scripted("late"), "--source-dir", "moved"));
    assert.deepEqual(await pick(viewer, 0.25, 0.75), ["MPI_Recv", "in MPI", "110 ms", "100 ms", "MPI_Send of rank 0"]);
    assert.ok((await viewer.texts(".picked dt")).includes("late sender"));
    assert.deepEqual(await markedLine(viewer), [`line 20 ${MARKUP}`]);
    await viewer.click("cause");
    assert.deepEqual(await markedLine(viewer), [`line 10 ${MARKUP}`]);

    assert.deepEqual(await pick(viewer, 0.525, 0.5),
      ["Message from rank 0 to rank 1", "8 B", "7", "MPI_Send", "MPI_Recv", "10.0 ms"]);
    assert.deepEqual(await markedLine(viewer), [`line 10 ${MARKUP}`]);
    await viewer.remembers("pick", "m0");
    await viewer.page.reload();
    await viewer.click("receive");
    assert.deepEqual(await markedLine(viewer), [`line 20 ${MARKUP}`]);
    assert.equal((await pick(viewer, 0.25, 0.25))[0], MARKUP);
    assert.equal(await viewer.page.locator("img").count(), 0);
  },

  async "a bar of a real run opens its routine, unless the source is declined"(viewer, workshop) {
    workshop.stepprof(["run", "--trace", "-o", "real", "--", workshop.minimal]);
    const pickRoutine = async (...flags) => {
      const url = workshop.page("real", ...flags);
      await openTrace(viewer, url);
      await viewer.canvas.focus();
      await viewer.press("ArrowRight", "ArrowRight");
      return readFileSync(new URL(url), "utf8");
    };
    assert.match(await pickRoutine(), /STEPPROF_(FUNCTION|SCOPE)/);
    assert.match((await markedLine(viewer))[0], /STEPPROF_(FUNCTION|SCOPE)/);
    assert.doesNotMatch(await pickRoutine("--no-source"), /STEPPROF_(FUNCTION|SCOPE)/);
    assert.deepEqual(await viewer.texts(".picked .hint"), ["The page was made without source code."]);
  },

  async "only source code gets into a page"(viewer, workshop) {
    writeSolver(workshop, "linked");
    writeFileSync(join(workshop.directory, "notes.txt"), "not for the page");
    rmSync(join(workshop.directory, "linked/solver.c"));
    symlinkSync("../notes.txt", join(workshop.directory, "linked/solver.c"));
    for (const [flags, note] of [[["--source-dir", "linked"], /not that of source code/], [[], /not found/]]) {
      const url = workshop.page(workshop.scripted("late"), ...flags);
      assert.ok(!readFileSync(new URL(url), "utf8").includes("not for the page"));
      await openTrace(viewer, url, { pick: "m0" });
      assert.match((await viewer.texts(".picked .hint"))[0], note);
    }
  },

  async "utilisation and NCPU show a serial second and a parallel one"(viewer, workshop) {
    await openTrace(viewer, workshop.page(workshop.scripted("ncpu")));
    viewer.chart = "Utilisation";
    assert.deepEqual(await hover(viewer, 0.25, 0.5), ["1.00 of 4 busy", "serial", "1.00"]);
    assert.deepEqual(await hover(viewer, 0.75, 0.5), ["4.00 of 4 busy", "parallel", "4.00"]);
    const areas = async () => {
      const [serial, parallel] = [await legendColour(viewer, "serial"), await legendColour(viewer, "parallel")];
      return (await viewer.pixels(parallel)).count / (await viewer.pixels(serial)).count;
    };
    assert.ok(Math.abs((await areas()) - 4) < 0.2);
    viewer.chart = "NCPU";
    assert.deepEqual(await viewer.tooltipAt(0), ["1 rank busy for 1.00 s", "serial", "1.00 s"]);
    assert.deepEqual(await viewer.tooltipAt(1), ["2 ranks busy for 0"]);
    assert.deepEqual(await viewer.tooltipAt(3), ["4 ranks busy for 1.00 s", "parallel", "1.00 s"]);
    assert.ok(Math.abs((await areas()) - 1) < 0.05);
  },

  async "the grid follows the cursor, on the chosen mesh"(viewer, workshop) {
    await openTrace(viewer, workshop.page(workshop.scripted("ring", 6, 2)), { at: 650_000 });
    viewer.chart = "Grid";
    const status = async (column, row) => (await viewer.tooltipAt(column, row)).filter((_, i) => i % 2 === 0);
    assert.deepEqual(await status(0, 0), ["rank 0", "busy", "work", "1", "70.0%"]);
    assert.deepEqual(await status(1, 0), ["rank 1", "in MPI", "MPI_Recv", "0", "60.0%"]);
    assert.equal((await status(0, 1))[0], "rank 3");
    await viewer.page.getByLabel("Mesh").selectOption("2 × 3");
    assert.equal((await status(0, 1))[0], "rank 2");
    await viewer.click("down");
    viewer.chart = "Utilisation";
    await pick(viewer, 0.6, 0.5);
    viewer.chart = "Grid";
    assert.deepEqual(await status(0, 1), ["rank 1", "busy", "work", "0", "60.0%"]);
  },

  async "the wheel, a drag and the keys move one window, and playing ends at the end"(viewer, workshop) {
    const url = workshop.page(workshop.scripted("ncpu"));
    await openTrace(viewer, url, { start: "x", stop: -5, at: 1e99, pick: "9t9" });
    await viewer.press("0", "+");
    await viewer.remembers("start", "1000000000");
    await viewer.press("0");
    await hover(viewer, 0.5, 0.5);
    await viewer.page.mouse.wheel(0, -480);
    await viewer.page.waitForURL(/stop=12[45]\d{7}/);
    await viewer.page.mouse.down();
    await hover(viewer, 0.1, 0.5);
    await viewer.page.mouse.up();
    await viewer.page.waitForURL(/stop=14[45]\d{7}/);
    viewer.chart = "Utilisation";
    assert.equal((await hover(viewer, 0.2, 0.5))[0], "4.00 of 4 busy");
    await viewer.press("Shift+ArrowLeft");
    assert.equal((await hover(viewer, 0.21, 0.5))[0], "1.00 of 4 busy");

    await viewer.click("Show all");
    await pick(viewer, 0.98, 0.5);
    await viewer.click("Play");
    await viewer.remembers("at", "2000000000");
    assert.deepEqual(await viewer.texts(".transport button:first-child"), ["Play"]);
  },

  async "a long trace says what it has lost, and a window of it loses nothing"(viewer, workshop) {
    const run = workshop.scripted("ring", 2, 3400);
    // Eight runs share the limits.
    await openTrace(viewer, workshop.page(...Array(8).fill(run)));
    assert.match((await viewer.texts(".reduced"))[0], /a sample of 6,2\d\d of 6,800 messages.*--window/);
    await openTrace(viewer, workshop.page(run, "--window", "1s:1.01s"));
    assert.deepEqual(await viewer.texts(".reduced"), []);
  },

  async "a trace is left out on request, or with a warning if nothing of it is selected"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.scripted("late"), "--no-trace"));
    assert.ok(!(await viewer.texts("nav button")).includes("Trace"));
    workshop.stepprof(["run", "--trace", "--trace-steps", "1:1", "-o", "part", "--", workshop.stepper], "\n\n\n");
    await viewer.open(workshop.page("part", "--steps", "3:3"));
    assert.match((await viewer.texts(".warning")).join(), /nothing in its trace matches/);
    assert.match(workshop.attempt(["view", workshop.synthetic(), "--compensate", "-o", "-"]).stderr, /has no trace/);
  },
};
