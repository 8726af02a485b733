import { linearAxis } from "viewer/lib/axes.js";
import { tallHeight } from "viewer/lib/canvas.js";
import { cellMap } from "viewer/lib/cell_map.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { clamp, decodeFloats, extentOf } from "viewer/lib/data.js";
import { card, hint, reduction } from "viewer/lib/dom.js";
import { format, formatSpan } from "viewer/lib/units.js";

/** @type {import("viewer/views/index.js").Render} */
export function heatMap({ page, run, state, matches, signal }) {
  const grid = /** @type {import("viewer/lib/data.js").Grid} */ (run.grid);
  const all = grid.layers.map(({ name, region, cells }) =>
    ({ cells, name: region === undefined ? `${name} time` : `self time of ${page.regions[region].name}` }));
  const found = all.filter(({ name }) => matches(name));
  const layers = found.length > 0 ? found : all;
  const [layer, layerControl] = choose(state, "layer", "Show", layers.map(({ name }) => name));
  const [from, fromControl] = choose(state, "from", "Colours from", ["least", "zero"]);
  const { name, cells } = layers[layer];
  const values = decodeFloats(cells);
  const [least, greatest] = extentOf(values);

  const map = cellMap({
    label: `Heat map of ranks by ${grid.noun}s`,
    height: clamp(56 + 64 * grid.ranks.length, 280, tallHeight(280)),
    columns: { title: grid.noun, spans: grid.steps },
    rows: { title: "rank", spans: grid.ranks },
    values,
    scale: linearAxis(`time per ${grid.noun}`, "ns", [from === 0 && least < greatest ? least : 0, greatest]),
    describe: ([step, rank]) => ({
      title: `${formatSpan(grid.ranks[rank], "rank")}, ${formatSpan(grid.steps[step], grid.noun)}`,
      facts: [[name, format(values[step * grid.ranks.length + rank], "ns")]],
    }),
  }, signal);
  return [card(`Ranks by ${grid.noun}s: ${name}`, toolbar(layerControl, fromControl), map,
    hint(`A bright row is a busy rank, and a bright column a slow ${grid.noun}. ` +
      "Computation is the time outside MPI, I/O and waits, summed over a rank’s threads."),
    reduction(grid.reduced))];
}
