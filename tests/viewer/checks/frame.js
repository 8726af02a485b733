// What holds in every view.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { MARKUP } from "../workshop.js";

export const frameChecks = {
  async "a name that looks like markup stays text, in every view and both themes"(viewer, workshop) {
    await viewer.open(workshop.page(workshop.synthetic({ ranks: 2 }), workshop.synthetic()));
    const titles = await viewer.texts("nav button");
    assert.equal(titles.length, 10);
    for (const [i, title] of titles.slice(0, 9).entries()) {
      await viewer.press(String(i + 1), "t");
      assert.deepEqual(await viewer.texts("nav [aria-current=true]"), [title]);
      assert.equal(await viewer.colourOf(".card"), i % 2 ? "rgb(255, 255, 255)" : "rgb(26, 32, 40)");
      if (title === "Landscape") {
        assert.equal((await viewer.tooltipAt(0, 2))[0], `${MARKUP}, rank 0`);
      } else if (title !== "Communication") {
        assert.ok((await viewer.texts("main"))[0].includes(MARKUP), title);
      }
      assert.equal(await viewer.page.locator("img").count(), 0);
    }
  },

  async "the URL brings a view back, and nonsense in it does no harm"(viewer, workshop) {
    const url = workshop.page(workshop.synthetic({ ranks: 2 }), workshop.synthetic());
    await viewer.open(url, { view: "nothing", run: "none", theme: "pink", lines: "x", sort: "select" });
    assert.equal((await viewer.texts(".tiles b"))[1], "2");
    await viewer.click(workshop.synthetic());
    await viewer.press("2", "t", "/", "f", "o");
    await viewer.remembers("search", "fo");
    await viewer.page.reload();
    assert.deepEqual((await viewer.rows("Call tree")).map((row) => row.slice(1, 3)), [["step", "40"], ["force", "40"]]);
    assert.equal(await viewer.colourOf(".card"), "rgb(26, 32, 40)");
    await viewer.page.goBack();
    await viewer.page.locator(".tiles").waitFor();
  },

  async "the theme follows the system's"(viewer, workshop) {
    await viewer.page.emulateMedia({ colorScheme: "dark" });
    await viewer.open(workshop.page(workshop.synthetic()));
    assert.equal(await viewer.colourOf(".card"), "rgb(26, 32, 40)");
  },

  async "the page's policy stops a request"(viewer, workshop) {
    let requests = 0;
    const server = createServer((_, response) => response.end(String(++requests)));
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    try {
      await viewer.open(workshop.page(workshop.synthetic()));
      assert.deepEqual(viewer.problems, []);
      const outcomes = await viewer.page.evaluate((url) => Promise.allSettled([
        fetch(url, { mode: "no-cors" }), Object.assign(new Image(), { src: url }).decode(),
      ]).then((all) => all.map(({ status }) => status)), `http://127.0.0.1:${server.address().port}/`);
      assert.deepEqual([outcomes, requests], [["rejected", "rejected"], 0]);
      await viewer.page.close();
      assert.match(viewer.problems.splice(0).join(), /Content Security Policy/);
    } finally {
      server.close();
    }
  },
};
