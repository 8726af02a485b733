import { colourOf } from "viewer/lib/colours.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { card, hint, reduction } from "viewer/lib/dom.js";
import { flameGraph } from "viewer/lib/flame_graph.js";
import { format } from "viewer/lib/units.js";

/** @type {import("viewer/views/index.js").Render} */
export function flame(context) {
  const { page, run, state } = context;
  const [metric, control] = choose(state, "metric", "Metric", run.metrics.map(({ name }) => name));
  const { name, unit } = run.metrics[metric];
  // Without callers the totals overlap, and without any regions there may still be samples.
  const nested = run.has_callers && run.tree.rows.length > 1;
  const { rows, reduced } = nested ? run.tree : run.flat;
  /** @param {number} position */
  const width = (position) => (rows[position].idle ? 0 : rows[position][nested ? "total" : "self"][metric] ?? 0);

  const graph = flameGraph(context, {
    rows,
    measure: { name: `${nested ? "total" : "self"} ${name}, summed over threads`, unit },
    width,
    colour: (position) => colourOf(page.regions[rows[position].region].name),
    figure: (position) => `${rows[position].estimated ? "~" : ""}${format(width(position), unit)}`,
    facts(position) {
      const { total, self, calls, ranks, region } = rows[position];
      return [
        [`total ${name}`, format(total[metric], unit)],
        [`self ${name}`, format(self[metric], unit)],
        ["calls", format(calls, "count")],
        ["slowest rank", ranks && `${ranks.slowest}, with ${format(ranks.max, "ns")}`],
        ["source", page.regions[region].source],
      ];
    },
  });
  return [card("Flame graph", toolbar(control), graph,
    hint(nested ? "A region lies below its caller. Click a frame to zoom in, and “all” to zoom out."
      : "This profile does not say who calls a region, so all are side by side."),
    reduction(reduced))];
}
