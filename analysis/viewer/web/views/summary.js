import { colourOf } from "viewer/lib/colours.js";
import { card, element, facts, hint, keyed, reduction, warnings } from "viewer/lib/dom.js";
import { findingsCard } from "viewer/lib/findings.js";
import { metricColumn, shareColumns } from "viewer/lib/profile_columns.js";
import { figures, table, withBar } from "viewer/lib/table.js";
import { counted, format } from "viewer/lib/units.js";

/** @import { Row, Run } from "viewer/lib/data.js" */

const LISTED_REGIONS = 12;

/** @type {Record<string, string | undefined>} */
const KINDS = {
  "user": "the program’s regions", "outside": "outside every region", "mpi-p2p": "MPI point-to-point",
  "mpi-collective": "MPI collectives", "mpi-one-sided": "MPI one-sided", "mpi-local": "MPI local calls",
  "mpi-startup": "MPI start-up and shutdown", "io": "I/O", "lock": "waiting for locks",
  "omp-wait": "waiting in OpenMP", "profiler": "the profiler",
};

/** @param {Run} run */
function tiles({ elapsed, ranks, threads, steps, info, efficiency }) {
  /** @type {[string, number | null | undefined, import("viewer/lib/data.js").Unit, string][]} */
  const all = [
    ["elapsed", elapsed, "ns", "The time of the slowest rank"],
    ["ranks", ranks, "count", ""],
    ["threads", threads > ranks ? threads : null, "count", "Over all ranks"],
    ["steps", steps || null, "count", "Ended by a dump"],
    ["ticks", info.ticks || null, "count", "Periods of --every"],
    ["parallel efficiency", efficiency?.parallel, "fraction", "Load balance times communication efficiency"],
    ["load balance", efficiency?.load_balance, "fraction", "The mean useful time over the greatest"],
    ["communication efficiency", efficiency?.communication, "fraction", "The greatest useful time over the elapsed"],
  ];
  return element("div", { className: "tiles" }, all.map(([name, value, unit, help]) =>
    typeof value === "number" && element("div", { className: "card", title: help },
      element("b", {}, format(value, unit)), element("span", {}, name))));
}

/** @param {import("viewer/views/index.js").Context} context */
function costliest({ page, run, matches }) {
  const nameOf = (/** @type {Row} */ row) => page.regions[row.region].name;
  const rows = run.flat.rows.filter((row) => !row.idle && matches(nameOf(row)));
  /** @type {import("viewer/lib/table.js").Column<Row>[]} */
  const columns = [
    { title: "region", kind: "name", cell: (row) => keyed(nameOf(row), colourOf(nameOf(row))) },
    figures("calls", "count", (row) => row.calls),
    ...run.metrics.slice(0, 1).map(() => metricColumn(run, 0, "self")),
    ...shareColumns(page, run, true),
  ];
  const listed = rows.slice(0, LISTED_REGIONS);
  return card("Costliest regions",
    rows.length > 0 ? table(columns, listed) : hint("No region matches."),
    listed.some((row) => row.estimated) && hint("~ marks an estimate, from sampling or thinning."),
    reduction(run.flat.reduced));
}

/** @param {Run} run */
function byKind({ categories }) {
  return categories.length > 0 && card("Time by kind", table([
    { title: "kind", kind: "name", cell: ({ name }) => KINDS[name] ?? name },
    figures("time", "ns", ({ time }) => time, "Summed over threads"),
    { title: "share", cell: ({ share }) => withBar(format(share, "fraction"), share, "var(--muted)") },
  ], [...categories].sort((left, right) => right.time - left.time)));
}

/** @param {Run} run */
function about({ info, repeats }) {
  const started = new Date((info.started_unix_ns ?? 0) / 1e6).toISOString();
  const more = info.hosts.length > 4 ? ` and ${info.hosts.length - 4} more` : "";
  return card("The run", element("div", { className: "scrolling", tabIndex: 0 }, facts([
    ["state", info.state],
    ["repeats", repeats > 1 && `${repeats}; the comparisons use all, and the other views the first`],
    ["command", info.command],
    ["started", info.started_unix_ns !== null && `${started.slice(0, 19).replace("T", " ")} UTC`],
    ["hosts", info.hosts.slice(0, 4).join(", ") + more],
    ["processor", info.cpu],
    ["phases", info.phases.map(({ name, intervals }) => `${name} (${counted(intervals, "interval")})`).join(", ")],
    ["counters", info.counters.join(", ")],
    ...Object.entries(info.params),
    ...Object.entries(info.metadata),
  ])));
}

/** @type {import("viewer/views/index.js").Render} */
export function summary(context) {
  const { run } = context;
  return [
    run.diagnosis && findingsCard(run.diagnosis),
    tiles(run),
    ...warnings(run.warnings),
    element("div", { className: "columns" }, costliest(context), element("div", {}, byKind(run), about(run))),
  ];
}
