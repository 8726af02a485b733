import { themeColours } from "viewer/lib/colours.js";
import { clamp } from "viewer/lib/data.js";
import { element } from "viewer/lib/dom.js";
import { hideTooltip, showTooltip } from "viewer/lib/tooltip.js";

/**
 * @typedef {object} Surface What to draw on. Sizes are in CSS pixels.
 * @property {CanvasRenderingContext2D} pen
 * @property {number} width
 * @property {number} height
 * @property {ReturnType<typeof themeColours>} theme
 *
 * @typedef {[column: number, row: number]} Cell
 *
 * @typedef {object} Probe How to point at the data of a chart, as cells of a table.
 * @property {Cell} size
 * @property {(x: number, y: number) => Cell | null} cellAt
 * @property {(cell: Cell) => [x: number, y: number]} centreOf
 * @property {(cell: Cell) => import("viewer/lib/tooltip.js").Tip} describe
 */

/** @type {Record<string, Cell | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The height that fills the window, within reason.
 * @param {number} taken By everything else.
 */
export function tallHeight(taken) {
  return clamp(innerHeight - taken, 320, 820);
}

/** A canvas that fills its parent's width and stays sharp, with a cursor for pointer and keys. */
export class Chart {
  /** @type {Cell | null} */
  cursor = null;
  /** @type {Probe | void} */
  #probe = undefined;
  #draw;

  /**
   * @param {string} label For those who cannot see it.
   * @param {number} height
   * @param {AbortSignal} signal Ends the chart.
   * @param {(surface: Surface, cursor: Cell | null) => Probe | void} draw
   */
  constructor(label, height, signal, draw) {
    this.#draw = draw;
    this.canvas = element("canvas", {
      role: "img", tabIndex: 0, "aria-label": label, "data-key": label,
      style: { height: `${height}px` },
      onpointermove: (event) =>
        this.#point(event.buttons === 0 ? this.cellUnder(event) : null, event.clientX, event.clientY),
      onpointerleave: () => this.#point(null, 0, 0),
      onblur: () => this.#point(null, 0, 0),
      onkeydown: (event) => this.#step(event),
    });
    const observer = new ResizeObserver(() => this.redraw());
    observer.observe(this.canvas);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  redraw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const pen = this.canvas.getContext("2d");
    if (pen && width > 0) {
      this.canvas.width = Math.round(width * devicePixelRatio);
      this.canvas.height = Math.round(height * devicePixelRatio);
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = `12px ${getComputedStyle(this.canvas).fontFamily}`;
      this.#probe = this.#draw({ pen, width, height, theme: themeColours() }, this.cursor);
    }
  }

  /** @param {PointerEvent} event */
  cellUnder({ offsetX, offsetY }) {
    return this.#probe?.cellAt(offsetX, offsetY) ?? null;
  }

  /**
   * @param {Cell | null} cell
   * @param {number} x Where in the window its tooltip goes.
   * @param {number} y
   */
  #point(cell, x, y) {
    if (String(cell) !== String(this.cursor)) {
      this.cursor = cell;
      this.redraw();
    }
    if (cell && this.#probe) {
      showTooltip(this.#probe.describe(cell), x, y);
    } else {
      hideTooltip();
    }
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const move = ARROWS[event.key];
    if (!move || event.shiftKey || event.altKey || !this.#probe) {
      return;
    }
    event.preventDefault();
    const { size, centreOf } = this.#probe;
    const from = this.cursor;
    const cell = /** @type {Cell} */ (size.map((count, axis) =>
      from ? clamp(from[axis] + move[axis], 0, count - 1) : 0));
    const [x, y] = centreOf(cell);
    const { left, top } = this.canvas.getBoundingClientRect();
    this.#point(cell, left + x, top + y);
  }
}
