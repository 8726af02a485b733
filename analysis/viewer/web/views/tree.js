import { colourOf } from "viewer/lib/colours.js";
import { button, choose, toolbar } from "viewer/lib/controls.js";
import { childrenOf, pathOf } from "viewer/lib/data.js";
import { card, element, hint, keyed, reduction } from "viewer/lib/dom.js";
import { metricColumn, rankColumns, shareColumns } from "viewer/lib/profile_columns.js";
import { saveFile, selectionToml } from "viewer/lib/selection_file.js";
import { toggled } from "viewer/lib/state.js";
import { figures, sorting, table } from "viewer/lib/table.js";
import { counted, format } from "viewer/lib/units.js";

/**
 * @import { Row } from "viewer/lib/data.js"
 * @import { Context } from "viewer/views/index.js"
 * @typedef {Row & {path: string[], branch: boolean, open: boolean}} Line
 */

const LINES_AT_A_TIME = 300;

/** @param {string[]} path Names have no line breaks. */
const keyOf = (path) => path.join("\n");

/**
 * The rows that are in sight, in order. A search shows what it finds, and the way there.
 * @param {Context} context
 * @param {Row[]} rows
 * @param {(left: Line, right: Line) => number} compare
 */
function linesOf({ page, state, matches }, rows, compare) {
  const found = rows.map((row) => matches(page.regions[row.region].name));
  for (let i = rows.length - 1; i >= 0; --i) {
    if (found[i] && rows[i].parent >= 0) {
      found[rows[i].parent] = true;
    }
  }
  const children = childrenOf(rows);
  const closed = new Set(state.text("search") ? [] : state.list("closed"));
  /** @type {(parent: number) => Line[]} */
  const below = (parent) => (children.get(parent) ?? [])
    .filter((position) => found[position])
    .map((position) => {
      const path = pathOf(page, rows, position);
      const branch = children.get(position)?.some((child) => found[child]) ?? false;
      return { ...rows[position], position, path, branch, open: branch && !closed.has(keyOf(path)) };
    })
    .sort(compare)
    .flatMap((line) => [line, ...(line.open ? below(line.position) : [])]);
  return below(-1);
}

/**
 * @param {Context} context
 * @param {boolean} flat
 * @returns {import("viewer/lib/table.js").Column<Line>[]}
 */
function regionColumns({ page, state }, flat) {
  const ticked = state.list("tick");
  const regionOf = (/** @type {Line} */ line) => page.regions[line.region];
  return [{
    title: "select",
    kind: "tick",
    cell(line) {
      const { name, category } = regionOf(line);
      return category !== "outside" && element("input", {
        type: "checkbox", checked: ticked.includes(name),
        "aria-label": `Select ${name}`, "data-key": `tick ${keyOf(line.path)}`,
        onchange: () => state.set({ tick: toggled(ticked, name) }),
      });
    },
  }, {
    title: "region",
    kind: "name",
    key: (line) => regionOf(line).name,
    cell(line) {
      const { name, source } = regionOf(line);
      const twisty = !line.branch ? element("span", { className: "twisty" }) : element("button", {
        className: "twisty", "aria-expanded": String(line.open),
        "aria-label": `Regions inside ${name}`, "data-key": `fold ${keyOf(line.path)}`,
        onclick: () => state.set({ closed: toggled(state.list("closed"), keyOf(line.path)) }),
      });
      return element("div", { style: { paddingLeft: `${Math.min(line.path.length - 1, 16) * 16}px` } },
        !flat && twisty, keyed(name, colourOf(name)), source && element("small", {}, source));
    },
  }];
}

/** @param {Context} context */
function selectionControls({ page, state }) {
  const ticked = new Set(state.list("tick"));
  const regions = page.regions.filter(({ name }) => ticked.has(name));
  const lists = ["exclude", "include"];
  const [list, control] = choose(state, "list", `${counted(regions.length, "region")} to`, lists);
  const save = () => saveFile("selection.toml", selectionToml(lists[list], regions));
  return element("span", { className: "selection" }, control,
    button("Save selection", save, regions.length > 0),
    button("Clear", () => state.set({ tick: [] }), regions.length > 0));
}

/** @type {import("viewer/views/index.js").Render} */
export function tree(context) {
  const { page, run, state } = context;
  const [shape, shapeControl] = choose(state, "rows", "Rows", run.has_callers ? ["tree", "flat"] : ["flat"]);
  const [metric, metricControl] = choose(state, "metric", "Metric", run.metrics.map(({ name }) => name));
  const flat = shape === 1 || !run.has_callers;
  const profile = flat ? run.flat : run.tree;
  /** @type {import("viewer/lib/table.js").Column<Line>[]} */
  const columns = [
    ...regionColumns(context, flat),
    figures("calls", "count", (line) => line.calls),
    ...(run.metrics.length > 0 ? [metricColumn(run, metric, "total"), metricColumn(run, metric, "self")] : []),
    ...(metric === 0 ? [...shareColumns(page, run, flat), ...rankColumns(run)] : []),
  ];
  const { compare, heading } = sorting(state, columns);
  const lines = linesOf(context, profile.rows, compare);
  const limit = state.number("lines", LINES_AT_A_TIME);
  return [card(flat ? "Regions" : "Call tree",
    toolbar(shapeControl, metricControl, selectionControls(context)),
    lines.length > 0 ? table(columns, lines.slice(0, limit), heading) : hint("No region matches."),
    lines.length > limit && toolbar(
      button("Show more", () => state.set({ lines: String(limit + LINES_AT_A_TIME) })),
      `${format(limit, "count")} of ${counted(lines.length, "row")}`),
    hint("Tick regions and save them, then record again with: stepprof run --select selection.toml"),
    reduction(profile.reduced))];
}
