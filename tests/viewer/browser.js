import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The system's Chromium, which is kept from using the network by itself. */
export function launchBrowser() {
  const executablePath = process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!executablePath) {
    throw new Error("chromium is not on the PATH; utils/packages/install.sh test installs it");
  }
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
  return chromium.launch({ executablePath, args });
}

/** Waits until what has been asked of a page is on the screen. */
export function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}
