import { linearAxis, logAxis } from "viewer/lib/axes.js";
import { classColour, themeColours } from "viewer/lib/colours.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { extentOf } from "viewer/lib/data.js";
import { card, element, hint, keyed, reduction } from "viewer/lib/dom.js";
import { rowChart } from "viewer/lib/marks.js";
import { drawDot, drawLine, trace } from "viewer/lib/pen.js";
import { format, formatSpan } from "viewer/lib/units.js";

/**
 * @typedef {import("viewer/lib/data.js").Span & {
 *   grade: number | null, cause: "application" | "system" | "model" | null, evidence: string, time: number,
 *   predicted: [low: number, centre: number, high: number] | null}} Verdict
 *
 * @typedef {object} Check
 * @property {string} sentence The outcome, as `stepprof contract check` words it.
 * @property {string} clock
 * @property {number} threshold
 * @property {Verdict[]} points
 * @property {string[]} reduced
 */

const COLOURS = { kept: classColour(0), application: classColour(1), system: classColour(5), model: classColour(3) };

/** @param {Verdict} verdict */
function phaseOf({ phase }) {
  return phase || "(no phase)";
}

/** @param {Verdict} verdict */
function colourFor({ grade, cause }) {
  return grade === null ? themeColours().muted : COLOURS[cause ?? "kept"];
}

/**
 * @param {Verdict} verdict
 * @returns {import("viewer/lib/tooltip.js").Tip}
 */
function verdictTip(verdict) {
  const { grade, cause, evidence, time, predicted } = verdict;
  return {
    title: formatSpan(verdict, "step"),
    colour: colourFor(verdict),
    facts: [
      ["grade", grade?.toFixed(2) ?? "none"],
      ["cause", cause],
      ["evidence", evidence],
      ["time", format(time, "ns")],
      ["predicted", predicted && format(predicted[1], "ns")],
      ["95% bounds", predicted && `${format(predicted[0], "ns")} to ${format(predicted[2], "ns")}`],
    ],
  };
}

/**
 * @param {Verdict[]} points
 * @param {number} threshold
 * @param {AbortSignal} signal
 */
function gradeChart(points, threshold, signal) {
  return rowChart({
    label: "Grade", noun: "step", spans: points, height: 190,
    up: { ...linearAxis("", "factor", [-0.08, 1.08], 3), title: "grade" },
    draw({ pen, theme }, place, radius) {
      drawLine(pen, [place(-0.5, threshold), place(points.length - 0.5, threshold)], theme.muted, { dash: [6, 5] });
      const graded = points.flatMap((point, i) => (point.grade === null ? [] : [{ point, at: place(i, point.grade) }]));
      drawLine(pen, graded.map(({ at }) => at), theme.neutral, { width: 2 });
      graded.forEach(({ point, at }) => drawDot(pen, at, radius, colourFor(point)));
    },
    describe: (position) => verdictTip(points[position]),
  }, signal).canvas;
}

/**
 * @param {Verdict[]} points
 * @param {string} clock
 * @param {boolean} logarithmic
 * @param {AbortSignal} signal
 */
function timeChart(points, clock, logarithmic, signal) {
  const [least, greatest] = extentOf(points.flatMap(({ time, predicted }) => [time, ...predicted?.slice(1) ?? []]));
  const floor = logarithmic ? Math.max(least / 2, 1) : 0;
  const name = clock === "wall" ? "elapsed time" : "CPU time";
  return rowChart({
    label: "Time", noun: "step", spans: points, height: 320,
    up: (logarithmic ? logAxis : linearAxis)(name, "ns", [floor, Math.max(1.1 * greatest, 2)]),
    draw({ pen, theme }, place, radius) {
      /** @type {(position: number, time: number) => [number, number]} */
      const at = (position, time) => place(position, Math.max(time, floor));
      points.forEach(({ predicted }, i) => {
        if (predicted) {
          const [low, centre, high] = predicted;
          trace(pen, [at(i - 0.5, low), at(i + 0.5, low), at(i + 0.5, high), at(i - 0.5, high)]);
          pen.fillStyle = theme.neutral;
          pen.fill();
          drawLine(pen, [at(i - 0.5, centre), at(i + 0.5, centre)], theme.muted, { width: 1.5 });
        }
      });
      points.forEach((point, i) => drawDot(pen, at(i, point.time), radius, colourFor(point)));
    },
    describe: (position) => verdictTip(points[position]),
  }, signal).canvas;
}

/** @type {import("viewer/views/index.js").Render} */
export function contract({ run, state, signal }) {
  const { sentence, clock, threshold, points: all, reduced } = /** @type {Check} */ (run.contract);
  const phases = [...new Set(all.map(phaseOf))];
  const [phase, phaseControl] = choose(state, "phase", "Phase", phases.length > 1 ? ["all phases", ...phases] : []);
  const [scale, scaleControl] = choose(state, "scale", "Scale", ["linear", "log"]);
  const points = all.filter((point) => phase < 1 || phaseOf(point) === phases[phase - 1]);
  const lead = element("p", { className: "lead" }, sentence);
  if (points.length === 0) {
    return [card("Grade", lead)];
  }
  const legend = Object.entries(COLOURS).map(([name, colour]) => keyed(name, colour));
  return [
    card("Grade", lead, toolbar(phaseControl), gradeChart(points, threshold, signal),
      element("div", { className: "legend" }, legend), reduction(reduced)),
    card("Time against the prediction", toolbar(scaleControl), timeChart(points, clock, scale === 1, signal),
      hint("The line is the time predicted for the work that was done, and the band its 95% bounds.")),
  ];
}
