import { linearAxis } from "viewer/lib/axes.js";
import { tallHeight } from "viewer/lib/canvas.js";
import { colourOf, themeColours } from "viewer/lib/colours.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { extentOf } from "viewer/lib/data.js";
import { card, element, hint, keyed, reduction } from "viewer/lib/dom.js";
import { rowChart } from "viewer/lib/marks.js";
import { drawLine, trace } from "viewer/lib/pen.js";
import { toggled } from "viewer/lib/state.js";
import { format, formatSpan } from "viewer/lib/units.js";

const DRAWN_REGIONS = 11;

/**
 * A level for each step, as the corners of a staircase.
 * @param {number[]} levels
 * @param {(step: number, level: number) => number[]} point
 */
function staircase(levels, point) {
  return levels.flatMap((level, step) => [point(step - 0.5, level), point(step + 0.5, level)]);
}

/** @type {import("viewer/views/index.js").Render} */
export function steps({ page, run, state, matches, signal }) {
  const series = /** @type {import("viewer/lib/data.js").Series} */ (run.series);
  const [shape, control] = choose(state, "draw", "Draw", ["stacked", "lines"]);
  const hidden = state.list("hide");
  const offered = series.rows
    .map(({ region, times }) => ({ name: page.regions[region].name, times }))
    .filter(({ name }) => matches(name))
    .slice(0, DRAWN_REGIONS);
  const rows = offered.filter(({ name }) => !hidden.includes(name));
  const stacked = shape === 0;
  // Once the user has picked regions, the rest would only dwarf them.
  const withRest = stacked && rows.length === offered.length && !state.text("search") &&
    rows.length < series.rows.length;

  /** @type {{colour: string, levels: number[]}[]} */
  const curves = [];
  for (const { name, times } of rows) {
    const base = stacked ? curves.at(-1)?.levels : undefined;
    curves.push({ colour: colourOf(name), levels: times.map((time, step) => time + (base?.[step] ?? 0)) });
  }
  if (withRest) {
    curves.push({ colour: themeColours().neutral, levels: series.all });
  }
  const [, highest] = extentOf(curves.flatMap(({ levels }) => levels));
  const count = series.steps.length;

  const chart = rowChart({
    label: `Time per region over ${series.noun}s`, noun: series.noun, spans: series.steps, height: tallHeight(330),
    up: linearAxis(`self time per ${series.noun}, mean over ranks`, "ns", [0, 1.04 * highest]),
    draw({ pen }, place) {
      for (const { colour, levels } of [...curves].reverse()) {
        if (stacked) {
          trace(pen, [place(-0.5, 0), ...staircase(levels, place), place(count - 0.5, 0)]);
          pen.fillStyle = colour;
          pen.fill();
        } else {
          const points = count > 1 ? levels.map((level, step) => place(step, level)) : staircase(levels, place);
          drawLine(pen, points, colour, { width: 2 });
        }
      }
    },
    describe: (step) => ({
      title: formatSpan(series.steps[step], series.noun),
      facts: [
        ["elapsed", format(series.elapsed[step], "ns")],
        ...rows.map(({ name, times }) =>
          /** @type {[Node, string]} */ ([keyed(name, colourOf(name)), format(times[step], "ns")])),
      ],
    }),
  }, signal);

  const legend = element("div", { className: "legend" },
    offered.map(({ name }) => element("button", {
      "aria-pressed": String(!hidden.includes(name)), "data-key": `legend ${name}`,
      onclick: () => state.set({ hide: toggled(hidden, name) }),
    }, keyed(name, colourOf(name)))),
    withRest && keyed("all others", themeColours().neutral));
  return [card(`Time per region over ${series.noun}s`, toolbar(control),
    offered.length > 0 ? [chart.canvas, legend] : hint("No region matches."),
    hint("Click a name to hide or show it. Search to bring up a cheaper region."),
    reduction(series.reduced))];
}
