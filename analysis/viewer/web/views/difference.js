import { colourOf, diverging } from "viewer/lib/colours.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { extentOf, pathOf } from "viewer/lib/data.js";
import { card, element, hint, keyed, reduction } from "viewer/lib/dom.js";
import { flameGraph } from "viewer/lib/flame_graph.js";
import { figures, table } from "viewer/lib/table.js";
import { format, formatChange } from "viewer/lib/units.js";

/**
 * @import { Change, Diff } from "viewer/lib/data.js"
 * @import { Context } from "viewer/views/index.js"
 */

const LISTED_CHANGES = 12;

/** @param {{before: number | null, after: number | null}} times */
const fromTo = ({ before, after }) => `${format(before, "ns")} → ${format(after, "ns")}`;

/** @param {Change} change */
const byHowMuch = ({ change, effect }) =>
  formatChange(change, "ns") + (effect === null ? "" : ` (${formatChange(effect, "fraction")})`);

/**
 * @param {Context} context
 * @param {Diff} diff
 */
function largestChanges({ page, matches }, { rows }) {
  const changes = rows
    .map(({ self, region }, position) => ({ ...self, position, name: page.regions[region].name }))
    .filter(({ name }) => matches(name))
    .sort((left, right) => Math.abs(right.change) - Math.abs(left.change))
    .slice(0, LISTED_CHANGES);
  return card("Largest changes of self time", table([
    {
      title: "call path",
      kind: "name",
      cell: ({ position, name }) => keyed(pathOf(page, rows, position).join(" / "), colourOf(name)),
    },
    figures("before", "ns", ({ before }) => before),
    figures("after", "ns", ({ after }) => after),
    { title: "change", cell: byHowMuch },
    { title: "verdict", cell: ({ verdict }) => verdict },
  ], changes), hint("Telling a change from noise takes repeats, as from stepprof run --repeat."));
}

/** @type {import("viewer/views/index.js").Render} */
export function difference(context) {
  const { page, state } = context;
  // The first run is the baseline, so while it is the chosen one the second stands in.
  const run = context.run.diff ? context.run : page.runs[1];
  const diff = /** @type {Diff} */ (run.diff);
  const { rows } = diff;
  const [byBefore, control] = choose(state, "widths", "Widths", ["after", "before"]);
  const [, largest] = extentOf(rows.map(({ self }) => Math.abs(self.change)));
  const shade = diverging();

  const graph = flameGraph(context, {
    rows,
    measure: { name: `total time in ${byBefore ? diff.baseline : run.label}, mean over ranks`, unit: "ns" },
    width: (position) => (byBefore ? rows[position].before : rows[position].after),
    colour: (position) => shade(0.5 + (0.5 * rows[position].self.change) / (largest || 1)),
    figure: (position) => formatChange(rows[position].self.change, "ns"),
    facts: (position) => [
      ["total time", fromTo(rows[position])],
      ["self time", fromTo(rows[position].self)],
      ["change of self time", byHowMuch(rows[position].self)],
      ["verdict", rows[position].self.verdict],
    ],
  });
  const ramp = { background: `linear-gradient(to right, ${[0, 0.5, 1].map(shade).join()})` };
  const key = element("span", { className: "control" }, `Self time: ${format(largest, "ns")} less`,
    element("span", { className: "ramp", style: ramp }), `${format(largest, "ns")} more`);
  return [
    card(`${diff.baseline} → ${run.label}`,
      element("p", { className: "lead" },
        `Elapsed, without MPI’s start-up: ${fromTo(diff.elapsed)}, ${byHowMuch(diff.elapsed)}`),
      toolbar(control, key), graph,
      hint("A region that was removed shows only with the widths from before."), reduction(diff.reduced)),
    largestChanges(context, diff),
  ];
}
