import { drawn } from "./browser.js";

/** A tab with the viewer in it, as a user would work it. It notes whatever should not happen. */
export class Viewer {
  problems = [];
  /** The label of the chart that is meant, in a view that has several. */
  chart = null;
  #allowed = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => this.problems.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => this.problems.push(`exception: ${error.stack}`));
    page.on("dialog", (dialog) => {
      this.problems.push(`dialog: ${dialog.message()}`);
      dialog.dismiss();
    });
    page.on("request", (request) => {
      if (!["data:", ...this.#allowed].some((start) => request.url().startsWith(start))) {
        this.problems.push(`request: ${request.url()}`);
      }
    });
  }

  get canvas() {
    return this.page.locator(this.chart ? `canvas[aria-label="${this.chart}"]` : "canvas");
  }

  async open(url, state = {}) {
    this.#allowed.push(url);
    await this.page.goto(`${url}#${new URLSearchParams(state)}`);
    await this.page.locator("main > *:not(noscript)").waitFor();
    await drawn(this.page);
  }

  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await drawn(this.page);
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
    await drawn(this.page);
  }

  /** Touches the chart at fractions of its width and height. */
  async tap(across, down) {
    const { x, y, width, height } = await this.canvas.boundingBox();
    const touchPoints = [{ x: x + across * width, y: y + down * height }];
    const session = await this.page.context().newCDPSession(this.page);
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await session.detach();
    await drawn(this.page);
  }

  async search(text) {
    await this.page.locator("#search").fill(text);
    await drawn(this.page);
  }

  /** Waits for the URL to hold a value. */
  remembers(key, value) {
    return this.page.waitForURL(({ hash }) => new URLSearchParams(hash.slice(1)).get(key) === value);
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** The cells of the table under a heading, row by row. */
  rows(heading) {
    return this.page.locator("section", { has: this.page.locator("h2", { hasText: heading }) })
      .locator("tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  }

  tooltip() {
    return this.texts("#tooltip:not([hidden]) :is(strong, dt, dd)");
  }

  /** The tooltip of a chart's cell, which is reached by the arrow keys. */
  async tooltipAt(column, row = 0) {
    // The focus may scroll the page, and a pointer that then leaves a chart takes the tooltip away.
    await this.page.mouse.move(0, 0);
    await this.canvas.evaluate((canvas) => {
      canvas.dispatchEvent(new FocusEvent("blur")); // The cursor starts afresh.
      canvas.focus();
    });
    await this.press(...Array(column + 1).fill("ArrowRight"), ...Array(row).fill("ArrowDown"));
    return this.tooltip();
  }

  /** The tooltip with the pointer at fractions of the chart's width and height. */
  async tooltipUnder(across, down) {
    const { x, y, width, height } = await this.canvas.boundingBox();
    await this.page.mouse.move(x + across * width, y + down * height);
    return this.tooltip();
  }

  /** How many of the chart's pixels have a colour, given as in "rgb(0, 114, 178)", and their middle. */
  pixels(colour) {
    return this.canvas.evaluate((canvas, [red, green, blue]) => {
      // The browser warns of a canvas that is read twice.
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const { data, width, height } = copy.getImageData(0, 0, canvas.width, canvas.height);
      let [count, x, y] = [0, 0, 0];
      for (let i = 0; i < width * height; ++i) {
        if (data[4 * i] === red && data[4 * i + 1] === green && data[4 * i + 2] === blue && data[4 * i + 3] === 255) {
          [count, x, y] = [count + 1, x + (i % width), y + Math.floor(i / width)];
        }
      }
      return { count, across: x / count / width, down: y / count / height };
    }, colour.match(/\d+/g).map(Number));
  }

  /** Every text that the chart has when it is next drawn. */
  async labels() {
    await this.page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.labels = [];
      CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        window.labels.push(text);
        fillText.call(this, text, ...place);
      };
      dispatchEvent(new Event("hashchange"));
    });
    await drawn(this.page);
    return this.page.evaluate(() => window.labels);
  }

  colourOf(selector) {
    return this.page.locator(selector).first().evaluate((node) => getComputedStyle(node).backgroundColor);
  }
}
