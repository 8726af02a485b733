// Charts that have a mark for each of a row of ranks, steps or intervals.

import { bandAt, bandAxis, drawAxes, plotBox } from "viewer/lib/axes.js";
import { Chart } from "viewer/lib/canvas.js";
import { clamp } from "viewer/lib/data.js";
import { drawLine } from "viewer/lib/pen.js";

/**
 * @typedef {(position: number, value: number) => [number, number]} Place
 *
 * @typedef {object} Row
 * @property {string} label
 * @property {string} noun
 * @property {import("viewer/lib/data.js").Span[]} spans
 * @property {import("viewer/lib/axes.js").Axis} up
 * @property {number} height
 * @property {(surface: import("viewer/lib/canvas.js").Surface, place: Place, radius: number) => void} draw
 * @property {(position: number) => import("viewer/lib/tooltip.js").Tip} describe
 */

/**
 * @param {Row} row
 * @param {AbortSignal} signal
 */
export function rowChart({ label, noun, spans, up, height, draw, describe }, signal) {
  return new Chart(label, height, signal, (surface, cursor) => {
    const box = plotBox(surface);
    const place = drawAxes(surface, box, bandAxis(noun, spans, box.width / 60), up);
    draw(surface, place, clamp(box.width / spans.length / 2, 1.5, 4));
    if (cursor) {
      const [x] = place(cursor[0], 1);
      drawLine(surface.pen, [[x, box.top], [x, box.top + box.height]], surface.theme.ink, { dash: [4, 3] });
    }
    return {
      size: [spans.length, 1],
      cellAt(x) {
        const position = bandAt((x - box.left) / box.width, spans.length);
        return position === null ? null : [position, 0];
      },
      centreOf: ([position]) => [place(position, 1)[0], box.top + box.height / 2],
      describe: ([position]) => describe(position),
    };
  });
}
