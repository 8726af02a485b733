import { themeColours } from "viewer/lib/colours.js";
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
 * @param {number} value
 * @param {number} least
 * @param {number} greatest
 */
export function clamp(value, least, greatest) {
  return Math.min(Math.max(value, least), greatest);
}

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
      onpointermove: (event) => {
        const cell = event.buttons === 0 ? this.#probe?.cellAt(event.offsetX, event.offsetY) : null;
        this.#point(cell ?? null, event.clientX, event.clientY);
      },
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

/**
 * Adds a line through the points to the pen, as a new path.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 */
export function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) {
    pen.lineTo(x, y);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 * @param {string} colour
 * @param {{width?: number, dash?: number[]}} [style]
 */
export function drawLine(pen, points, colour, { width = 1, dash = [] } = {}) {
  trace(pen, points);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number[]} point The text's middle is at its height.
 * @param {string} colour
 * @param {CanvasTextAlign} [align]
 */
export function drawText(pen, text, [x, y], colour, align = "center") {
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y);
}

/**
 * A text cut to a width, with an ellipsis if that takes anything off.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} width
 */
export function shortened(pen, text, width) {
  const letters = [...text];
  let fitted = text;
  for (let kept = Math.min(letters.length, Math.ceil(width / 3)); kept > 0 && pen.measureText(fitted).width > width;) {
    fitted = `${letters.slice(0, --kept).join("")}…`;
  }
  return fitted;
}
