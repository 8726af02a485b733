import { drawLine, drawText } from "viewer/lib/pen.js";
import { multipleFor } from "viewer/lib/units.js";

/**
 * @import { Surface } from "viewer/lib/canvas.js"
 * @import { Span, Unit } from "viewer/lib/data.js"
 *
 * @typedef {object} Axis
 * @property {string} title With the unit of the ticks.
 * @property {(value: number) => number} place From 0 at the axis's start to 1 at its end.
 * @property {{value: number, text: string}[]} ticks
 *
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 */

/**
 * The least of 1, 2 and 5 times a power of ten that is at least `least`.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

/**
 * An axis for a quantity, with ticks at round values.
 * @param {string} name
 * @param {Unit} unit
 * @param {[number, number]} extent
 * @param {number} [most] Ticks.
 * @returns {Axis}
 */
export function linearAxis(name, unit, [low, high], most = 8) {
  const [multiple, size] = multipleFor(high, unit);
  const length = high > low ? high - low : size;
  const finest = unit === "fraction" || unit === "factor" ? 0 : 1;
  const step = roundStep(Math.max(length / most, finest));
  const decimals = Math.max(0, -Math.floor(Math.log10(step / size) + 1e-9));
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= low + length * (1 + 1e-9); ++i) {
    ticks.push({ value: i * step, text: ((i * step) / size).toFixed(decimals) });
  }
  const title = multiple ? `${name} (${multiple})` : name;
  return { title, ticks, place: (value) => (value - low) / length };
}

/**
 * A logarithmic axis for positive values, with ticks at 1, 2 and 5 or at the powers of ten.
 * @param {string} name
 * @param {Unit} unit
 * @param {[number, number]} extent
 * @returns {Axis}
 */
export function logAxis(name, unit, [low, high]) {
  const [multiple, size] = multipleFor(high, unit);
  const length = Math.log(high / low) || 1;
  const ticks = [];
  for (let power = 10 ** Math.floor(Math.log10(low)); power <= high; power *= 10) {
    for (const value of high / low > 1000 ? [power] : [power, 2 * power, 5 * power]) {
      if (low <= value && value <= high) {
        ticks.push({ value, text: String(Number((value / size).toPrecision(1))) });
      }
    }
  }
  const title = `${name} (${multiple ? `${multiple}, ` : ""}log scale)`;
  return { title, ticks, place: (value) => Math.log(value / low) / length };
}

/**
 * An axis of equal bands, such as ranks or steps. Its values are their positions.
 * @param {string} title
 * @param {Span[]} spans
 * @param {number} most Ticks.
 * @returns {Axis}
 */
export function bandAxis(title, spans, most) {
  const stride = roundStep(Math.max(1, spans.length / Math.max(1, most)));
  // Steps often count from 1, and their ticks should still be round numbers.
  const round = spans.slice(0, stride).findIndex(({ first }) => first % stride === 0);
  const ticks = spans
    .map(({ first }, value) => ({ value, text: String(first) }))
    .filter(({ value }) => value % stride === Math.max(0, round));
  return { title, ticks, place: (value) => (value + 0.5) / spans.length };
}

/**
 * The band at a place from 0 to 1, or null beyond the ends.
 * @param {number} place
 * @param {number} count
 */
export function bandAt(place, count) {
  return place >= 0 && place < 1 ? Math.floor(place * count) : null;
}

/**
 * What is left of a surface inside its axes.
 * @param {Surface} surface
 * @param {number} [right] Room to leave on that side.
 * @returns {Box}
 */
export function plotBox({ width, height }, right = 16) {
  return { left: 68, top: 10, width: Math.max(1, width - 68 - right), height: height - 56 };
}

/**
 * @param {Surface} surface
 * @param {Box} box
 * @param {Axis} axis
 */
export function drawBottomAxis({ pen, theme, width }, box, axis) {
  const y = box.top + box.height;
  drawLine(pen, [[box.left, y + 0.5], [box.left + box.width, y + 0.5]], theme.muted);
  for (const { value, text } of axis.ticks) {
    const x = Math.round(box.left + box.width * axis.place(value)) + 0.5;
    drawLine(pen, [[x, y], [x, y + 5]], theme.muted);
    const align = x < 12 ? "left" : x > width - 12 ? "right" : "center";
    drawText(pen, text, [x, y + 15], theme.muted, align);
  }
  drawText(pen, axis.title, [box.left + box.width / 2, y + 35], theme.ink);
}

/**
 * @param {Surface} surface
 * @param {Box} box
 * @param {Axis} axis
 * @param {{side?: "left" | "right", downward?: boolean, rules?: boolean}} [options]
 */
export function drawSideAxis({ pen, theme }, box, axis, { side = "left", downward, rules } = {}) {
  const [x, out] = side === "left" ? [box.left, -1] : [box.left + box.width, 1];
  for (const { value, text } of axis.ticks) {
    const place = downward ? axis.place(value) : 1 - axis.place(value);
    const y = Math.round(box.top + box.height * place) + 0.5;
    if (rules) {
      drawLine(pen, [[box.left, y], [box.left + box.width, y]], theme.line);
    }
    drawLine(pen, [[x, y], [x + 5 * out, y]], theme.muted);
    drawText(pen, text, [x + 8 * out, y], theme.muted, side === "left" ? "right" : "left");
  }
  pen.save();
  pen.translate(x + 56 * out, box.top + box.height / 2);
  pen.rotate(-Math.PI / 2);
  drawText(pen, axis.title, [0, 0], theme.ink);
  pen.restore();
}

/**
 * Draws both axes, and gives the point of the surface for a pair of values.
 * @param {Surface} surface
 * @param {Box} box
 * @param {Axis} across
 * @param {Axis} up
 * @returns {(x: number, y: number) => [number, number]}
 */
export function drawAxes(surface, box, across, up) {
  drawSideAxis(surface, box, up, { rules: true });
  drawBottomAxis(surface, box, across);
  return (x, y) => [box.left + box.width * across.place(x), box.top + box.height * (1 - up.place(y))];
}
