import { drawAxes, linearAxis, logAxis, plotBox } from "viewer/lib/axes.js";
import { Chart, tallHeight } from "viewer/lib/canvas.js";
import { colourOf, themeColours } from "viewer/lib/colours.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { extentOf } from "viewer/lib/data.js";
import { card, element, hint, keyed, reduction, warnings } from "viewer/lib/dom.js";
import { drawDot, drawLine } from "viewer/lib/pen.js";
import { figures, table } from "viewer/lib/table.js";
import { format } from "viewer/lib/units.js";

/**
 * @import { Scaling, Speedup } from "viewer/lib/data.js"
 * @import { Context } from "viewer/views/index.js"
 * @typedef {{name: string, colour: string, points: Scaling[]}} Curve
 */

const DRAWN_PATHS = 7;
const MEASURES = /** @type {const} */ ([["speedup", "factor"], ["efficiency", "fraction"], ["elapsed", "ns"]]);

/**
 * The whole run, and then the paths that lose most, or those of the first run's costliest regions.
 * The longest paths would be the outermost, whose curves only repeat that of the whole.
 * @param {Context} context
 * @param {Speedup} scaling
 * @param {boolean} byLoss
 * @returns {Curve[]}
 */
function curvesOf({ page, matches }, { whole, rows }, byLoss) {
  const firstRun = new Map(page.runs[0].flat.rows.map((row) => [row.region, row]));
  /** @param {Speedup["rows"][number]} row */
  const weight = ({ path, points }) => {
    const region = firstRun.get(path[path.length - 1]);
    const ownPart = (region?.self[0] ?? 0) / (region?.total[0] || 1);
    return byLoss ? points[points.length - 1].loss ?? 0 : ownPart * (points[0].elapsed ?? 0);
  };
  const paths = [...rows]
    .sort((left, right) => weight(right) - weight(left))
    .map(({ path, points }) => ({ names: path.map((region) => page.regions[region].name), points }))
    .filter(({ names }) => matches(names[names.length - 1]))
    .slice(0, DRAWN_PATHS)
    .map(({ names, points }) =>
      ({ name: names.slice(-2).join(" / "), colour: colourOf(names[names.length - 1]), points }));
  return [{ name: "whole run", colour: themeColours().ink, points: whole }, ...paths];
}

/**
 * @param {Speedup} scaling
 * @param {Curve[]} curves
 * @param {typeof MEASURES[number]} measure
 * @param {AbortSignal} signal
 */
function plot({ whole, over, weak }, curves, [measure, unit], signal) {
  const workers = whole.map((point) => point.workers);
  const perfect = workers.map((count) => ({
    speedup: count / workers[0],
    efficiency: 1,
    elapsed: (whole[0].elapsed ?? 0) * (weak ? 1 : workers[0] / count),
  })[measure]);
  const values = [...perfect, ...curves.flatMap(({ points }) => points.map((point) => point[measure]))];
  const [least, greatest] = extentOf(values.map((value) => value || null));
  const up = measure === "efficiency" || least === 0 ? linearAxis(measure, unit, [0, 1.08 * greatest])
    : logAxis(measure, unit, [least / 1.2, greatest * 1.2]);
  const across = {
    ...logAxis(over, "count", [workers[0] / 1.1, workers[workers.length - 1] * 1.1]),
    title: `${over} (log scale)`,
    ticks: workers.map((value) => ({ value, text: String(value) })),
  };

  return new Chart("Speedup curves", tallHeight(310), signal, (surface, cursor) => {
    const { pen, theme } = surface;
    const point = drawAxes(surface, plotBox(surface), across, up);
    drawLine(pen, perfect.map((value, i) => point(workers[i], value)), theme.muted, { dash: [6, 5] });
    for (const { colour, points } of [...curves].reverse()) {
      const known = points.flatMap((at) => (at[measure] ? [{ at, xy: point(at.workers, at[measure]) }] : []));
      drawLine(pen, known.map(({ xy }) => xy), colour, { width: points === whole ? 3 : 2 });
      known.forEach(({ at, xy }) => drawDot(pen, xy, cursor && at === points[cursor[0]] ? 6 : 3.5, colour));
    }
    const xs = workers.map((count) => point(count, greatest)[0]);
    return {
      size: [workers.length, 1],
      cellAt: (x) => [xs.reduce((best, at, i) => (Math.abs(at - x) < Math.abs(xs[best] - x) ? i : best), 0), 0],
      centreOf: ([i]) => point(workers[i], greatest),
      describe: ([i]) => ({
        title: `${measure} with ${over} = ${workers[i]}`,
        facts: curves.map(({ name, colour, points }) => [keyed(name, colour), format(points[i][measure], unit)]),
      }),
    };
  }).canvas;
}

/** @type {import("viewer/views/index.js").Render} */
export function speedup(context) {
  const scaling = /** @type {Speedup} */ (context.page.speedup);
  const [measure, control] = choose(context.state, "measure", "Show", MEASURES.map(([name]) => name));
  const [byLoss, pathControl] = choose(context.state, "curves", "Regions", ["costliest", "most loss"]);
  const curves = curvesOf(context, scaling, byLoss === 1);
  const last = scaling.whole.length - 1;

  const runs = table([
    figures(scaling.over, "count", ({ workers }) => workers),
    figures("repeats", "count", ({ repeats }) => repeats),
    ...MEASURES.map(([name, unit]) => figures(name, unit, (/** @type {Scaling} */ point) => point[name])),
  ], scaling.whole);
  const legend = table([
    { title: "curve", kind: "name", cell: ({ name, colour }) => keyed(name, colour) },
    figures("speedup", "factor", ({ points }) => points[last].speedup),
    figures("loss", "fraction", ({ points }) => points[last].loss,
      "The part of the elapsed time that perfect scaling of its self time would not have needed"),
  ], curves);
  return [
    element("div", { className: "columns" },
      card(scaling.weak ? "Weak scaling" : "Strong scaling", toolbar(control, pathControl),
        plot(scaling, curves, MEASURES[measure], context.signal),
        hint("The dashed line is perfect scaling. A region’s curve is from its slowest thread’s total time."),
        reduction(scaling.reduced)),
      element("div", {}, card(`With ${scaling.over} = ${scaling.whole[last].workers}`, legend), card("Runs", runs))),
    ...warnings(scaling.warnings),
  ];
}
