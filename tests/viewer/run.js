// Runs the viewer's checks in one browser. Each gets a new tab, and fails if anything appears on the
// console or is requested from elsewhere.
//
// Usage: node run.js BUILD_DIR with-server|without-server [WORDS_OF_A_CHECK]

import assert from "node:assert/strict";
import { test } from "node:test";
import { launchBrowser } from "./browser.js";
import { commandChecks } from "./checks/command.js";
import { contractChecks } from "./checks/contracts.js";
import { frameChecks } from "./checks/frame.js";
import { reductionChecks } from "./checks/reduction.js";
import { missingServerChecks, serverChecks } from "./checks/server.js";
import { traceChecks } from "./checks/trace.js";
import { viewChecks } from "./checks/views.js";
import { Viewer } from "./viewer.js";
import { Workshop } from "./workshop.js";

const [build, server, wanted = ""] = process.argv.slice(2);
const checks = {
  ...viewChecks,
  ...traceChecks,
  ...contractChecks,
  ...frameChecks,
  ...reductionChecks,
  ...commandChecks,
  ...(server === "with-server" ? serverChecks : missingServerChecks),
};

const browser = await launchBrowser();
const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, colorScheme: "light" });
const workshop = new Workshop(build);
for (const [name, check] of Object.entries(checks).filter(([words]) => words.includes(wanted))) {
  await test(name, async () => {
    const viewer = new Viewer(await context.newPage());
    try {
      await check(viewer, workshop);
    } finally {
      await viewer.page.close();
      assert.deepEqual(viewer.problems, []);
    }
  });
}
workshop.remove();
await browser.close();
