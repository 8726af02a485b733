// What the charts over time share: the axis, the cursor, and zooming and panning.

import { drawBottomAxis, linearAxis, plotBox } from "viewer/lib/axes.js";
import { Chart } from "viewer/lib/canvas.js";
import { drawLine } from "viewer/lib/pen.js";
import { showTooltip } from "viewer/lib/tooltip.js";

/**
 * @import { Box } from "viewer/lib/axes.js"
 * @import { Surface } from "viewer/lib/canvas.js"
 *
 * @typedef {object} Frame Where times are on a chart.
 * @property {Box} box
 * @property {(time: number) => number} xOf
 * @property {(x: number) => number} timeAt
 *
 * @typedef {object} Picture
 * @property {string} label
 * @property {number} height
 * @property {(surface: Surface, frame: Frame) => void} draw Called only when the window has changed.
 * @property {(surface: Surface, frame: Frame) => void} [overlay] Called at every change.
 * @property {(x: number, y: number, frame: Frame) => import("viewer/lib/tooltip.js").Tip} describe
 * @property {(x: number, y: number, frame: Frame) => void} [click]
 */

/** A press that moves less than this is a click. */
const SLACK_PX = 3;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("viewer/trace/clock.js").Clock} clock
 * @param {Picture} picture
 * @param {(x: number, y: number) => Frame | null} frameAt Null outside the plot.
 */
function listenToPointer(canvas, clock, picture, frameAt) {
  /** @type {{x: number, from: number, frame: Frame, moved: boolean} | null} */
  let press = null;
  canvas.addEventListener("pointerdown", ({ offsetX: x, offsetY: y, pointerId, button }) => {
    const frame = button === 0 ? frameAt(x, y) : null;
    press = frame && { x, from: clock.from, frame, moved: false };
    canvas.setPointerCapture(pointerId);
  });
  canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y, clientX, clientY }) => {
    const frame = frameAt(x, y);
    if (press && (press.moved ||= Math.abs(x - press.x) > SLACK_PX)) {
      clock.pan(press.from - clock.from - ((x - press.x) * clock.length) / press.frame.box.width);
    } else if (frame) {
      showTooltip(picture.describe(x, y, frame), clientX, clientY);
    }
  });
  canvas.addEventListener("pointerup", ({ offsetX: x, offsetY: y }) => {
    if (press && !press.moved) {
      clock.seek(press.frame.timeAt(x));
      picture.click?.(x, y, press.frame);
    }
    press = null;
  });
  canvas.addEventListener("pointercancel", () => (press = null));
  canvas.addEventListener("wheel", (event) => {
    const frame = frameAt(event.offsetX, event.offsetY);
    // With nothing left to zoom out of, the wheel scrolls the page.
    if (frame && !(clock.isWhole && event.deltaY > 0)) {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33;
      clock.zoom(2 ** ((-event.deltaY * pixels) / 240), frame.timeAt(event.offsetX));
      clock.pan((event.deltaX * pixels * clock.length) / frame.box.width);
    }
  }, { passive: false });
}

/**
 * @param {import("viewer/trace/clock.js").Clock} clock
 * @param {Picture} picture
 * @param {AbortSignal} signal
 */
export function timeChart(clock, picture, signal) {
  /** @type {Frame | null} */
  let frame = null;
  /** @type {{key: string, image: HTMLCanvasElement} | null} */
  let kept = null;
  const chart = new Chart(picture.label, picture.height, signal, (surface) => {
    const { pen, theme, width, height } = surface;
    const [box, { from, length }] = [plotBox(surface), clock];
    frame = {
      box,
      xOf: (time) => box.left + (box.width * (time - from)) / length,
      timeAt: (x) => from + (length * (x - box.left)) / box.width,
    };
    const key = String([from, length, pen.canvas.width]);
    if (kept?.key === key) {
      pen.drawImage(kept.image, 0, 0, width, height);
    } else {
      picture.draw(surface, frame);
      // Far into a run and close up, a tick has many digits.
      const digits = 3 + Math.log10(Math.max(1, Math.abs(clock.to) / length));
      const ticks = Math.min(8, box.width / (11 * digits + 30));
      drawBottomAxis(surface, box, linearAxis("time since the run began", "ns", [from, clock.to], ticks));
      kept = { key, image: /** @type {HTMLCanvasElement} */ (pen.canvas.cloneNode()) };
      kept.image.getContext("2d")?.drawImage(pen.canvas, 0, 0);
    }
    picture.overlay?.(surface, frame);
    const cursor = [box.top - 6, box.top + box.height].map((y) => [Number(frame?.xOf(clock.at)), y]);
    drawLine(pen, cursor, theme.surface, { width: 3.5 });
    drawLine(pen, cursor, theme.ink, { width: 1.5 });
  });
  chart.canvas.classList.add("timed");
  clock.onChange(() => chart.redraw());
  listenToPointer(chart.canvas, clock, picture, (x, y) => {
    const { left = 0, top = 0, width = 0, height = 0 } = frame?.box ?? {};
    return left <= x && x < left + width && top <= y && y < top + height ? frame : null;
  });
  return chart;
}

/**
 * Runs `draw` with the pen kept inside a box.
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {() => void} draw
 */
export function clipped(pen, { left, top, width, height }, draw) {
  pen.save();
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
  draw();
  pen.restore();
}
