// Prints how many milliseconds a page takes to open, and each of its views to draw.
//
// Usage: node time_views.js FILE.html

import { pathToFileURL } from "node:url";
import { drawn, launchBrowser } from "./browser.js";

/** The median of five. The action runs in the page, and the time goes up to the end of its frame. */
async function timeOf(locator, action) {
  const times = [];
  for (let round = 0; round < 5; ++round) {
    times.push(await locator.evaluate(async (target, event) => {
      const start = performance.now();
      target.dispatchEvent(event ? new KeyboardEvent("keydown", event) : new MouseEvent("click"));
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      return performance.now() - start;
    }, action));
  }
  return Math.round(times.sort((left, right) => left - right)[2]);
}

const browser = await launchBrowser();
const page = await browser.newPage();
await page.goto(pathToFileURL(process.argv[2]).href);
await drawn(page);
console.log("opening", Math.round(await page.evaluate(() => performance.now())));
for (const title of await page.locator("nav button").allTextContents()) {
  console.log(title.toLowerCase(), await timeOf(page.locator("nav button", { hasText: title }), null));
  if (title === "Trace") {
    const overview = page.getByLabel("Overview", { exact: true });
    console.log("zooming it", await timeOf(overview, { key: "+", bubbles: true }));
    console.log("moving its cursor", await timeOf(overview, { key: "ArrowRight" }));
  }
  if (title === "Landscape") {
    console.log("turning it", await timeOf(page.locator("canvas"), { key: "ArrowLeft", shiftKey: true }));
  }
}
await browser.close();
