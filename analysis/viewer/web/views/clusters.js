import { drawAxes, linearAxis, plotBox } from "viewer/lib/axes.js";
import { Chart } from "viewer/lib/canvas.js";
import { classColour } from "viewer/lib/colours.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { extentOf } from "viewer/lib/data.js";
import { card, element, hint, keyed, reduction } from "viewer/lib/dom.js";
import { rowChart } from "viewer/lib/marks.js";
import { drawDot } from "viewer/lib/pen.js";
import { figures, table } from "viewer/lib/table.js";
import { counted, format, formatSpan } from "viewer/lib/units.js";

/**
 * @import { Span, Unit } from "viewer/lib/data.js"
 *
 * @typedef {{name: string, unit: Unit, values: number[], centroids: string[]}} Metric
 *
 * @typedef {object} Classification
 * @property {"rank" | "step"} noun
 * @property {(Span & {class: number, at: [number, number]})[]} points On the first two components.
 * @property {{size: number, members: string, representative: number, radius: number}[]} classes
 * @property {Metric[]} metrics
 * @property {number[]} components Their shares of the variance.
 * @property {{name: string, spread: number, explains: number, separates: number}[]} relevance
 *
 * @typedef {{sets: Classification[], per_step: boolean, reduced: string[]}} Clusters
 */

/** @param {string} name */
function brief(name) {
  const letters = [...name];
  return letters.length > 28 ? `${letters.slice(0, 27).join("")}…` : name;
}

/** @param {string} text */
function cutToFit(text) {
  return element("span", { className: "keyed", title: text }, text);
}

/**
 * A mean of counts need not be whole.
 * @param {number} value
 * @param {Unit} unit
 */
function formatMean(value, unit) {
  return unit === "count" && value < 1000 ? String(value) : format(value, unit);
}

/**
 * @param {Classification} set
 * @param {number} position
 * @returns {import("viewer/lib/tooltip.js").Tip}
 */
function tipOf({ noun, points, metrics }, position) {
  const point = points[position];
  return {
    title: `${formatSpan(point, noun)}, class ${point.class}`,
    colour: classColour(point.class),
    facts: metrics.map(({ name, unit, values }) => [name, formatMean(values[position], unit)]),
  };
}

/**
 * @param {import("viewer/lib/canvas.js").Surface} surface
 * @param {Classification} set
 * @param {[number, number][]} centres
 * @param {number} radius
 */
function drawMembers({ pen, theme }, { points, classes }, centres, radius) {
  points.forEach((point, i) => drawDot(pen, centres[i], radius, classColour(point.class)));
  classes.forEach(({ representative }) => drawDot(pen, centres[representative], radius + 3, theme.ink, true));
}

/**
 * @param {Classification} set
 * @param {Metric} metric
 * @param {string} per
 * @param {AbortSignal} signal
 */
function signatureChart(set, { name, unit, values }, per, signal) {
  return rowChart({
    label: "Signature",
    noun: set.noun,
    spans: set.points,
    up: linearAxis(`${brief(name)}${per}`, unit, [0, 1.08 * extentOf(values)[1]], 6),
    height: 280,
    draw: (surface, place, radius) => drawMembers(surface, set, values.map((value, i) => place(i, value)), radius),
    describe: (position) => tipOf(set, position),
  }, signal).canvas;
}

/**
 * @param {Classification} set
 * @param {0 | 1} component
 */
function componentAxis({ points, components }, component) {
  const [low, high] = extentOf(points.map(({ at }) => at[component]));
  // At least a tolerance each way, so that mere noise looks as small as it is.
  const margin = Math.max(0.08 * (high - low), 1);
  const share = component < components.length ? ` (${format(components[component], "fraction")})` : "";
  return { ...linearAxis("", "factor", [low - margin, high + margin], 6), title: `component ${component + 1}${share}` };
}

/**
 * @param {Classification} set
 * @param {AbortSignal} signal
 */
function planeChart(set, signal) {
  return new Chart("Principal components", 280, signal, (surface, cursor) => {
    const place = drawAxes(surface, plotBox(surface), componentAxis(set, 0), componentAxis(set, 1));
    const centres = set.points.map(({ at }) => place(...at));
    drawMembers(surface, set, centres, 4);
    if (cursor) {
      drawDot(surface.pen, centres[cursor[0]], 10, surface.theme.muted, true);
    }
    return {
      size: [centres.length, 1],
      cellAt(x, y) {
        const distances = centres.map(([across, down]) => Math.hypot(across - x, down - y));
        const [least] = extentOf(distances);
        return least < 20 ? [distances.indexOf(least), 0] : null;
      },
      centreOf: ([position]) => centres[position],
      describe: ([position]) => tipOf(set, position),
    };
  }).canvas;
}

/** @param {Classification} set */
function classTable({ noun, points, classes, metrics }) {
  return table([
    { title: "class", cell: ({ number }) => keyed(String(number), classColour(number)) },
    { title: `${noun}s`, kind: "name", cell: ({ members }) => cutToFit(members) },
    figures("size", "count", ({ size }) => size),
    { title: "representative", cell: ({ representative }) => formatSpan(points[representative], noun) },
    figures("radius", "fraction", ({ radius }) => radius, "How far a member is at most from the centre, in any metric"),
    ...metrics.map(({ name, centroids }) =>
      ({ title: brief(name), help: name, cell: (/** @type {{number: number}} */ { number }) => centroids[number] })),
  ], classes.map((found, number) => ({ ...found, number })));
}

/** @type {import("viewer/views/index.js").Render} */
export function clusters({ run, state, signal }) {
  const { sets, per_step: perStep, reduced } = /** @type {Clusters} */ (run.clusters);
  const [which, setControl] = choose(state, "of", "Classes of", sets.map(({ noun }) => `${noun}s`));
  const set = sets[which];
  // The metric that tells most comes first.
  const leads = (/** @type {Metric} */ { name }) => Number(name === set.relevance[0]?.name);
  const metrics = [...set.metrics].sort((left, right) => leads(right) - leads(left));
  const [chosen, metricControl] = choose(state, "intrinsic", "Metric", metrics.map(({ name }) => name));
  const count = set.classes.length;
  const relevance = table([
    { title: "metric", kind: "name", cell: ({ name }) => cutToFit(name) },
    figures("spread", "fraction", ({ spread }) => spread, "Its standard deviation"),
    figures("explains", "fraction", ({ explains }) => explains, "Of all the variance, beyond the metrics above it"),
    figures("separates", "fraction", ({ separates }) => separates,
      "How closely it follows the direction in which the points fall most clearly into two groups"),
  ], set.relevance);
  return [
    toolbar(setControl, metricControl),
    element("div", { className: "columns" },
      card("Signature",
        metrics.length > 0 && signatureChart(set, metrics[chosen], perStep ? " per step" : "", signal),
        hint("A colour is a class, and a ring marks its representative."), reduction(reduced)),
      card("Principal components", planeChart(set, signal), hint("A distance of 1 is a difference of a tenth."))),
    card(`${counted(set.points.length, reduced.length > 0 && set.noun === "step" ? "window" : set.noun)} in ${count} ${
      count === 1 ? "class" : "classes"}`, classTable(set)),
    set.relevance.length > 0 && card("Metrics that matter", relevance),
  ];
}
