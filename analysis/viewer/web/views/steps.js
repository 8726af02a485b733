import { bandAt, bandAxis, drawAxes, linearAxis, plotBox } from "viewer/lib/axes.js";
import { Chart, drawLine, tallHeight, trace } from "viewer/lib/canvas.js";
import { colourOf, themeColours } from "viewer/lib/colours.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { extentOf } from "viewer/lib/data.js";
import { card, element, hint, keyed, reduction } from "viewer/lib/dom.js";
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

  const chart = new Chart(`Time per region over ${series.noun}s`, tallHeight(330), signal, (surface, cursor) => {
    const { pen, theme } = surface;
    const box = plotBox(surface);
    const point = drawAxes(surface, box, bandAxis(series.noun, series.steps, box.width / 60),
      linearAxis(`self time per ${series.noun}, mean over ranks`, "ns", [0, 1.04 * highest]));
    for (const { colour, levels } of [...curves].reverse()) {
      if (stacked) {
        trace(pen, [point(-0.5, 0), ...staircase(levels, point), point(count - 0.5, 0)]);
        pen.fillStyle = colour;
        pen.fill();
      } else {
        const points = count > 1 ? levels.map((level, step) => point(step, level)) : staircase(levels, point);
        drawLine(pen, points, colour, { width: 2 });
      }
    }
    if (cursor) {
      drawLine(pen, [point(cursor[0], 0), point(cursor[0], 1.04 * highest)], theme.ink, { dash: [4, 3] });
    }
    return {
      size: [count, 1],
      cellAt(x) {
        const step = bandAt((x - box.left) / box.width, count);
        return step === null ? null : [step, 0];
      },
      centreOf: ([step]) => point(step, highest),
      describe: ([step]) => ({
        title: formatSpan(series.steps[step], series.noun),
        facts: [
          ["elapsed", format(series.elapsed[step], "ns")],
          ...rows.map(({ name, times }) =>
            /** @type {[Node, string]} */ ([keyed(name, colourOf(name)), format(times[step], "ns")])),
        ],
      }),
    };
  });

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
